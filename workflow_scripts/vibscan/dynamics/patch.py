"""The dofs p on which damage changes the stiffness and the mass."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import linalg

from vibscan.dynamics.cyclic import Cyclic, Dofs, Term
from vibscan.structures.wall import Wall
from vibscan.values.damage import Damage

ROWS_AT_ONCE = 96
MAX_DOFS = 6000  # past this, Lanczos is the faster way
LARGE_WALL = 90_000  # dofs; beyond them that limit grows as their root, as Lanczos' fronts do


class OutOfReachError(Exception):
    """The reanalysis cannot solve this state both quickly and well."""


class _Rectangle(NamedTuple):
    meridians: np.ndarray
    dofs: Dofs
    span: slice  # within p
    waves: np.ndarray  # [dof, meridian, wave]


class Patch:
    """ΔK and the diagonal of ΔM on p, and the damaged tank's flexibility by Woodbury's identity."""

    def __init__(self, cyclic: Cyclic, wall: Wall, damage: Damage) -> None:
        self._cyclic = cyclic
        stiffness, mass = wall.change(damage)
        touched = np.diff(stiffness.indptr).reshape(wall.around, -1) > 0
        if touched.sum() > MAX_DOFS * max(wall.size / LARGE_WALL, 1) ** 0.5:
            raise OutOfReachError
        alike = defaultdict(list)
        for dof in np.flatnonzero(touched.any(axis=0)).tolist():
            alike[touched[:, dof].tobytes()].append(dof)
        self._rectangles, order = [], np.zeros(0, int)
        for dofs in map(tuple, alike.values()):
            meridians = np.flatnonzero(touched[:, dofs[0]])
            span = slice(len(order), len(order) + len(meridians) * len(dofs))
            self._rectangles.append(
                _Rectangle(meridians, dofs, span, cyclic.waves(meridians, dofs))
            )
            order = np.append(order, np.add.outer(wall.meridian_size * meridians, dofs))
        self.size = len(order)
        self.mass_change = mass[order, None]
        # The most by which any load's work can exceed the intact tank's.
        self.softening = (1 - max((loss for _, loss in damage.losses), default=0)) ** -3

        # Dense slices of ΔK's band multiply ten times faster than the sparse matrix.
        change, self._band = stiffness[order][:, order], []
        for start in range(0, self.size, ROWS_AT_ONCE):
            rows = change[start : start + ROWS_AT_ONCE]
            columns = slice(rows.indices.min(), rows.indices.max() + 1)
            values = rows.toarray()[:, columns].copy()
            self._band.append((slice(start, start + ROWS_AT_ONCE), columns, values))
        self._flexibility = self._dense_flexibility()
        system = self._stiffness_change(self._flexibility)
        system[np.diag_indices(self.size)] += 1
        self._factor = linalg.lu_factor(system.T, overwrite_a=True, check_finite=False)

    def respond(self, intact: np.ndarray, loads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The forces c on the intact tank that stand for the damage, and the motion of p.

        `intact` is how p moves without damage, and `loads` are further ones on p itself:
        (I + ΔK·F[p, p])·c = loads − ΔK·intact.
        """
        unbalanced = loads - self._stiffness_change(intact)
        forces = linalg.lu_solve(self._factor, unbalanced, trans=1, check_finite=False)
        return forces, intact + self._flexibility @ forces

    def flexed(self, terms: dict[Term, float]) -> Callable[[np.ndarray], np.ndarray]:
        """The product of (F·A·F)[p, p] with `forces[p, column]`, where A is a sum of the terms.

        It goes by way of the waves, and so needs no dense matrix of its own.
        """
        in_waves, parts = self._cyclic.in_waves, self._rectangles
        blocks = [
            np.dstack(
                [sum(x * in_waves(t, r.dofs, c.dofs) for t, x in terms.items()) for c in parts]
            )
            for r in parts
        ]
        return lambda loads: (
            self.motion(blocks, np.hstack(self._by_wave(loads))) if parts else loads
        )

    def restrict(self, profiles: np.ndarray) -> list[np.ndarray]:
        """The part of some profiles that `motion` and `work` need."""
        return [profiles[:, list(each.dofs)][self._cyclic.harmonic_of] for each in self._rectangles]

    def motion(self, profiles: list[np.ndarray], amplitudes: np.ndarray) -> np.ndarray:
        """The sum of the profiles' waves with `amplitudes[wave, order, column]`: [p, column]."""
        motion = np.empty((self.size, amplitudes.shape[2]))
        for each, part in zip(self._rectangles, profiles, strict=True):
            target = motion[each.span].reshape(len(each.meridians), len(each.dofs), -1)
            np.matmul(each.waves, (part @ amplitudes).swapaxes(0, 1), out=target.swapaxes(0, 1))
        return motion

    def work(self, profiles: list[np.ndarray], forces: np.ndarray, into: np.ndarray) -> np.ndarray:
        """Add the work of `forces[p, column]` on each profile's waves: `motion`, transposed."""
        for part, loads in zip(profiles, self._by_wave(forces), strict=True):
            into += part.mT @ loads
        return into

    def _by_wave(self, forces: np.ndarray) -> list[np.ndarray]:
        """Each rectangle's share of `forces[p, column]`: [wave, dof, column]."""
        shares = []
        for each in self._rectangles:
            loads = forces[each.span].reshape(len(each.meridians), len(each.dofs), -1)
            shares.append((each.waves.mT @ loads.swapaxes(0, 1)).swapaxes(0, 1))
        return shares

    def _dense_flexibility(self) -> np.ndarray:
        """F[p, p]."""
        block = np.empty((self.size, self.size))
        for rows, columns in product(self._rectangles, repeat=2):
            circulant = self._cyclic.between(rows.dofs, columns.dofs)
            shape = len(rows.meridians), len(rows.dofs), len(columns.meridians), -1
            target = block[rows.span, columns.span].reshape(shape)
            for strip, meridian in zip(target, rows.meridians, strict=True):
                strip[:] = np.take(circulant, meridian - columns.meridians, 0).swapaxes(0, 1)
        return block

    def _stiffness_change(self, vectors: np.ndarray) -> np.ndarray:
        changed = np.empty(vectors.shape)
        for rows, columns, values in self._band:
            np.matmul(values, vectors[columns], out=changed[rows])
        return changed
