"""The intact vectors Ψ: many modes, and in each wave the rest of the sensors' deflections."""

from functools import cache

import numpy as np

from vibscan.dynamics.cyclic import Cyclic, Term
from vibscan.dynamics.ritz import SLOSHING, ritz
from vibscan.structures.waves import waves


class Basis:
    """Ψᵀ·K·Ψ = I and Ψᵀ·M·Ψ = 1/`squares`. Each vector is one wave of one profile.

    `weights[height, dof]` are the sensors' on a meridian. The static deflection under a force at
    any angle of those heights lies in the span of Ψ.
    """

    def __init__(self, cyclic: Cyclic, count: int, weights: np.ndarray) -> None:
        self._cyclic, self.prestressed = cyclic, cyclic.prestressed
        ascending = np.append(np.sort(cyclic.squares[cyclic.harmonic_of], axis=None), np.inf)
        self.cut_off = ascending[min(count, len(ascending) - 1)]  # the lowest ω² left out
        orders = (cyclic.squares < self.cut_off).sum(axis=1)
        forces = np.zeros((*cyclic.shapes.shape[:2], len(weights)))
        forces[:, : weights.shape[1]] = weights.T
        modes = (cyclic.shapes * (cyclic.squares < self.cut_off)[:, None])[:, :, : orders.max()]
        given = np.dstack([modes, cyclic.solve(forces)])
        stiffness, mass = (given.mT @ cyclic.apply(term, given) for term in ("stiffness", "mass"))

        self._profiles = np.zeros_like(given)
        squares = np.zeros((len(given), given.shape[2]))
        for harmonic, pencil in enumerate(zip(stiffness, mass, strict=True)):
            found, vectors = ritz(*pencil)
            vectors *= np.where(
                (pencil[1] @ vectors).diagonal() < 0, -1, 1
            )  # so that each mode keeps its sign
            squares[harmonic, : len(found)] = found
            self._profiles[harmonic, :, : len(found)] = given[harmonic] @ vectors / np.sqrt(found)
        self._used = squares[cyclic.harmonic_of] > 0  # [wave, order]
        self.squares = squares[cyclic.harmonic_of][self._used]
        wave, order = np.nonzero(self._used)
        around = cyclic.harmonic_of[wave]
        self.harmonics = np.where(order < cyclic.sloshing[around], SLOSHING, around)
        self.flexed, self.projected = cache(self._flexed), cache(self._projected)

    def at(self, angles: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The radial motion [vector, point] at these angles and `weights[point, dof]`."""
        along = self._profiles[:, : weights.shape[1]].mT @ weights.T
        around = waves(len(self._used), angles)[0].T
        return (along[self._cyclic.harmonic_of] * around[:, None])[self._used]

    def by_wave(self, coordinates: np.ndarray) -> np.ndarray:
        """Rearrange [vector, column] as [wave, order, column]."""
        spread = np.zeros((*self._used.shape, coordinates.shape[1]))
        spread[self._used] = coordinates
        return spread

    def by_vector(self, spread: np.ndarray) -> np.ndarray:
        return spread[self._used]

    def _flexed(self, term: Term) -> np.ndarray:
        """The profiles of F·term·Ψ."""
        if term == "stiffness":
            return self._profiles
        return self._cyclic.solve(self._cyclic.apply(term, self._profiles))

    def _projected(self, term: Term) -> np.ndarray:
        """Ψᵀ·term·Ψ: [wave, order, order]."""
        products = self._profiles.mT @ self._cyclic.apply(term, self._profiles)
        return products[self._cyclic.harmonic_of]
