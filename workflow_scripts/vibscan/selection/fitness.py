"""The fitness of a set of lines: the accuracy of the paper's decision tree (§3.2)."""

from collections.abc import Callable
from functools import cache

import numpy as np

MAX_DEPTH = 16
LEAST_LEAF = 0.005


def tree_fitness(
    train_features: np.ndarray,
    train_labels: np.ndarray,
    test_features: np.ndarray,
    test_labels: np.ndarray,
    state: int,
) -> Callable[[np.ndarray], float]:
    """A function from a mask over the lines to the tree's accuracy in percent on the test records.

    Features are [record, line, channel]. The tree draws from the seed `state` at every fit.
    """
    from sklearn.tree import DecisionTreeClassifier

    train, test = (
        np.ascontiguousarray(features.transpose(1, 2, 0), np.float32)
        for features in (train_features, test_features)
    )

    @cache
    def score(key: bytes) -> float:
        kept = np.frombuffer(key, bool)
        tree = DecisionTreeClassifier(
            max_features=1,
            max_depth=MAX_DEPTH,
            min_samples_leaf=LEAST_LEAF,
            min_samples_split=LEAST_LEAF,
            random_state=state,
        )
        tree.fit(train[kept].reshape(-1, len(train_labels)).T, train_labels, check_input=False)
        predicted = tree.predict(test[kept].reshape(-1, len(test_labels)).T, check_input=False)
        return float(100 * np.mean(predicted == test_labels))

    return lambda kept: score(kept.astype(bool).tobytes())
