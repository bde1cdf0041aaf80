"""The fitness of a set of lines: the accuracy of the paper's decision tree (§3.2)."""

from collections.abc import Callable
from functools import cache
from math import ceil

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
    # DecisionTreeClassifier spends longer checking its input than growing so small a tree, so its
    # parts are put together here. A test holds them to its results.
    from sklearn.tree._criterion import Gini
    from sklearn.tree._splitter import BestSplitter
    from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

    records, _, channels = train_features.shape
    train = np.ascontiguousarray(train_features.transpose(1, 2, 0), np.float32)
    test = np.asfortranarray(test_features.reshape(len(test_features), -1), np.float32)
    classes, numbered = np.unique(train_labels, return_inverse=True)
    targets, class_count = numbered[:, None].astype(float), np.array([len(classes)], np.intp)
    leaf = ceil(LEAST_LEAF * records)
    workspace = np.empty_like(train)
    random = np.random.RandomState()

    @cache
    def score(key: bytes) -> float:
        lines = np.flatnonzero(np.frombuffer(key, bool))
        # Any other mode copies through a buffer.
        kept = train.take(lines, axis=0, out=workspace[: len(lines)], mode="clip")
        random.seed(state)
        tree = Tree(len(lines) * channels, class_count, 1)
        splitter = BestSplitter(Gini(1, class_count), 1, leaf, 0.0, random, None)
        builder = DepthFirstTreeBuilder(splitter, 2 * leaf, leaf, 0.0, MAX_DEPTH, 0.0)
        builder.build(tree, kept.reshape(-1, records).T, targets)

        # Pointing the splits at the pool's columns saves copying the test records' lines.
        splits = tree.feature >= 0
        line, channel = np.divmod(tree.feature[splits], channels)
        tree.feature[splits] = lines[line] * channels + channel
        predicted = classes[tree.value[:, 0].argmax(axis=1)][tree.apply(test)]
        return float(100 * np.mean(predicted == test_labels))

    return lambda kept: score(kept.astype(bool).tobytes())
