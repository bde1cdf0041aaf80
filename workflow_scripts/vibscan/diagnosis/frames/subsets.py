"""The few causes that best explain a linear model's data: a beam search under a sparse prior."""

from math import comb, log
from typing import NamedTuple

import numpy as np

from vibscan.diagnosis.fitting import LOSS_SPREAD

BEAM = 24


class Subset(NamedTuple):
    cost: float  # −2 log of its posterior odds against no cause at all
    causes: tuple[int, ...]  # ascending
    sizes: np.ndarray  # all positive


def rarity(count: int, among: int) -> float:
    """−2 log prior. Every number of causes is as likely, and so is every set of that number."""
    return 2 * log(comb(among, count))


def best_subsets(gram: np.ndarray, pull: np.ndarray, most: int) -> list[Subset]:
    """Sets of up to `most` causes by ascending cost, from JᵀJ and Jᵀy at unit variance."""
    among = len(pull)
    gram = gram + np.eye(among) / LOSS_SPREAD**2
    # Each member of the beam keeps its rows of a Cholesky factor, which give any extension's gain.
    sets, factors, costs = np.zeros((1, 0), int), np.zeros((1, 0, among)), np.zeros(1)
    pulls, found = pull[None], list[Subset]()
    for count in range(1, min(most, among) + 1):
        room = np.maximum(gram.diagonal() - np.square(factors).sum(axis=1), LOSS_SPREAD**-2)
        extended = costs[:, None] - pulls**2 / room + np.log(room * LOSS_SPREAD**2)
        extended[pulls <= 0] = np.inf
        np.put_along_axis(extended, sets, np.inf, axis=1)
        distinct: dict[frozenset[int], int] = {}
        members = sets.tolist()
        for place in np.argsort(extended, axis=None)[: count * BEAM].tolist():
            if extended.flat[place] < np.inf and len(distinct) < BEAM:
                distinct.setdefault(frozenset([*members[place // among], place % among]), place)
        if not distinct:
            break
        parents, added = np.divmod(list(distinct.values()), among)
        pivots = np.sqrt(room[parents, added])[:, None]
        rows = (gram[added] - (factors[parents, :, added, None] * factors[parents]).sum(1)) / pivots
        pulls = pulls[parents] - rows * pulls[parents, added, None] / pivots
        factors = np.concatenate([factors[parents], rows[:, None]], axis=1)
        sets, costs = np.sort(np.column_stack([sets[parents], added])), extended[parents, added]
        sizes = np.linalg.solve(gram[sets[:, :, None], sets[:, None]], pull[sets, None])[..., 0]
        valid = (sizes > 0).all(axis=1)
        totals = (costs[valid] + rarity(count, among)).tolist()
        found += map(Subset, totals, map(tuple, sets[valid].tolist()), sizes[valid])
    return sorted(found, key=lambda subset: subset.cost)
