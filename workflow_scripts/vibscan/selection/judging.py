"""Which ranking, and how many of its lines: judged by cross-validated networks (§4.6)."""

import numpy as np
import pandas as pd

from vibscan.learning.classifier import predict, train_classifier
from vibscan.learning.metrics import confusion, macro_f1
from vibscan.learning.training import NetworkSettings
from vibscan.selection.rankings import top_lines
from vibscan.values.seeds import generator

# One in this many of the training folds' groups decides when to stop.
STOPPING_PARTS = 5


def judge_ranking(
    method: str,
    features: np.ndarray,
    labels: np.ndarray,
    groups: np.ndarray,
    fraction: float,
    folds: int,
    network: NetworkSettings,
    seed: int,
    *,
    importance: np.ndarray,
    noisy: np.ndarray,
) -> pd.DataFrame:
    """Macro-F1 in percent on each fold, with a `fraction` of the top lines of `importance[line]`.

    The columns are method, fraction, lines (their number), fold, macro_f1 and, for the same
    records' `noisy` features, macro_f1_20db. Records with equal `groups[record]` stay together.
    Every method meets the same folds and the same seeds.
    """
    fold_of = deal_groups(labels, groups, folds, generator(seed, "folds"))
    lines = top_lines(importance, max(1, round(fraction * len(importance))))
    selected, classes, rows = features.take(lines, axis=1), np.unique(labels), []
    for fold in range(folds):
        scored, random = fold_of == fold, generator(seed, "fold", fold)
        stopping = deal_groups(labels[~scored], groups[~scored], STOPPING_PARTS, random) == 0
        state = int(random.integers(2**31))
        classifier = train_classifier(
            selected[~scored], labels[~scored], stopping, network, state, by_channel=False
        )
        scores = [
            macro_f1(confusion(labels[scored], predict(classifier, each), classes))
            for each in (selected[scored], noisy[scored][:, lines])
        ]
        rows.append((method, fraction, len(lines), fold, *scores))
    columns = ["method", "fraction", "lines", "fold", "macro_f1", "macro_f1_20db"]
    return pd.DataFrame(rows, columns=columns)


def best_ranking(table: pd.DataFrame) -> tuple[str, int]:
    """The method and number of lines with the best mean score; on a tie, the fewest lines."""
    lines, method = table.groupby(["lines", "method"])["macro_f1"].mean().idxmax()
    return str(method), int(lines)


def deal_groups(
    labels: np.ndarray, groups: np.ndarray, parts: int, random: np.random.Generator
) -> np.ndarray:
    """The part of each record: whole groups, shuffled and dealt out in turn, class by class."""
    _, first, members = np.unique(groups, return_index=True, return_inverse=True)
    order = np.lexsort((random.random(len(first)), labels[first]))
    return (np.argsort(order) % parts)[members]
