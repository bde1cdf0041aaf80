"""The outcome of a test, from which every score derives, and its store."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vibscan.datasets.store import read_store, write_store

ROBUST = "robust"  # the name, in the tables, of the method that fits the physics


@dataclass(frozen=True, eq=False)
class Confusions:
    """One attribute's confusion matrices at one noise level; None stands for no noise."""

    attribute: str
    snr_db: float | None
    classes: np.ndarray
    counts: np.ndarray  # [repeat, true class, predicted class]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One method's results under one test condition."""

    method: str
    condition: str
    confusions: Sequence[Confusions]


def write_evaluation(path: str | Path, evaluation: Evaluation) -> None:
    entries = [
        {"attribute": each.attribute, "snr_db": each.snr_db, "classes": each.classes.tolist()}
        for each in evaluation.confusions
    ]
    write_store(
        path,
        "evaluation",
        {f"counts_{index}": each.counts for index, each in enumerate(evaluation.confusions)},
        {"method": evaluation.method, "condition": evaluation.condition, "entries": entries},
    )


def read_evaluation(path: str | Path) -> Evaluation:
    arrays, attributes = read_store(path, "evaluation")
    confusions = [
        Confusions(x["attribute"], x["snr_db"], np.array(x["classes"]), arrays[f"counts_{index}"])
        for index, x in enumerate(attributes["entries"])
    ]
    return Evaluation(attributes["method"], attributes["condition"], confusions)
