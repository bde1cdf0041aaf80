"""The damping study's scores. Errors are relative and in percent."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from vibscan.learning.descent import Trained

KEYS = ["excitation", "method"]


def with_errors(estimates: pd.DataFrame) -> pd.DataFrame:
    """With `frequency_error` and `damping_error`, which are empty for missed and false modes."""
    return estimates.assign(
        frequency_error=100 * (estimates.frequency_hz / estimates.true_frequency_hz - 1),
        damping_error=100 * (estimates.damping_ratio / estimates.true_damping_ratio - 1),
    )


def score_table(estimates: pd.DataFrame) -> pd.DataFrame:
    """For each excitation and method, a row for `all` modes and one for each."""
    rows = []
    for keys, every in with_errors(estimates).groupby(KEYS, sort=False):
        heading = dict(zip(KEYS, keys, strict=True))
        true = every.dropna(subset="mode")
        rows.append(heading | {"mode": "all", **_scores(true), "false": len(every) - len(true)})
        rows += [heading | {"mode": f"{n:g}", **_scores(x)} for n, x in true.groupby("mode")]
    return pd.DataFrame(rows)


def loss_table(heads: Mapping[tuple[str, str], Trained]) -> pd.DataFrame:
    """Both losses by epoch, for the networks `heads[excitation, head]`."""
    return pd.concat(
        pd.DataFrame(
            {
                "excitation": excitation,
                "head": head,
                "epoch": np.arange(len(trained.training_loss)) + 1,
                "training_loss": trained.training_loss,
                "validation_loss": trained.validation_loss,
            }
        )
        for (excitation, head), trained in heads.items()
    )


def summary(scores: pd.DataFrame) -> str:
    """The rows of `score_table` for all modes, as text."""
    shown = [*KEYS, "found", "false", "damping_rms", "damping_bias", "frequency_rms", "covered"]
    table = scores.loc[scores["mode"] == "all", shown].astype({"false": int})
    text = table.to_string(index=False, float_format="%.1f", na_rep="-")
    return f"Test records, in percent; false modes as a count\n\n{text}\n"


def _scores(true: pd.DataFrame) -> dict[str, float]:
    bounded = true.dropna(subset="damping_low")
    covered = bounded.true_damping_ratio.between(bounded.damping_low, bounded.damping_high)
    return {
        "modes": len(true),
        "found": 100 * true.damping_error.notna().mean(),
        "damping_rms": np.sqrt((true.damping_error**2).mean()),
        "damping_bias": true.damping_error.mean(),
        "frequency_rms": np.sqrt((true.frequency_error**2).mean()),
        "covered": 100 * covered.mean(),
    }
