"""The stores of answers, and the tables that are made of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vibscan.datasets.store import read_store, write_store
from vibscan.reporting.frame_study_tables import scenario_cases, score_rows
from vibscan.structures.frame import Frame


@dataclass(frozen=True, eq=False)
class Answers:
    """One method's losses[case, group] for the first test cases under one condition."""

    losses: np.ndarray
    frame: str
    method: str
    condition: str
    noise: float
    seconds: float  # of CPU, for all cases
    trained: dict[str, Any]  # its `cpu_seconds`, and a network's `errors`


def write_answers(
    path: str | Path, losses: np.ndarray, seconds: float, keys: Any, trained: dict[str, Any]
) -> None:
    """`keys` gives the frame, method, condition and noise."""
    attributes = dict(keys.items()) | {"noise": float(keys["noise"]), "seconds": seconds}
    write_store(path, "frame answers", {"losses": losses}, attributes | {"trained": trained})


def read_answers(path: str | Path) -> Answers:
    arrays, attributes = read_store(path, "frame answers")
    return Answers(arrays["losses"], **attributes)


def score_table(
    answers: Sequence[Answers],
    frames: Mapping[str, Frame],
    truths: Mapping[str, np.ndarray],
    counted_from: float,
    cases: int | None = None,
) -> pd.DataFrame:
    keys, tables = ["frame", "condition", "noise", "method"], []
    for each in answers:
        members = len(frames[each.frame].members)
        rows = score_rows(truths[each.frame][:cases], each.losses[:cases], members, counted_from)
        tables.append(rows.assign(**{key: getattr(each, key) for key in keys}))
    return pd.concat(tables).set_index(keys).reset_index()


def scenario_table(
    answers: Sequence[Answers],
    frames: Mapping[str, Frame],
    truths: Mapping[str, np.ndarray],
    counted_from: float,
) -> pd.DataFrame:
    """Each element's loss in five test cases, with a column for the truth and for each method."""
    tables = []
    for name, noise in dict.fromkeys((each.frame, each.noise) for each in answers):
        own = {x.method: x.losses for x in answers if (x.frame, x.noise) == (name, noise)}
        for number, case in enumerate(scenario_cases(truths[name], counted_from), 1):
            keys = {"frame": name, "noise": noise, "scenario": number}
            losses = {key: x[case] for key, x in ({"truth": truths[name]} | own).items()}
            tables.append(pd.DataFrame(keys | {"element": frames[name].groups} | losses))
    return pd.concat(tables)


def cost_table(answers: Sequence[Answers]) -> pd.DataFrame:
    """CPU times. The default's one network serves all levels of noise."""
    rows = []
    for each in answers:
        row = {"frame": each.frame, "noise": each.noise, "method": each.method}
        row["training_seconds"] = each.trained["cpu_seconds"]
        row["answer_ms"] = 1e3 * each.seconds / len(each.losses)
        if errors := each.trained.get("errors"):
            row |= {"epochs": len(errors), "best_epoch": 1 + np.argmin(errors, axis=0)[1]}
        rows.append(row)
    return pd.DataFrame(rows)


def loss_table(answers: Sequence[Answers]) -> pd.DataFrame:
    """Each network's errors by epoch. The default's has no one level of noise."""
    rows = [
        (each.frame, np.nan if each.method == "default" else each.noise, each.method, epoch, *mse)
        for each in answers
        for epoch, mse in enumerate(each.trained.get("errors", ()), 1)
    ]
    columns = ["frame", "noise", "method", "epoch", "training_mse", "validation_mse"]
    return pd.DataFrame(rows, columns=columns).drop_duplicates()
