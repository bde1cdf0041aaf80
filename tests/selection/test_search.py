from dataclasses import asdict

import numpy as np
import pytest

from vibscan.selection.fitness import tree_fitness
from vibscan.selection.search import SearchSettings, guided_chance, search_lines

LABELS = np.arange(300) % 3
FINE = np.random.default_rng(0).normal(LABELS[:, None, None], 0.3, (300, 40, 2))
# The coarse mesh has the odd lines back to front.
COARSE = np.where(np.arange(40)[:, None] % 2, 2 - FINE, FINE)
EVEN = [np.isin(np.arange(40), lines) / 12 for lines in (range(4, 16), range(12, 24))]


def search(importances=EVEN, seed=0, rows=None, **changes):
    settings = SearchSettings(**{"pool": 12, "population": 30, "generations": 20} | changes)
    return search_lines(COARSE, FINE, LABELS, importances, settings, seed, **rows or {})


@pytest.mark.parametrize(
    ("crossover", "mutation"),
    [("one_point", "random_reset"), pytest.param("uniform", "swap", marks=pytest.mark.slow)],
)
def test_the_search_prefers_lines_that_carry_over(crossover, mutation):
    changes = {"crossover": crossover, "mutation": mutation, "mutation_rate": 0.1}
    results = [search(seed=seed, **changes) for seed in range(10)]
    # A tree that splits on random features makes one search a matter of luck. Chance gives 0.5.
    assert np.mean([np.mean(result.lines % 2 == 0) for result in results]) > 0.56
    result = results[0]
    assert result.pool.tolist() == list(range(4, 24))
    assert set(result.lines) <= set(result.pool)
    assert len(result.lines) >= 10
    assert len(result.best_fitness) == len(result.mean_fitness) == 21
    assert (np.diff(result.best_fitness) >= 0).all()
    assert result.best_fitness[-1] > 85 > 70 > result.mean_fitness[0]


def test_the_seed_alone_decides_the_result():
    first, other, again = (search(seed=seed, generations=3) for seed in (1, 2, 1))
    np.testing.assert_equal(asdict(first), asdict(again))
    assert first.mean_fitness[0] != other.mean_fitness[0]


def test_the_last_fitness_is_that_of_the_returned_lines_on_the_given_rows(monkeypatch):
    train, states = np.arange(300) < 200, []

    def spy(*arrays, state):
        states.append(state)
        return tree_fitness(*arrays, state)

    monkeypatch.setattr("vibscan.selection.search.tree_fitness", spy)
    result = search(EVEN[:1], rows={"train_rows": train, "test_rows": ~train}, generations=3)
    fitness = tree_fitness(COARSE[train], LABELS[train], FINE[~train], LABELS[~train], *states)
    assert result.best_fitness[-1] == fitness(np.isin(np.arange(40), result.lines))


@pytest.mark.parametrize(
    ("guidance", "guided"),
    [("population", [True, False]), ("mutation", [False, True]), ("hybrid", [True, True])],
)
def test_guidance_acts_where_it_is_asked_to(guidance, guided):
    importance = np.where(np.arange(40) % 2, 0.0001, 0.0499)
    result = search([importance], pool=40, generations=1, mutation_rate=1, guidance=guidance)
    assert (result.mean_fitness > 72).tolist() == guided


def test_a_pool_of_one_line_is_kept():
    assert search([np.eye(40)[6]], pool=1, population=2, generations=2).lines.tolist() == [6]


def test_the_odds_of_a_line_follow_its_importance():
    chance = guided_chance([np.array([0, 1, 2, 5]) / 8])
    np.testing.assert_allclose(chance, [0.05, 1.5 / 2.5, 3 / 4, 7.5 / 8.5])
