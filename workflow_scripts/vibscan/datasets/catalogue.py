"""The damage scenarios of a study, with what a classifier should say of each."""

from collections.abc import Sequence
from itertools import combinations, product
from math import comb

import numpy as np

from vibscan.datasets.scenarios import Scenarios
from vibscan.structures.damage_grid import DamageGrid
from vibscan.values.damage import Damage


def scenario_count(grid: DamageGrid, losses: Sequence[float]) -> int:
    """The length of `tank_catalogue`, without making it."""
    return grid.levels * (grid.sectors * len(losses) + comb(grid.sectors, 2) * len(losses) ** 2)


def tank_catalogue(grid: DamageGrid, losses: Sequence[float]) -> Scenarios:
    """Every way to damage one or two patches of one level by these fractions of the thickness.

    The sector is that of the worse patch, the lower one on a tie. The severity is that patch's
    place among the losses, 1 for the smallest. An attribute with only one class is left out.
    """
    ascending = sorted(losses)
    patterns = [
        Damage.of(dict(zip(sectors, amounts, strict=True)))
        for count in (1, 2)
        for sectors in combinations(range(grid.sectors), count)
        for amounts in product(ascending, repeat=count)
    ]
    worse = [max(pattern.losses, key=lambda patch: patch[1]) for pattern in patterns]
    labels = {
        "level": np.repeat(np.arange(1, grid.levels + 1), len(patterns)),
        "sector": np.tile([sector + 1 for sector, _ in worse], grid.levels),
        "severity": np.tile([ascending.index(loss) + 1 for _, loss in worse], grid.levels),
    }
    return Scenarios(
        names=_on_every_level(grid, patterns),
        symmetry_class=_on_every_level(grid, [grid.canonical(each)[0] for each in patterns]),
        validation=np.zeros(grid.levels * len(patterns), bool),
        labels={name: column for name, column in labels.items() if np.ptp(column)},
    )


def _on_every_level(grid: DamageGrid, patterns: list[Damage]) -> np.ndarray:
    """The names of damages of level 1, moved to each level in turn."""
    return np.array(
        [
            grid.label(Damage.of({first + sector: loss for sector, loss in pattern.losses}))
            for first in range(0, grid.levels * grid.sectors, grid.sectors)
            for pattern in patterns
        ]
    )
