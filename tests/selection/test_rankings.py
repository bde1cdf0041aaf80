import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vibscan.selection.rankings import RankingSettings, rank_by_agreement, rank_lines, top_lines
from vibscan.values.errors import InputError
from vibscan.values.settings import validate

SETTINGS = RankingSettings(forest_trees=20)


@pytest.mark.parametrize("method", SETTINGS.methods)
def test_each_method_finds_the_lines_that_hold_the_label(method):
    labels = np.arange(400) % 4 + 1
    features = np.random.default_rng(0).normal(size=(400, 20, 3)).astype(np.float32)
    features[:, 4] += 4 * (labels % 2)[:, None]
    features[:, 13, 1:] += 4 * (labels > 2)[:, None]
    importance = rank_lines(method, features, labels, SETTINGS, 0)
    assert top_lines(importance, 2).tolist() == [4, 13]
    assert importance.sum() == pytest.approx(1)
    np.testing.assert_array_equal(importance, rank_lines(method, features, labels, SETTINGS, 0))


@pytest.mark.parametrize("method", SETTINGS.methods)
def test_constant_features_rank_evenly(method):
    importance = rank_lines(method, np.ones((8, 4, 5), np.float32), np.arange(8) % 2, SETTINGS, 0)
    np.testing.assert_allclose(importance, 0.25)


def test_agreement_is_the_inverse_mean_squared_discrepancy():
    fine = np.zeros((5, 2, 2), np.float32)
    apart, partly_equal = fine + np.array([[1, -1], [2, 2]]), fine + np.array([[1], [0]])
    np.testing.assert_allclose(rank_by_agreement(fine, apart), [0.8, 0.2])
    np.testing.assert_allclose(rank_by_agreement(fine, partly_equal), [0, 1], atol=1e-9)


@pytest.mark.parametrize("count", [20, 100, 275])
def test_tied_lines_spread_over_the_band(count):
    gaps = np.diff(top_lines(np.zeros(1000), count), prepend=0, append=1000)
    assert gaps.max() <= 2.5 * 1000 / count


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 3), min_size=2, max_size=40), st.data())
def test_top_lines_are_the_best_and_nested(values, data):
    importance, count = np.array(values, float), data.draw(st.integers(1, len(values) - 1))
    lines = top_lines(importance, count)
    assert len(set(lines)) == count
    assert importance[lines].min() >= np.delete(importance, lines).max()
    assert set(lines) < set(top_lines(importance, count + 1))


@pytest.mark.parametrize(
    "entry", [{"methods": []}, {"methods": ["std", "std"]}, {"fractions": [20]}, {"folds": 1}]
)
def test_bad_settings_are_named(entry):
    with pytest.raises(InputError, match=next(iter(entry))):
        validate(RankingSettings, entry, "study.yaml")
