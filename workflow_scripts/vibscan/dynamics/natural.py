"""A tank's lowest natural frequencies."""

from typing import NamedTuple

import numpy as np

from vibscan.dynamics.harmonics import Harmonics
from vibscan.dynamics.memory import require_memory
from vibscan.dynamics.reanalysis import Reanalysis
from vibscan.dynamics.ritz import SLOSHING
from vibscan.structures.surface import LONG
from vibscan.structures.tank import Tank
from vibscan.structures.tank_model import TankModel, build_model
from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError

MAX_SLOSHING = 10  # so many waves have a k·R under LONG; past them, the model lacks some


class NaturalMode(NamedTuple):
    frequency_hz: float
    harmonic: int  # the number of waves around; of a damaged tank, the dominant one


def first_frequency(tank: Tank, fill: float) -> float:
    """The lowest natural frequency of the intact tank's wall, in Hz."""
    return natural_modes(tank, fill, INTACT, 1)[0].frequency_hz


def natural_modes(
    tank: Tank, fill: float = 0.0, damage: Damage = INTACT, count: int = 10
) -> list[NaturalMode]:
    """The wall's lowest modes. A double one is listed once, unless damage or a mass splits it."""
    require_memory(tank, "reanalysis")
    model = build_model(tank, fill)
    if damage == INTACT and not tank.masses.any():
        return _intact(model, count)
    if count > model.wall.size // 6:
        raise InputError(f"count: give at most {model.wall.size // 6} modes on this mesh")
    # Any first guess of the band will do, and the lowest modes are seldom of a high harmonic.
    harmonics = Harmonics(model, 0)
    top = _lowest(harmonics, count // 2 + 1, max(harmonics.count // 4, 5))[-1].frequency_hz
    found: list[NaturalMode] = []
    while len(found) < count:
        modes = Reanalysis(model, top).modes(damage)
        assert modes.harmonics is not None
        hertz = modes.hertz[: len(modes.harmonics)]
        listed = (np.diff(hertz, prepend=0) > 1e-7 * hertz) & (modes.harmonics != SLOSHING)
        found = list(map(NaturalMode, hertz[listed].tolist(), modes.harmonics[listed].tolist()))
        top *= 1.3
    return found[:count]


def sloshing_modes(tank: Tank, fill: float, count: int = 10) -> list[NaturalMode]:
    """The lowest of the intact tank without its point masses, each double mode once; up to ten."""
    require_memory(tank, "reanalysis")
    model = build_model(tank, fill)
    if not model.sloshing.any():
        return []
    harmonics, found = Harmonics(model, 0), []
    for harmonic in np.flatnonzero(model.sloshing[:LONG]).tolist():
        squares = harmonics.pencil(harmonic).all_modes(model.sloshing[harmonic])[0]
        found += [NaturalMode(hertz, harmonic) for hertz in (squares**0.5 / (2 * np.pi)).tolist()]
    return sorted(found)[: min(count, MAX_SLOSHING)]


def _intact(model: TankModel, count: int) -> list[NaturalMode]:
    harmonics = Harmonics(model, 0)
    found = _lowest(harmonics, count, harmonics.count)
    if len(found) < count:
        raise InputError(f"count: this mesh has only {len(found)} modes")
    # Only now is it known whether the liquid's own resonances lie near enough to matter.
    harmonics = Harmonics(model, found[-1].frequency_hz)
    if not harmonics.acoustic_springs:
        return found
    # They lower the low harmonics most, so no higher one can enter the list.
    return _lowest(harmonics, count, max(mode.harmonic for mode in found) + 1)


def _lowest(harmonics: Harmonics, count: int, stop: int) -> list[NaturalMode]:
    """Of the harmonics under `stop`."""
    found: list[tuple[float, int]] = []
    for harmonic in range(stop):
        pencil = harmonics.pencil(harmonic)
        if len(found) < count or pencil.may_have_mode_below(found[-1][0]):
            found = sorted(found + [(x, harmonic) for x in pencil.modes(count)[0]])[:count]
    return [NaturalMode(float(np.sqrt(square) / (2 * np.pi)), n) for square, n in found]
