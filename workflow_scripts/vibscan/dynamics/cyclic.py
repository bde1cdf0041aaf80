"""The intact tank's modes and flexibility, for all harmonics at once.

A profile is an array [harmonic, dof, column], on the dofs of a `Pencil`.
"""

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
SPARE_MODES = 48  # of each harmonic, beyond those up to twice the band's top


class Cyclic:
    """`squares[harmonic, order]` is ω², infinite where `shapes[harmonic, dof, order]` is empty."""

    def __init__(self, model: TankModel, max_hertz: float) -> None:
        harmonics, around = Harmonics(model, max_hertz), model.wall.around
        self.harmonic_of = wave_harmonics(around)
        self.sloshing = model.sloshing  # [harmonic], how many of the orders
        self._waves = waves(around, 2 * np.pi * np.arange(around) / around)
        self.odd = ODD[model.wall.directions]
        blocks: dict[Term, list[sparse.coo_array]] = {term: [] for term in get_args(Term)}
        found = []
        for harmonic in range(harmonics.count):
            pencil = harmonics.pencil(harmonic)
            squares, shapes = pencil.all_modes()
            kept = SPARE_MODES + np.searchsorted(squares, (4 * np.pi * max_hertz) ** 2)
            found.append((squares[:kept], shapes[:, :kept].copy()))
            for term, parts in blocks.items():
                parts.append(_sparse(getattr(pencil, term)))
        self._terms = {term: sparse.block_diag(parts, "csr") for term, parts in blocks.items()}
        self.prestressed = bool(self._terms["prestress"].nnz)
        # In its natural order the stiffness is a narrow band, and needs no pivoting.
        self._factor = splu(self._terms["stiffness"].tocsc(), "NATURAL", diag_pivot_thresh=0)

        orders = max(len(squares) for squares, _ in found)
        self.squares = np.full((harmonics.count, orders), np.inf)
        self.shapes = np.zeros((harmonics.count, len(pencil.mass), orders))
        for harmonic, (squares, shapes) in enumerate(found):
            self.squares[harmonic, : len(squares)] = squares
            self.shapes[harmonic, :, : len(squares)] = shapes
        self._influence = lru_cache(12)(self._solve_unit_loads)
        self.between = lru_cache(64)(self._between)

    def apply(self, term: Term, profiles: np.ndarray) -> np.ndarray:
        return (self._terms[term] @ np.concatenate(profiles)).reshape(profiles.shape)

    def solve(self, loads: np.ndarray) -> np.ndarray:
        """F·loads, where F is the inverse of the stiffness."""
        return self._factor.solve(np.concatenate(loads)).reshape(loads.shape)

    def waves(self, meridians: np.ndarray, dofs: Dofs) -> np.ndarray:
        """The value of each wave: [dof, meridian, wave]."""
        return self._waves[:, meridians][self.odd[list(dofs)]]

    def _between(self, term: Term, rows: Dofs, columns: Dofs) -> np.ndarray:
        """F·term·F between two meridians: [the row's meridian less the column's, row, column]."""
        blocks = self._influence(columns)
        if term == "stiffness":
            blocks = blocks[:, list(rows)]
        else:
            blocks = self._influence(rows).mT @ self.apply(term, blocks)
        at_origin = self._waves[self.odd[list(columns)], 0].T
        amplitudes = (blocks[self.harmonic_of] * at_origin[:, None]).swapaxes(0, 1)
        parities = zip(self.odd[list(rows)], amplitudes, strict=True)
        return np.stack([self._waves[odd] @ each for odd, each in parities], axis=1)

    def _solve_unit_loads(self, dofs: Dofs) -> np.ndarray:
        loads = np.zeros((*self.shapes.shape[:2], len(dofs)))
        loads[:, dofs, range(len(dofs))] = 1
        return self.solve(loads)


def _sparse(matrix: np.ndarray) -> sparse.coo_array:
    """Several times faster than SciPy's own conversion."""
    filled = np.flatnonzero(matrix != 0)
    return sparse.coo_array((matrix.ravel()[filled], divmod(filled, len(matrix))), matrix.shape)
