"""A tank's lowest natural frequencies."""

from typing import NamedTuple

import numpy as np

from vibscan.dynamics.harmonics import Harmonics
from vibscan.dynamics.memory import require_memory
from vibscan.dynamics.reanalysis import Reanalysis
from vibscan.structures.tank import Tank
from vibscan.structures.tank_model import TankModel, build_model
from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError


class NaturalMode(NamedTuple):
    frequency_hz: float
    harmonic: int  # the number of waves around; of a damaged tank, the dominant one


def first_frequency(tank: Tank, fill: float) -> float:
    """The intact tank's lowest natural frequency, in Hz."""
    return natural_modes(tank, fill, INTACT, 1)[0].frequency_hz


def natural_modes(
    tank: Tank, fill: float = 0.0, damage: Damage = INTACT, count: int = 10
) -> list[NaturalMode]:
    """The lowest modes. A double mode is listed once, unless damage or a mass splits it."""
    require_memory(tank, "reanalysis")
    model = build_model(tank, fill)
    found = _intact(model, count)
    if damage == INTACT and not tank.masses.any():
        return found
    top, found = found[count // 2].frequency_hz, []
    while len(found) < count:
        modes = Reanalysis(model, top).modes(damage)
        assert modes.harmonics is not None
        hertz = modes.hertz[: len(modes.harmonics)]
        listed = np.diff(hertz, prepend=0) > 1e-7 * hertz
        found = list(map(NaturalMode, hertz[listed].tolist(), modes.harmonics[listed].tolist()))
        top *= 1.3
    return found[:count]


def _intact(model: TankModel, count: int) -> list[NaturalMode]:
    found = _lowest(Harmonics(model, 0), count)
    if len(found) < count:
        raise InputError(f"count: this mesh has only {len(found)} modes")
    # Only now is it known whether the liquid's own resonances lie near enough to matter.
    harmonics = Harmonics(model, found[-1].frequency_hz)
    return _lowest(harmonics, count) if harmonics.acoustic_springs else found


def _lowest(harmonics: Harmonics, count: int) -> list[NaturalMode]:
    found: list[tuple[float, int]] = []
    for harmonic in range(harmonics.count):
        pencil = harmonics.pencil(harmonic)
        if len(found) < count or pencil.has_mode_below(found[-1][0]):
            found = sorted(found + [(x, harmonic) for x in pencil.modes(count)[0]])[:count]
    return [NaturalMode(float(np.sqrt(square) / (2 * np.pi)), n) for square, n in found]
