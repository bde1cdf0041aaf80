"""The intact tank's modes and flexibility, for all harmonics at once.

A profile is an array [harmonic, dof, column], on the dofs of a `Pencil`.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, get_args

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from vibscan.dynamics.harmonics import ODD, Harmonics
from vibscan.structures.tank_model import TankModel
from vibscan.structures.waves import wave_harmonics, waves

Term = Literal["stiffness", "mass", "prestress", "liquid_mass"]
Dofs = tuple[int, ...]  # of a meridian
_Entries = tuple[np.ndarray, np.ndarray, np.ndarray]  # values, columns, and the count in each row
SPARE_MODES = 48  # of each harmonic, beyond those up to twice the band's top


class Cyclic:
    """`squares[harmonic, order]` is ω², infinite where `shapes[harmonic, dof, order]` is empty.

    `wanted` tells, from the count of modes in the band, how many of the lowest are needed. A
    harmonic that has none of them, and none up to twice the band's top, then stays unsolved. No
    mode under the ω² of `reach` is missing for that reason.
    """

    def __init__(
        self, model: TankModel, max_hertz: float, wanted: Callable[[int], int] | None = None
    ) -> None:
        harmonics, around = Harmonics(model, max_hertz), model.wall.around
        self.harmonic_of = wave_harmonics(around)
        self.sloshing = model.sloshing  # [harmonic], how many of the orders
        self._waves = waves(around, 2 * np.pi * np.arange(around) / around)
        self.odd = ODD[model.wall.directions]
        blocks: dict[Term, list[_Entries]] = {term: [] for term in get_args(Term)}
        top, found, lowest = (2 * np.pi * max_hertz) ** 2, [], np.zeros(0)
        needed = self.reach = np.inf
        for harmonic in range(harmonics.count):
            pencil = harmonics.pencil(harmonic)
            for term, parts in blocks.items():
                parts.append(_entries(getattr(pencil, term)))
            if not (pencil.sloshing or needed == np.inf or pencil.may_have_mode_below(needed)):
                self.reach = min(self.reach, needed)
                continue
            squares, shapes = pencil.all_modes()
            kept = SPARE_MODES + np.searchsorted(squares, 4 * top)
            found.append((harmonic, squares[:kept], shapes[:, :kept].copy()))
            copies = np.count_nonzero(self.harmonic_of == harmonic)
            lowest = np.sort(np.append(lowest, squares[pencil.sloshing : kept].repeat(copies)))
            if wanted and (count := wanted(int(np.sum(lowest < top)))) < len(lowest):
                needed = max(lowest[count], 4 * top)
        self._terms = {term: _block_diagonal(parts) for term, parts in blocks.items()}
        self.prestressed = bool(self._terms["prestress"].nnz)
        # In its natural order the stiffness is a narrow band, and needs no pivoting.
        self._factor = splu(self._terms["stiffness"].tocsc(), "NATURAL", diag_pivot_thresh=0)

        orders = max(len(squares) for _, squares, _ in found)
        self.squares = np.full((harmonics.count, orders), np.inf)
        self.shapes = np.zeros((harmonics.count, len(pencil.mass), orders))
        for harmonic, squares, shapes in found:
            self.squares[harmonic, : len(squares)] = squares
            self.shapes[harmonic, :, : len(squares)] = shapes
        self._influence = lru_cache(12)(self._solve_unit_loads)
        self.between, self.in_waves = lru_cache(64)(self._between), lru_cache(64)(self._in_waves)

    def apply(self, term: Term, profiles: np.ndarray) -> np.ndarray:
        return (self._terms[term] @ np.concatenate(profiles)).reshape(profiles.shape)

    def solve(self, loads: np.ndarray) -> np.ndarray:
        """F·loads, where F is the inverse of the stiffness."""
        return self._factor.solve(np.concatenate(loads)).reshape(loads.shape)

    def waves(self, meridians: np.ndarray, dofs: Dofs) -> np.ndarray:
        """The value of each wave: [dof, meridian, wave]."""
        return self._waves[:, meridians][self.odd[list(dofs)]]

    def _in_waves(self, term: Term, rows: Dofs, columns: Dofs) -> np.ndarray:
        """F·term·F, which couples no two waves: [wave, row, column]."""
        blocks = self._influence(columns)
        if term == "stiffness":
            return blocks[:, list(rows)][self.harmonic_of]
        return (self._influence(rows).mT @ self.apply(term, blocks))[self.harmonic_of]

    def _between(self, rows: Dofs, columns: Dofs) -> np.ndarray:
        """F between two meridians: [the row's meridian less the column's, row, column]."""
        at_origin = self._waves[self.odd[list(columns)], 0].T
        blocks = self._in_waves("stiffness", rows, columns)
        amplitudes = (blocks * at_origin[:, None]).swapaxes(0, 1)
        parities = zip(self.odd[list(rows)], amplitudes, strict=True)
        return np.stack([self._waves[odd] @ each for odd, each in parities], axis=1)

    def _solve_unit_loads(self, dofs: Dofs) -> np.ndarray:
        loads = np.zeros((*self.shapes.shape[:2], len(dofs)))
        loads[:, dofs, range(len(dofs))] = 1
        return self.solve(loads)


def _entries(matrix: np.ndarray) -> _Entries:
    filled, size = np.flatnonzero(matrix != 0), len(matrix)
    counts = np.diff(np.searchsorted(filled, size * np.arange(size + 1)))
    return matrix.ravel()[filled], filled.astype(np.int32) % size, counts


def _block_diagonal(blocks: list[_Entries]) -> sparse.csr_array:
    """Several times faster than SciPy's own conversion and `block_diag`."""
    values, columns, counts = zip(*blocks, strict=True)
    size, starts = len(counts[0]), np.append(0, counts).cumsum()
    shifted = np.concatenate([each + size * place for place, each in enumerate(columns)])
    return sparse.csr_array((np.concatenate(values), shifted, starts), (len(starts) - 1,) * 2)
