"""The modes and the responses of a described tank or frame."""

from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from vibscan.commands.common import one_thread, refuse_fill, require_fill
from vibscan.dynamics.natural import NaturalMode, natural_modes, sloshing_modes
from vibscan.dynamics.simulator import Solver
from vibscan.dynamics.solvers import simulator
from vibscan.structures.frame import Frame
from vibscan.structures.reading import read_structure
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf

MAX_MODES = 200
MAX_HERTZ = 100_000
MAX_LINES = 100_000
MAX_VALUES = 10_000_000  # lines times channels


class FrameMode(NamedTuple):
    frequency_hz: float
    shape: dict[str, float]  # by sensor, for unit modal mass


def modes(
    structure: str | Path, *, fill: float = 0, damage: str = "intact", count: int = 10
) -> list[NaturalMode] | list[FrameMode]:
    """The lowest `count` modes, ascending, of the tank or frame in the YAML file `structure`.

    `fill` is the liquid's height over a tank's wall, and `damage` a label like ``L4T45(30)`` or
    ``C1(30)``. An intact tank's double mode is listed once; damage splits it, and both halves are
    listed. So does a point mass. A tank's modes are its wall's; `sloshing` lists the surface's. A
    frame with few masses may have fewer modes.
    """
    described = _described(structure, fill, count)
    if isinstance(described, Tank):
        with one_thread():
            return natural_modes(described, fill, described.damage_grid.parse(damage), count)
    from vibscan.dynamics.frames import lowest_modes, remaining

    refuse_fill(fill)
    with one_thread():
        hertz, shapes = lowest_modes(
            described, remaining(described, described.parse(damage)), count
        )
    by_sensor = (dict(zip(described.sensors, shape, strict=True)) for shape in shapes.tolist())
    return list(map(FrameMode, hertz.tolist(), by_sensor))


def sloshing(structure: str | Path, *, fill: float = 0, count: int = 10) -> list[NaturalMode]:
    """The lowest modes of the intact tank's free surface, up to ten, each double mode once.

    A frame, an empty tank and a tank whose file turns `sloshing` off have none.
    """
    described = _described(structure, fill, count)
    with one_thread():
        return [] if isinstance(described, Frame) else sloshing_modes(described, fill, count)


def _described(structure: str | Path, fill: float, count: int) -> Tank | Frame:
    require_fill(fill)
    if not 1 <= count <= MAX_MODES:
        raise InputError(f"count: give 1 to {MAX_MODES} modes, not {count}")
    return read_structure(structure)


def frf(
    structure: str | Path,
    *,
    hertz: tuple[float, float],
    lines: int,
    fill: float = 0,
    damage: str = "intact",
    solver: Solver = "reanalysis",
) -> Frf:
    """The receptance in m/N at `lines` even frequencies, from `hertz[0]` to `hertz[1]` inclusive.

    `structure`, `fill` and `damage` are as in `modes`.
    """
    require_fill(fill)
    axis = _even_lines(*hertz, lines)
    if solver not in get_args(Solver):
        raise InputError(f"solver: use {' or '.join(get_args(Solver))}, not '{solver}'")
    described = read_structure(structure)
    if not (channels := len(described.channels)):
        raise InputError(f"{structure}: sensors: give one or more, each a node and a direction")
    if lines > (most := MAX_VALUES // channels):
        raise InputError(f"lines: give at most {most} for the {channels} channels of {structure}")
    with one_thread():
        if isinstance(described, Frame):
            from vibscan.dynamics.frames import FrameSimulator

            refuse_fill(fill)
            return FrameSimulator(described, axis[-1], solver).frf(axis, described.parse(damage))
        losses = described.damage_grid.parse(damage)
        return simulator(described, fill, axis[-1], solver).frf(axis, losses)


def _even_lines(low: float, high: float, lines: int) -> np.ndarray:
    if not (0 <= low <= high and 0 < high <= MAX_HERTZ):
        raise InputError(
            f"hertz: give the lowest frequency and then the highest, from 0 to {MAX_HERTZ} Hz, "
            f"not {low:g} and {high:g}"
        )
    if not 1 <= lines <= MAX_LINES:
        raise InputError(f"lines: give 1 to {MAX_LINES}, not {lines}")
    if (lines == 1) != (low == high):
        raise InputError("lines: give 1 if the two frequencies of hertz are equal, else 2 or more")
    return np.linspace(low, high, lines)
