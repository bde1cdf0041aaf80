"""The modes and the responses of a described tank."""

from pathlib import Path
from typing import get_args

import numpy as np

from vibscan.commands.common import one_thread, require_fill
from vibscan.dynamics.natural import NaturalMode, natural_modes
from vibscan.dynamics.simulator import Solver
from vibscan.dynamics.solvers import simulator
from vibscan.structures.tank import read_tank
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf

MAX_MODES = 200
MAX_HERTZ = 100_000
MAX_LINES = 100_000
MAX_VALUES = 10_000_000  # lines times channels


def modes(
    structure: str | Path, *, fill: float = 0, damage: str = "intact", count: int = 10
) -> list[NaturalMode]:
    """The lowest `count` modes, ascending, of the tank in the YAML file `structure`.

    `fill` is the liquid's height over the wall's, and `damage` a label like ``L4T45(30)``. An
    intact tank's double mode is listed once; damage splits it, and both halves are listed.
    """
    require_fill(fill)
    if not 1 <= count <= MAX_MODES:
        raise InputError(f"count: give 1 to {MAX_MODES} modes, not {count}")
    tank = read_tank(structure)
    with one_thread():
        return natural_modes(tank, fill, tank.damage_grid.parse(damage), count)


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
    tank = read_tank(structure)
    losses = tank.damage_grid.parse(damage)
    if lines > (most := MAX_VALUES // len(tank.channels)):
        raise InputError(
            f"lines: give at most {most} for the {len(tank.channels)} channels of {structure}"
        )
    with one_thread():
        return simulator(tank, fill, axis[-1], solver).frf(axis, losses)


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
