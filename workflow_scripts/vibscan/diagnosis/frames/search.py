"""The search for the damaged groups. Linear scans propose sets, and full fits decide."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from vibscan.diagnosis.frames.evidence import Explanation, normal_equations
from vibscan.diagnosis.frames.subsets import Subset, best_subsets, rarity

# Modes are nearly linear in x / (1 − BEND·x), where x is a loss.
BEND = 0.8
MAX_FITS = 12

# From (causes, sizes to start from, the noise to start from) to their fit.
Explain = Callable[[tuple[int, ...], np.ndarray, np.ndarray], Explanation]


@dataclass(eq=False)
class Search:
    """The fits so far of sets of up to `most` among some causes, each with its posterior cost."""

    explain: Explain
    among: int
    most: int
    bend: float = BEND
    fits: dict[tuple[int, ...], Explanation] = field(default_factory=dict)

    def cost(self, found: Explanation) -> float:
        return found.cost + rarity(len(found.causes), self.among)

    def ranked(self) -> list[Explanation]:
        return sorted(self.fits.values(), key=self.cost)

    def try_out(self, causes: tuple[int, ...], sizes: np.ndarray, levels: np.ndarray) -> None:
        if causes not in self.fits:
            self.fits[causes] = self.explain(causes, sizes, levels)

    def descend(self, breadth: int) -> None:
        """From the best fit, try the `breadth` best sets of its scan, until none is new."""
        scanned: set[tuple[int, ...]] = set()
        while len(self.fits) < MAX_FITS * breadth:
            # Few data can pass for noise until a cause is fitted, so some cause is always tried.
            waiting = [each for each in self.ranked() if each.causes][:1] or self.ranked()
            if (best := waiting[0]).causes in scanned:
                return
            scanned.add(best.causes)
            for _, causes, sizes in self._scan(best)[:breadth]:
                self.try_out(causes, sizes / (1 + self.bend * sizes), best.levels)

    def _scan(self, at: Explanation) -> list[Subset]:
        """The best sets of the model that is linear around this fit."""
        sizes = np.zeros(self.among)
        sizes[list(at.causes)] = at.sizes
        gram, pull = normal_equations(at.whitened)
        stretch = (1 - self.bend * sizes) ** 2
        gram = stretch[:, None] * gram * stretch
        pull = stretch * pull + gram @ (sizes / (1 - self.bend * sizes))
        return best_subsets(gram, pull, self.most)
