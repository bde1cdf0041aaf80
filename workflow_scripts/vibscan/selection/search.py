"""The genetic search for lines that carry over from one mesh to another (the paper's §4.7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import Field

from vibscan.selection.fitness import tree_fitness
from vibscan.selection.operators import cross, draw_population, mutate
from vibscan.selection.rankings import top_lines
from vibscan.values.seeds import generator
from vibscan.values.settings import Settings

Crossover = Literal["one_point", "uniform"]
Mutation = Literal["random_reset", "swap"]
Guidance = Literal["population", "mutation", "hybrid"]
# Midway between half and all of the pool.
UNGUIDED_CHANCE = 0.75


class SearchSettings(Settings):
    """The genetic search. The defaults are the paper's."""

    pool: int = Field(100, ge=1, description="Top lines of each ranking that are candidates.")
    population: int = Field(100, ge=2, le=10_000, description="Chromosomes in a generation.")
    generations: int = Field(200, ge=1, description="Generations bred after the first.")
    tournament: int = Field(7, ge=1, description="Chromosomes that compete to be each parent.")
    crossover: Crossover = Field("one_point", description="How two parents' genes are mixed.")
    crossover_rate: float = Field(1.0, ge=0, le=1, description="Share of children of two parents.")
    mutation: Mutation = Field(
        "random_reset", description="Draw a gene afresh, or swap a kept line with a dropped one."
    )
    mutation_rate: float = Field(0.01, ge=0, le=1, description="Share of the genes that mutate.")
    guidance: Guidance = Field(
        "hybrid", description="What the importances steer: first population, mutation or both."
    )


@dataclass(frozen=True, eq=False)
class SearchResult:
    """The chosen `lines` and their `pool`, as ascending indices into the band.

    Fitness is in percent, for each generation from the initial population on.
    """

    lines: np.ndarray
    pool: np.ndarray
    best_fitness: np.ndarray
    mean_fitness: np.ndarray


def search_lines(
    train_features: np.ndarray,
    test_features: np.ndarray,
    labels: np.ndarray,
    importances: Sequence[np.ndarray],
    settings: SearchSettings,
    seed: int,
    *,
    train_rows: np.ndarray | None = None,
    test_rows: np.ndarray | None = None,
) -> SearchResult:
    """The lines on which a tree trained on `train_features` best labels `test_features`.

    Both are [record, line, channel], of the same records: the coarse and the fine mesh's. The
    masks `train_rows` and `test_rows` keep some of the records only. The pool is the union of the
    top lines of each of `importances`.
    """
    import pygad

    pool = np.unique([top_lines(importance, settings.pool) for importance in importances])
    random = generator(seed, "search")
    train, test = (slice(None) if rows is None else rows for rows in (train_rows, test_rows))
    fitness = tree_fitness(
        train_features[:, pool][train],
        labels[train],
        test_features[:, pool][test],
        labels[test],
        state=int(random.integers(2**31)),
    )
    guided = guided_chance([importance[pool] for importance in importances])
    unguided = np.full(len(pool), UNGUIDED_CHANCE)
    first_chance = unguided if settings.guidance == "mutation" else guided
    later_chance = unguided if settings.guidance == "population" else guided

    def crossover(parents: np.ndarray, shape: tuple[int, int], _: Any) -> np.ndarray:
        return cross(
            parents > 0, shape[0], settings.crossover, settings.crossover_rate, random
        ).astype(np.int8)

    def mutation(children: np.ndarray, _: Any) -> np.ndarray:
        return mutate(
            children > 0, settings.mutation, settings.mutation_rate, later_chance, random
        ).astype(np.int8)

    history: list[np.ndarray] = []
    search = pygad.GA(
        num_generations=settings.generations,
        num_parents_mating=settings.population,
        fitness_func=lambda _, chromosome, index: fitness(chromosome),
        initial_population=draw_population(settings.population, first_chance, random).astype(
            np.int8
        ),
        gene_type=np.int8,
        parent_selection_type="tournament",
        K_tournament=min(settings.tournament, settings.population),
        keep_elitism=1,
        crossover_type=crossover,
        mutation_type=mutation,
        on_fitness=lambda _, scores: history.append(scores.copy()),
        on_stop=lambda _, scores: history.append(scores.copy()),
        random_seed=int(random.integers(2**31)),
        suppress_warnings=True,
    )
    search.run()
    best = search.population[history[-1].argmax()] > 0
    return SearchResult(pool[best], pool, np.max(history, axis=1), np.mean(history, axis=1))


def guided_chance(importances: Sequence[np.ndarray]) -> np.ndarray:
    """The probability of keeping each pooled line: its odds grow in step with its importance.

    The rankings count equally, and a line of average importance has the unguided chance. The
    bounds leave every line within the search's reach.
    """
    ratio = np.mean([importance / importance.mean() for importance in importances], axis=0)
    odds = ratio * UNGUIDED_CHANCE / (1 - UNGUIDED_CHANCE)
    return np.clip(odds / (1 + odds), 0.05, 0.95)
