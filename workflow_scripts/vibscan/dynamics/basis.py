"""The intact vectors Ψ from which the reanalysis makes its basis."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from vibscan.dynamics.cyclic import Cyclic, Dofs, Term
from vibscan.structures.waves import waves

RESIDUALS = 2  # with fewer, the deep antiresonances of a single channel are missed


@dataclass(frozen=True, eq=False)
class Points:
    """Radial points of the wall."""

    angles: np.ndarray  # [point], radians
    rows: np.ndarray  # [point], into the weights
    weights: np.ndarray  # [height, dof of a meridian]


class Basis:
    """The lowest modes; the deflection under each point's force, and its inertia residuals; and
    for each term in `varied`, the way in which it reshapes the modes under the ω² given there.

    Each vector is one profile, times an amplitude for each wave. Modes and residuals are F·M·s
    for a source s, so that damage, which takes mass away, changes their load by ΔM·s.
    """

    def __init__(
        self, cyclic: Cyclic, count: int, points: Points, varied: Mapping[Term, float]
    ) -> None:
        self._cyclic = cyclic
        by_wave = cyclic.squares[cyclic.harmonic_of]
        ascending = np.append(np.sort(by_wave[np.isfinite(by_wave)]), np.inf)
        highest = ascending[min(count, len(ascending) - 1) - 1]
        wave, order = np.nonzero(by_wave <= highest)
        self.squares = by_wave[wave, order]
        self.harmonics = cyclic.harmonic_of[wave]
        self.least_left_out = ascending[len(wave)]
        self.deflections = len(wave) + np.arange(len(points.angles))

        orders = order.max() + 1
        kept = cyclic.squares[:, None, :orders] <= highest
        modes = cyclic.shapes[:, :, :orders] * kept
        forces = np.zeros((*modes.shape[:2], len(points.weights)))
        forces[:, : points.weights.shape[1]] = points.weights.T
        vectors = [modes, cyclic.solve(forces)]
        sources = [modes * np.where(kept, cyclic.squares[:, None, :orders], 0), 0 * forces]
        for _ in range(RESIDUALS):
            sources.append(vectors[-1] - modes @ (modes.mT @ cyclic.apply("mass", vectors[-1])))
            vectors.append(cyclic.solve(cyclic.apply("mass", sources[-1])))
        one_wave = np.eye(len(by_wave))[:, wave]
        profiles = [order, *[points.rows] * (RESIDUALS + 1)]
        amplitudes = [one_wave, *[waves(len(by_wave), points.angles)[0].T] * (RESIDUALS + 1)]
        for term, square in varied.items():
            low = self.squares <= square
            loads = cyclic.apply(term, modes[:, :, : order[low].max(initial=0) + 1])
            vectors.append(cyclic.solve(loads - cyclic.apply("mass", modes @ (modes.mT @ loads))))
            sources.append(0 * loads)
            profiles.append(order[low])
            amplitudes.append(one_wave[:, low])

        starts = np.cumsum([0, *(block.shape[2] for block in vectors[:-1])])
        self._profile = np.concatenate([a + b for a, b in zip(starts, profiles, strict=True)])
        self._vectors, self._sources = np.dstack(vectors), np.dstack(sources)
        self._amplitudes = np.hstack(amplitudes)
        self.projected = cache(self._projected)
        self._flexed = cache(self._flex)
        self.on_wall = lru_cache(16)(self._on_wall)

    def _projected(self, term: Term) -> np.ndarray:
        """Ψᵀ·term·Ψ."""
        products = self._vectors.mT @ self._cyclic.apply(term, self._vectors)
        total = np.zeros((len(self._profile),) * 2)
        for harmonic, amplitudes in zip(self._cyclic.harmonic_of, self._amplitudes, strict=True):
            used = np.flatnonzero(amplitudes)
            product = products[harmonic][np.ix_(self._profile[used], self._profile[used])]
            total[np.ix_(used, used)] += product * np.outer(amplitudes[used], amplitudes[used])
        return total

    def _flex(self, term: Term | None) -> np.ndarray:
        if term is None:
            return self._sources
        if term == "stiffness":
            return self._vectors
        return self._cyclic.solve(self._cyclic.apply(term, self._vectors))

    def _on_wall(self, term: Term | None, dofs: Dofs) -> np.ndarray:
        """F·term·Ψ, or without a term the sources: [meridian, dof, vector]."""
        profiles = self._flexed(term)[:, list(dofs)][self._cyclic.harmonic_of]
        return self._cyclic.on_wall(profiles[:, :, self._profile] * self._amplitudes[:, None], dofs)
