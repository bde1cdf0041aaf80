"""One damaged state, projected on the basis W = Ψ + F[:, p]·c with patch-sized blocks alone."""

from functools import cached_property

import numpy as np
from scipy import linalg

from vibscan.dynamics.basis import Basis
from vibscan.dynamics.cyclic import Cyclic, Term
from vibscan.dynamics.patch import Patch
from vibscan.dynamics.ritz import ritz
from vibscan.values.damage import NOMINAL, Parameters


class Damaged:
    """What every basis needs of one damaged state: F[p, p], and I + ΔK·F[p, p] factored."""

    def __init__(self, cyclic: Cyclic, patch: Patch) -> None:
        self.cyclic, self.patch = cyclic, patch
        self.flexibility = patch.block(cyclic, "stiffness")
        self.inertia = patch.block(cyclic, "mass")
        system = patch.stiffness_change(self.flexibility)
        system[np.diag_indices(patch.size)] += 1
        self._factor = linalg.lu_factor(system.T, overwrite_a=True, check_finite=False)

    def solve(self, loads: np.ndarray) -> np.ndarray:
        return linalg.lu_solve(self._factor, loads, trans=1, check_finite=False)


class Reduction:
    """W is the damaged tank's deflection under the loads that give Ψ in the intact one.

    Those loads change by g = ΔM·s, so (I + ΔK·F[p, p])·c = g − ΔK·Ψ[p].
    """

    def __init__(self, state: Damaged, basis: Basis) -> None:
        self._cyclic, self._patch, self._basis = state.cyclic, state.patch, basis
        patch = state.patch
        intact, lost = patch.rows(basis, "stiffness"), patch.mass_change * patch.rows(basis, None)
        self._forces = state.solve(lost - patch.stiffness_change(intact))
        moved = intact + state.flexibility @ self._forces
        energy = basis.projected("stiffness") + intact.T @ self._forces  # Ψᵀ·K·W
        self._stiffness = energy + lost.T @ moved
        self._intact_mass = self._project("mass", state.inertia)
        self._mass = self._intact_mass + moved.T @ (patch.mass_change * moved)
        self._at_points = energy[basis.deflections]
        self._in_modes = energy[: len(basis.squares)] / basis.squares[:, None]  # Φᵀ·M·W
        self._nominal = ritz(self._stiffness, self._mass)

    def errors(self) -> tuple[np.ndarray, np.ndarray]:
        """Each ω², and an estimate of its relative error.

        W lacks the deflection under the inertia of the part of a mode that lies outside Φ.
        """
        squares, vectors = self._nominal
        whole = (vectors * (self._intact_mass @ vectors)).sum(axis=0)
        outside = whole - np.square(self._in_modes @ vectors).sum(axis=0)
        return squares, outside * squares / self._basis.least_left_out

    def modes(self, parameters: Parameters) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """ω², shapes[mode, point] and each mode's dominant harmonic."""
        if parameters == NOMINAL:
            return self._nominal_modes
        young, solid, liquid = parameters.young, parameters.density, parameters.liquid_density
        liquid_stiffness, liquid_mass = self._liquid
        stiffness = young * self._stiffness + (liquid - young) * liquid_stiffness
        return self._read(*ritz(stiffness, solid * self._mass + (liquid - solid) * liquid_mass))

    @cached_property
    def _nominal_modes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self._read(*self._nominal)

    @cached_property
    def _liquid(self) -> list[np.ndarray]:
        terms: tuple[Term, ...] = ("liquid_stiffness", "liquid_mass")
        return [self._project(term, self._patch.block(self._cyclic, term)) for term in terms]

    def _project(self, term: Term, block: np.ndarray) -> np.ndarray:
        half = self._forces.T @ (self._patch.rows(self._basis, term) + block @ self._forces / 2)
        return self._basis.projected(term) + half + half.T

    def _read(
        self, squares: np.ndarray, vectors: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        member = np.arange(self._basis.harmonics.max() + 1)[:, None] == self._basis.harmonics
        harmonics = (member @ np.square(self._in_modes @ vectors)).argmax(axis=0)
        return squares, (self._at_points @ vectors).T, harmonics
