"""The grid of settings over which the genetic search is compared (the paper's Figure 8)."""

from itertools import product

from pydantic import Field

from vibscan.selection.search import Crossover, Mutation, SearchSettings
from vibscan.values.settings import Settings, validate


class SearchGrid(Settings):
    """Every combination is searched. The defaults are the paper's 288."""

    population: tuple[int, ...] = Field(
        (100, 200, 500), min_length=1, max_length=10, description="The values to try."
    )
    tournament: tuple[int, ...] = Field(
        (2, 3, 5, 7), min_length=1, max_length=10, description="The values to try."
    )
    crossover: tuple[Crossover, ...] = Field(
        ("one_point", "uniform"), min_length=1, max_length=2, description="The values to try."
    )
    crossover_rate: tuple[float, ...] = Field(
        (0.7, 1.0), min_length=1, max_length=10, description="The values to try."
    )
    mutation: tuple[Mutation, ...] = Field(
        ("swap", "random_reset"), min_length=1, max_length=2, description="The values to try."
    )
    mutation_rate: tuple[float, ...] = Field(
        (0.01, 0.05, 0.1), min_length=1, max_length=10, description="The values to try."
    )

    def searches(self, base: SearchSettings) -> list[SearchSettings]:
        """`base`, with each combination in place of its own values."""
        axes = {name: sorted(set(values)) for name, values in self}
        return [
            validate(SearchSettings, dict(base) | dict(zip(axes, row, strict=True)), "search_grid")
            for row in product(*axes.values())
        ]
