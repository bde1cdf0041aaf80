"""Genetic operators on masks [chromosome, gene]. Each leaves at least half the genes kept.

`chance[gene]` is the probability that a freshly drawn gene is kept, strictly between 0 and 1.
"""

import numpy as np


def draw_population(size: int, chance: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Chromosomes whose genes are all freshly drawn."""
    return _fill_to_half(random.random((size, len(chance))) < chance, chance, random)


def cross(
    parents: np.ndarray, size: int, kind: str, rate: float, random: np.random.Generator
) -> np.ndarray:
    """Children of neighbouring parents; a share `1 - rate` of them copy their first parent."""
    genes = parents.shape[1]
    if kind == "one_point":
        from_second = np.arange(genes) >= random.integers(1, max(genes, 2), (size, 1))
    else:
        from_second = random.random((size, genes)) < 0.5
    from_second &= random.random((size, 1)) < rate
    children = np.where(from_second, np.roll(parents, -1, axis=0)[:size], parents[:size])
    return _fill_to_half(children, np.ones(genes), random)


def mutate(
    kept: np.ndarray, kind: str, rate: float, chance: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Draw a share `rate` of the genes afresh, or swap as many kept genes with dropped ones."""
    struck = random.random(kept.shape) < rate
    if kind == "random_reset":
        fresh = random.random(kept.shape) < chance
        return _fill_to_half(np.where(struck, fresh, kept), chance, random)
    swaps = np.minimum(struck.sum(axis=1), (~kept).sum(axis=1))
    return kept ^ _pick(kept, swaps, 1 - chance, random) ^ _pick(~kept, swaps, chance, random)


def _fill_to_half(kept: np.ndarray, chance: np.ndarray, random: np.random.Generator) -> np.ndarray:
    missing = (kept.shape[1] + 1) // 2 - kept.sum(axis=1)
    return kept | _pick(~kept, missing, chance, random) if (missing > 0).any() else kept


def _pick(
    candidates: np.ndarray, counts: np.ndarray, weights: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Mask of `counts[chromosome]` candidates, drawn by `weights[gene]` without replacement."""
    arrivals = np.where(candidates, random.exponential(size=candidates.shape) / weights, np.inf)
    return arrivals.argsort(axis=1).argsort(axis=1) < counts[:, None]
