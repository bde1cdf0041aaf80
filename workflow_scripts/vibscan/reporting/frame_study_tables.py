"""The frame study's scores."""

import numpy as np
import pandas as pd

from vibscan.reporting.tables import widened

NAMES = {
    "dfnn": "DFNN",
    "dcnn": "DCNN",
    "xgboost": "XGBoost",
    "catboost": "CatBoost",
    "fit": "Fit alone",
    "default": "Default",
}
SCENARIOS = (1, 2, 2, 3, 4)  # damaged elements, as in the paper's five for the building


def scores(truth: np.ndarray, answers: np.ndarray, counted_from: float) -> dict[str, float]:
    """Of losses[case, element]. An element is damaged, or named, from `counted_from` on.

    `exact`, `false_alarms` and `missed` are percentages of the cases. `loss_error` is the mean
    absolute error over the damaged elements, and `mse` is Eq. 8 over all.
    """
    damaged, named, errors = truth >= counted_from, answers >= counted_from, answers - truth
    return {
        "cases": len(truth),
        "exact": 100 * (damaged == named).all(axis=1).mean(),
        "false_alarms": 100 * (named & ~damaged).any(axis=1).mean(),
        "missed": 100 * (damaged & ~named).any(axis=1).mean(),
        "loss_error": np.abs(errors[damaged]).mean() if damaged.any() else np.nan,
        "mse": np.square(errors, dtype=float).mean(),
    }


def score_rows(
    truth: np.ndarray, answers: np.ndarray, members: int, counted_from: float
) -> pd.DataFrame:
    """Over all elements and, if the frame has other ones as well, over its members."""
    scopes = {"all": None} | ({"members": members} if 0 < members < truth.shape[1] else {})
    return pd.DataFrame(
        {"elements": scope} | scores(truth[:, :end], answers[:, :end], counted_from)
        for scope, end in scopes.items()
    )


def scenario_cases(truth: np.ndarray, counted_from: float) -> list[int]:
    """The first test cases with each scenario's number of losses, all of which count."""
    counts = np.count_nonzero(truth, axis=1)
    clear = counts == (truth >= counted_from).sum(axis=1)
    cases: list[int] = []
    for count in SCENARIOS:
        cases += np.setdiff1d(np.flatnonzero(clear & (counts == count)), cases)[:1].tolist()
    return cases or [0]


def summary(table: pd.DataFrame) -> str:
    """The exact sets of the table of scores as text, with a column for each level of noise."""
    table = table.assign(noise=[f"{100 * x:g} % noise" for x in table.noise])
    wide = widened(table, "exact", ["frame", "elements", "method"], "noise")
    text = wide.sort_values(["frame", "elements"]).to_string(index=False, float_format="%.1f")
    return f"Test cases with the exact set of damaged elements, in percent\n\n{text}\n"
