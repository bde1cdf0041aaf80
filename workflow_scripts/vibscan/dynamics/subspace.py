"""A damaged tank's stiffness and mass, projected on vectors W = Ψ·a + F[:, p]·c.

No vector is ever formed on the whole tank: a, c and patch-sized blocks are enough.
"""

import numpy as np

from vibscan.dynamics.basis import Basis
from vibscan.dynamics.cyclic import Term
from vibscan.dynamics.patch import Patch
from vibscan.values.damage import Parameters


def _bordered(matrix: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A symmetric matrix with more columns, and so more rows."""
    return np.block([[matrix, columns[: len(matrix)]], [columns.T]])


class Projection:
    """A sum A of the intact tank's terms: `on_basis` is Ψᵀ·A·W, and `matrix` Wᵀ·A·W."""

    def __init__(self, basis: Basis, patch: Patch, terms: dict[Term, float]) -> None:
        self._basis, self._patch = basis, patch
        terms = {term: factor for term, factor in terms.items() if factor}
        self._on_patch = patch.flexed(terms)
        self._projected = np.sum([x * basis.projected(term) for term, x in terms.items()], axis=0)
        parts = [[x * part for part in patch.restrict(basis.flexed(t))] for t, x in terms.items()]
        self._flexed = [np.sum(each, axis=0) for each in zip(*parts, strict=True)]
        self.on_basis, self.matrix = np.zeros((len(basis.squares), 0)), np.zeros((0, 0))

    def extend(self, coordinates: np.ndarray, forces: np.ndarray, fresh: np.ndarray) -> None:
        """Take in the last columns of a and c; `fresh` is that part of a, by wave."""
        last = forces[:, len(self.matrix) :]
        work = self._patch.work(self._flexed, last, self._projected @ fresh)
        on_basis = self._basis.by_vector(work)
        on_patch = self._patch.motion(self._flexed, fresh) + self._on_patch(last)
        self.on_basis = np.hstack([self.on_basis, on_basis])
        self.matrix = _bordered(self.matrix, coordinates.T @ on_basis + forces.T @ on_patch)


class Subspace:
    """Each vector is the damaged tank's static deflection under a load K·Ψ·a.

    Stiffness and mass are divided by the factor on Young's modulus, so that F serves any material.
    `inertia` is then the intact mass, and `stiffening` what the stiffness gains, if anything.
    """

    def __init__(self, basis: Basis, patch: Patch, parameters: Parameters) -> None:
        self._basis, self._patch = basis, patch
        self._solid = parameters.density / parameters.young
        liquid = parameters.liquid_density / parameters.young
        masses: dict[Term, float] = {"mass": self._solid, "liquid_mass": liquid - self._solid}
        self.inertia = Projection(basis, patch, masses)
        self.stiffening = None
        if liquid != 1 and basis.prestressed:
            self.stiffening = Projection(basis, patch, {"prestress": liquid - 1})
        self._profiles = patch.restrict(basis.flexed("stiffness"))
        self.coordinates = np.zeros((len(basis.squares), 0))
        self._forces = self._motion = np.zeros((patch.size, 0))
        self._stiffness = self._mass_change = np.zeros((0, 0))

    def extend(self, coordinates: np.ndarray, inertial: np.ndarray) -> None:
        """Add a vector for each column of a. Damage lightens the loads marked as `inertial`."""
        basis, patch = self._basis, self._patch
        fresh = basis.by_wave(coordinates)
        sources = basis.by_wave(coordinates * basis.squares[:, None])
        lost = patch.mass_change * patch.motion(self._profiles, sources) * inertial
        intact = patch.motion(self._profiles, fresh)
        forces, motion = patch.respond(intact, lost)
        self.coordinates = np.hstack([self.coordinates, coordinates])
        self._forces = np.hstack([self._forces, forces])
        self._motion = np.hstack([self._motion, motion])
        work = self.coordinates.T @ coordinates + self._forces.T @ intact + self._motion.T @ lost
        self._stiffness = _bordered(self._stiffness, work)
        lighter = self._motion.T @ (patch.mass_change * motion)
        self._mass_change = _bordered(self._mass_change, lighter)
        for projection in filter(None, (self.inertia, self.stiffening)):
            projection.extend(self.coordinates, self._forces, fresh)

    def under(self, count: int) -> np.ndarray:
        """The work that the first few loads do on every vector: [vector, load]."""
        return self._stiffness[:, :count]

    def pencil(self) -> tuple[np.ndarray, np.ndarray]:
        """The damaged tank's stiffness and mass."""
        stiffness = self._stiffness + (self.stiffening.matrix if self.stiffening else 0)
        return stiffness, self.inertia.matrix + self._solid * self._mass_change
