"""The dofs p on which damage changes the stiffness and the mass."""

from collections import defaultdict

import numpy as np

from vibscan.dynamics.basis import Basis
from vibscan.dynamics.cyclic import Cyclic, Term
from vibscan.structures.wall import Wall
from vibscan.values.damage import Damage

ROWS_AT_ONCE = 96


class Patch:
    """ΔK and the diagonal of ΔM on p, and the intact tank's matrices there.

    p is a few rectangles, each of some meridians by some of a meridian's dofs.
    """

    def __init__(self, wall: Wall, damage: Damage) -> None:
        stiffness, mass = wall.change(damage)
        touched = np.diff(stiffness.indptr).reshape(wall.around, -1) > 0
        alike = defaultdict(list)
        for dof in np.flatnonzero(touched.any(axis=0)).tolist():
            alike[touched[:, dof].tobytes()].append(dof)
        self._parts = [(np.flatnonzero(touched[:, d[0]]), tuple(d)) for d in alike.values()]
        numbers = [np.add.outer(wall.meridian_size * where, dofs) for where, dofs in self._parts]
        order = np.concatenate([np.zeros(0, int), *numbers], axis=None)
        ends = np.cumsum([each.size for each in numbers], dtype=int)
        self._spans = [slice(end - each.size, end) for each, end in zip(numbers, ends, strict=True)]
        self.size = len(order)
        self.mass_change = mass[order, None]
        self._stiffness_change = stiffness[order][:, order]

    def stiffness_change(self, vectors: np.ndarray) -> np.ndarray:
        """ΔK·vectors. Dense slices of the band are ten times faster than a sparse product."""
        change, product = self._stiffness_change, np.empty(vectors.shape)
        dense = change.toarray()
        for start in range(0, self.size, ROWS_AT_ONCE):
            stop = min(start + ROWS_AT_ONCE, self.size)
            used = change.indices[change.indptr[start] : change.indptr[stop]]
            band = slice(used.min(), used.max() + 1)
            np.matmul(dense[start:stop, band], vectors[band], out=product[start:stop])
        return product

    def block(self, cyclic: Cyclic, term: Term) -> np.ndarray:
        """(F·term·F)[p, p]."""
        block = np.empty((self.size, self.size))
        for rows, (meridians, dofs) in zip(self._spans, self._parts, strict=True):
            for columns, (others, other_dofs) in zip(self._spans, self._parts, strict=True):
                circulant = cyclic.between(term, dofs, other_dofs)
                target = block[rows, columns].reshape(len(meridians), len(dofs), len(others), -1)
                for strip, meridian in zip(target, meridians, strict=True):
                    strip[:] = circulant[meridian - others].swapaxes(0, 1)
        return block

    def rows(self, basis: Basis, term: Term | None) -> np.ndarray:
        """(F·term·Ψ)[p], or without a term the sources there."""
        rows = np.empty((self.size, len(basis.projected("mass"))))
        for span, (meridians, dofs) in zip(self._spans, self._parts, strict=True):
            rows[span] = basis.on_wall(term, dofs)[meridians].reshape(rows[span].shape)
        return rows
