"""Scores of a classifier, in percent, from `counts[true class, predicted class]`."""

import numpy as np
import pandas as pd


def confusion(truth: np.ndarray, predicted: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Counts [true, predicted] of the records, in the order of `classes`."""
    rows, columns = (np.equal.outer(labels, classes) for labels in (truth, predicted))
    if not (rows.any(axis=1) & columns.any(axis=1)).all():
        strays = np.setdiff1d(np.union1d(truth, predicted), classes)
        raise ValueError(f"the labels {strays} are not among the classes {classes}")
    size = len(classes)
    cells = rows.argmax(axis=1) * size + columns.argmax(axis=1)
    return np.bincount(cells, minlength=size * size).reshape(size, size)


def accuracy(counts: np.ndarray) -> float:
    """The share of the records that are labelled rightly."""
    return float(100 * counts.trace() / counts.sum())


def balanced_accuracy(counts: np.ndarray) -> float:
    """The mean recall of the classes that have records."""
    support = counts.sum(axis=1)
    return float(_hit_rate(counts, support)[support > 0].mean())


def macro_f1(counts: np.ndarray) -> float:
    """The mean F1 of the classes that have records or are predicted."""
    totals = _mean_totals(counts)
    return float(_hit_rate(counts, totals)[totals > 0].mean())


def class_scores(counts: np.ndarray) -> pd.DataFrame:
    """Precision, recall, f1 and support, a row for each class. An undefined score is zero."""
    return pd.DataFrame(
        {
            "precision": _hit_rate(counts, counts.sum(axis=0)),
            "recall": _hit_rate(counts, counts.sum(axis=1)),
            "f1": _hit_rate(counts, _mean_totals(counts)),
            "support": counts.sum(axis=1),
        }
    )


def _mean_totals(counts: np.ndarray) -> np.ndarray:
    return (counts.sum(axis=0) + counts.sum(axis=1)) / 2


def _hit_rate(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    return 100 * counts.diagonal() / np.where(totals > 0, totals, 1)
