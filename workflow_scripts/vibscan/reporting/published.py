"""The paper's values beside ours. This is the only reader of published.yaml."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from vibscan.reporting.cost import CostParameters, results
from vibscan.reporting.tables import noise_label

# The source in the paper, and then what leads to one of its values.
Key = tuple[Any, ...]
Values = Mapping[Key, float]

CONDITION = "disturbed"  # the paper's test, §4.4
CLASS_TABLES = {"level": "Table 5", "sector": "Table 6", "severity": "Table 7"}
TIMED = ("Table 3", "§4.9", "Figure 11", "Figure 14")


def published_values() -> dict[Key, float]:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    return dict(_leaves(yaml.safe_load(text), ()))


def equations_on_table_3(published: Values) -> dict[str, float]:
    given: dict[str, Any] = {key[1]: x for key, x in published.items() if key[0] == "Table 3"}
    return results(CostParameters(**given))


def our_scores(
    tables: Mapping[str, pd.DataFrame], fitness: np.ndarray
) -> dict[Key, tuple[float, float]]:
    """Our value and spread under each key that needs no timing. `fitness` is [generation].

    The spread is the standard deviation over the noise's draws or the folds, or else NaN.
    """
    ours: dict[Key, tuple[float, float]] = {}
    for fill, *modes in tables["frequencies"].itertuples(index=False):
        ours |= {("Table 2", f"fill {fill:g}", n): (x, np.nan) for n, x in enumerate(modes, 1)}
    for row in _tested(tables["scores"]):
        score = row["macro_f1"], row["std"]
        ours["Table 4", row["attribute"], row["method"], row["noise"]] = score
        if row["attribute"] == "level":
            ours |= {(at, row["method"], row["noise"]): score for at in ("Table 8", "§4.11")}
    for row in _tested(tables["classes"]):
        key = CLASS_TABLES[row["attribute"]], row["method"], row["noise"], row["class"]
        ours[key] = row["f1"], np.nan
    for row in _tested(tables["single_patch"].query("attribute == 'level'")):
        ours["§4.10", row["method"], row["noise"]] = row["accuracy"], row["std"]
    for noise, column in {"clean": "macro_f1", "20dB": "macro_f1_20db"}.items():
        for (name, share), folds in tables["rankings"].groupby(["ranking", "fraction"])[column]:
            ours["§4.6", f"{name} with {100 * share:g} % of the lines", noise] = (
                folds.mean(),
                folds.std(),
            )
        both = [ours.get(("Table 4", "level", name, noise)) for name in ("method3", "coarser_mesh")]
        if both[0] and both[1]:
            drop = both[0][0] - both[1][0], np.hypot(both[0][1], both[1][1])
            ours["§4.3", "drop with the coarser mesh", noise] = drop
    if len(fitness):
        ours["§4.7", "fitness", "first generation"] = fitness[0], np.nan
        ours["§4.7", "fitness", "last generation"] = fitness[-1], np.nan
    size = tables["storage"].set_index("method")["training_mb"]
    ours["Figure 14", "storage"] = _undercut(size), np.nan
    return ours


def our_costs(tables: Mapping[str, pd.DataFrame], solver: str) -> dict[Key, float]:
    """Our value under each key that rests on measured times."""
    ours = {
        (source, symbol): value
        for symbol, value in tables["parameters"].set_index("symbol")[solver].items()
        for source in ("Table 3", "§4.9")
    }
    solvers, costs = (
        each[each["solver"] == solver] for each in (tables["solvers"], tables["costs"])
    )
    ours |= {("Figure 11", row.mesh): row.record_seconds for row in solvers.itertuples()}
    ours["Figure 14", "time"] = _undercut(costs.set_index("method")["modelled_seconds"])
    return ours


def score_comparison(published: Values, ours: Mapping[Key, tuple[float, float]]) -> pd.DataFrame:
    """A row for each published value that needs no timing. Ours is empty if the study lacks it."""
    rows = [
        (*_heading(key), value, *ours.get(key, (np.nan, np.nan)))
        for key, value in published.items()
        if key[0] not in TIMED or key in ours
    ]
    return pd.DataFrame(rows, columns=["source", "quantity", "published", "ours", "spread"])


def cost_comparison(published: Values, ours: Mapping[str, Values]) -> pd.DataFrame:
    """The published costs, what the equations give on the paper's Table 3, and each solver's."""
    derived = equations_on_table_3(published)
    rows = [
        (*_heading(key), value, derived.get(key[1]), *(each.get(key) for each in ours.values()))
        for key, value in published.items()
        if key[0] in TIMED and key[1] != "storage"
    ]
    return pd.DataFrame(rows, columns=["source", "quantity", "published", "on_table_3", *ours])


def _leaves(node: Any, key: Key) -> Iterator[tuple[Key, float]]:
    if isinstance(node, dict | list):
        for name, child in node.items() if isinstance(node, dict) else enumerate(node, 1):
            yield from _leaves(child, (*key, name))
    else:
        yield key, node


def _heading(key: Key) -> tuple[str, str]:
    counted = "mode" if key[0] == "Table 2" else "class"
    return key[0], ", ".join(f"{counted} {x}" if isinstance(x, int) else x for x in key[1:])


def _tested(table: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of the paper's test. Without noise there is one draw, and so no spread."""
    rows = table[table["condition"] == CONDITION]
    rows = rows.assign(noise=rows["snr_db"].map(noise_label))
    if "std" in rows:
        rows["std"] = rows["std"].where(rows["snr_db"].notna())
    return rows.to_dict("records")


def _undercut(amounts: pd.Series) -> float:
    return 100 * (1 - amounts.get("method3", np.nan) / amounts.get("method2", np.nan))
