import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from vibscan.selection.fitness import tree_fitness


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 2**31 - 1), st.integers(5, 2000), st.integers(1, 4))
def test_fitness_is_the_score_of_scikit_learns_tree(seed, records, channels):
    random = np.random.default_rng(seed)
    labels = random.choice([2, 3, 5, 9], records + 300)
    features = random.normal(labels[:, None, None], 3, (len(labels), 12, channels))
    features[:, 3] = 0
    train, test = slice(records), slice(records, None)
    fitness = tree_fitness(features[train], labels[train], features[test], labels[test], seed)
    tree = DecisionTreeClassifier(
        max_features=1,
        max_depth=16,
        min_samples_leaf=0.005,
        min_samples_split=0.005,
        random_state=seed,
    )
    for count in (12, 6, 9):
        kept = random.permutation(12) < count
        columns = features[:, kept].reshape(len(labels), -1)
        score = tree.fit(columns[train], labels[train]).score(columns[test], labels[test])
        assert fitness(kept) == pytest.approx(100 * score)
