"""The paper's Tables 4 to 8, laid out from a study's own scores, in percent."""

from collections.abc import Mapping, Sequence

import pandas as pd

from vibscan.reporting.tables import noise_label, widened


def by_noise(scores: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Table 4: the macro-F1 with a row for each value of the `keys` and a column for each noise."""
    noise = scores["snr_db"].map(noise_label)
    return widened(scores.assign(noise=noise), "macro_f1", keys, "noise")


def by_class(class_scores: pd.DataFrame, scores: pd.DataFrame, attribute: str) -> pd.DataFrame:
    """Tables 5 to 7: the F1 of each class of one attribute, and the macro-F1 of Table 4."""
    keys = ["condition", "method", "noise"]
    classes, macro = (
        table[table["attribute"] == attribute].assign(noise=lambda t: t["snr_db"].map(noise_label))
        for table in (class_scores, scores)
    )
    wide = classes.pivot_table("f1", keys, "class", sort=False).sort_index(axis=1)
    joined = wide.add_prefix(f"{attribute}_").join(macro.set_index(keys)["macro_f1"])
    return joined.reset_index().sort_values("condition", kind="stable", key=_in_order)


def transfer(scores: pd.DataFrame, fills: Mapping[str, Sequence[float]]) -> pd.DataFrame:
    """Table 8: the level's macro-F1 at all fills, for methods trained on the given `fills`."""
    level = scores[scores["attribute"] == "level"]
    rows = [
        level[level["method"] == name].assign(trained_fills=" ".join(f"{x:g}" for x in trained))
        for name, trained in fills.items()
    ]
    table = by_noise(pd.concat(rows), ["condition", "method", "trained_fills"])
    return table.sort_values("condition", kind="stable", key=_in_order)


def macro_f1(scores: pd.DataFrame) -> pd.DataFrame:
    """Table 4, with the methods side by side under each condition and attribute."""
    keys = ["condition", "attribute", "method"]
    return by_noise(scores, keys).sort_values(keys, key=_in_order)


def _in_order(column: pd.Series) -> pd.Series:
    """Sorts values by their first appearance."""
    return pd.Series(pd.factorize(column)[0], column.index)
