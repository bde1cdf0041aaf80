import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vibscan.selection.operators import cross, draw_population, mutate


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.floats(0.05, 0.95), min_size=1, max_size=30),
    st.sampled_from(["one_point", "uniform"]),
    st.sampled_from(["random_reset", "swap"]),
    st.floats(0, 1),
)
def test_every_operator_keeps_half_the_genes(chances, crossover, mutation, rate):
    chance, random = np.array(chances), np.random.default_rng(0)
    parents = draw_population(20, chance, random)
    children = cross(parents, 19, crossover, rate, random)
    for kept in (parents, children, mutate(children, mutation, rate, chance, random)):
        assert (2 * kept.sum(axis=1) >= len(chance)).all()


@pytest.mark.parametrize(("kind", "changes"), [("one_point", 1), ("uniform", 49.5)])
def test_children_mix_their_parents_at_the_set_rate(kind, changes):
    parents = np.tile([np.arange(200) < 100, np.ones(200, bool)], (500, 1))
    children = cross(parents, 1000, kind, 0.7, np.random.default_rng(0))
    assert children[:, :100].all()
    crossed = children[:, -1] != parents[:, -1]
    # The last gene always comes from beyond a cut, but from the second parent half the time.
    assert crossed.mean() == pytest.approx(0.7 if kind == "one_point" else 0.35, abs=0.05)
    switches = np.diff(children[crossed, 100:], axis=1).sum(axis=1)
    assert switches.mean() == pytest.approx(changes, abs=1)


def test_a_reset_draws_the_set_share_of_genes_with_their_chance():
    chance = np.repeat([0.2, 0.9], 50)
    kept = mutate(np.ones((1000, 100), bool), "random_reset", 0.1, chance, np.random.default_rng(0))
    assert 1 - kept.reshape(-1, 2, 50).mean(axis=(0, 2)) == pytest.approx([0.08, 0.01], abs=0.004)


def test_a_swap_keeps_the_size_and_favours_likely_genes():
    before, chance = np.tile([True, False], (500, 50)), np.repeat([0.1, 0.9], 50)
    after = mutate(before, "swap", 0.05, chance, np.random.default_rng(0))
    assert (after.sum(axis=1) == 50).all()
    assert (after != before).mean() == pytest.approx(0.1, abs=0.01)
    assert after[:, 50:].mean() - after[:, :50].mean() == pytest.approx(0.16, abs=0.02)
