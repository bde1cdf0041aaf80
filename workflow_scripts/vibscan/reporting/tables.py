"""Tables of scores, in percent. An empty `snr_db` means no noise."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from vibscan.learning.metrics import class_scores
from vibscan.reporting.evaluation import Confusions, Evaluation

KEYS = ["method", "attribute", "condition", "snr_db"]
ABOVE_CHANCE = 10  # the points of macro-F1 by which a score must beat guessing to say anything


def score_table(
    evaluations: Sequence[Evaluation], metric: Callable[[np.ndarray], float]
) -> pd.DataFrame:
    """The mean of a metric over the noise's repeats, in a column of its name, and its `std`."""
    rows = []
    for keys, confusions in _entries(evaluations):
        scores = [metric(counts) for counts in confusions.counts]
        rows.append((*keys, np.mean(scores), np.std(scores, ddof=1) if len(scores) > 1 else 0.0))
    return pd.DataFrame(rows, columns=[*KEYS, metric.__name__, "std"])


def class_table(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """Each class's precision, recall and F1 over all repeats together, and its test records."""
    tables = []
    for keys, confusions in _entries(evaluations):
        heading = pd.DataFrame(dict(zip(KEYS, keys, strict=True)) | {"class": confusions.classes})
        scores = class_scores(confusions.counts.sum(axis=0))
        scores["support"] //= len(confusions.counts)
        tables.append(heading.join(scores))
    return pd.concat(tables, ignore_index=True)


def confusion_tables(evaluations: Sequence[Evaluation]) -> dict[Path, pd.DataFrame]:
    """Records by true class (rows) and predicted class, as means over the repeats, by file."""
    tables = {}
    for (method, attribute, condition, snr_db), confusions in _entries(evaluations):
        table = pd.DataFrame(confusions.counts.mean(axis=0), columns=confusions.classes)
        table.insert(0, f"true_{attribute}", confusions.classes)
        noise = f"{snr_db}dB" if snr_db else "clean"
        tables[Path(method, condition, f"{attribute}_{noise}.csv")] = table
    return tables


def summary(macro_f1: pd.DataFrame) -> str:
    """The macro-F1 of `score_table` as text, with a column for each noise level."""
    noise = [f"{snr_db} dB" if snr_db else "no noise" for snr_db in macro_f1["snr_db"]]
    keys = ["method", "condition", "attribute"]
    wide = widened(macro_f1.assign(noise=noise), "macro_f1", keys, "noise")
    text = wide.to_string(index=False, float_format="%.1f", na_rep="")
    return f"Macro-F1 on set 3, in percent\n\n{text}\n"


def widened(table: pd.DataFrame, values: str, keys: list[str], by: str) -> pd.DataFrame:
    """The `values` in a row for each of the `keys`, and a column for each entry of `by`."""
    return table.pivot_table(values, keys, by, sort=False).rename_axis(columns=None).reset_index()


def noise_label(snr_db: float) -> str:
    """`clean` for the missing value that stands for no noise, or else as in `20dB`."""
    return "clean" if pd.isna(snr_db) else f"{snr_db:g}dB"


def read_table(path: str | Path) -> pd.DataFrame:
    """A table that `write_table` wrote. A name stays text, even if it is `1` or `NA`."""
    names = dict.fromkeys(["method", "condition", "frame", "element"], str)
    return pd.read_csv(path, dtype=names, keep_default_na=False, na_values=[""])


def write_table(path: str | Path, table: pd.DataFrame) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, index=False, float_format="%.6g")


def _entries(evaluations: Sequence[Evaluation]) -> Iterator[tuple[tuple[str, ...], Confusions]]:
    for evaluation in evaluations:
        for each in evaluation.confusions:
            snr_db = "" if each.snr_db is None else f"{each.snr_db:g}"
            yield (evaluation.method, each.attribute, evaluation.condition, snr_db), each
