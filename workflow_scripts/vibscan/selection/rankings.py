"""Rankings of the frequency lines (the paper's §4.6): each an importance[line] that sums to 1."""

import re
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field, field_validator

from vibscan.values.seeds import generator
from vibscan.values.settings import Settings

METHODS = ("std", "forest", "cart", "xgboost")
OWN = re.compile(r"\w+(\.\w+)*:\w+")  # module:callable
CART_SHARE = 0.275  # of the lines: the paper's best for CART
GOLDEN_RATIO = (1 + 5**0.5) / 2


def _ranking(name: str) -> str:
    if name.lower() in METHODS:
        return name.lower()
    if not OWN.fullmatch(name):
        raise ValueError(f"use {', '.join(METHODS)}, or your own as module:callable")
    return name


class RankingSettings(Settings):
    """The rankings by sensitivity to damage, and how they are judged."""

    methods: tuple[Annotated[str, AfterValidator(_ranking)], ...] = Field(
        METHODS, min_length=1, description="The rankings to compare; `module:callable` is your own."
    )
    fractions: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field(
        (0.2, 0.225, 0.25, 0.275, 0.3),
        min_length=1,
        description="Shares of the lines at which each ranking is judged.",
    )
    folds: int = Field(10, ge=2, description="Folds of the cross-validation.")
    forest_trees: int = Field(100, ge=1, description="Trees of the random forest.")
    boosting_rounds: int = Field(30, ge=1, description="Rounds of XGBoost.")

    @field_validator("methods", "fractions")
    @classmethod
    def _refuse_repeats(cls, given: tuple) -> tuple:
        if len(set(given)) < len(given):
            raise ValueError("give each entry once")
        return given


def rank_lines(
    method: str, features: np.ndarray, labels: np.ndarray, settings: RankingSettings, seed: int
) -> np.ndarray:
    """How well each line of `features[record, line, channel]` tells `labels[record]` apart."""
    columns = features.reshape(len(features), -1)
    state = int(generator(seed, "ranking", method).integers(2**31))
    if method == "std":
        importance = columns.std(axis=0, dtype=np.float64)
    else:
        targets = np.unique(labels, return_inverse=True)[1]
        importance = _LEARNERS[method](columns, targets, settings, state)
    return normalise(importance.reshape(features.shape[1:]).sum(axis=1, dtype=np.float64))


def cart_lines(features: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """The lines that the paper's Method 1 keeps."""
    importance = rank_lines("cart", features, labels, RankingSettings(), seed)
    return top_lines(importance, max(1, round(CART_SHARE * len(importance))))


def rank_by_agreement(fine: np.ndarray, coarse: np.ndarray) -> np.ndarray:
    """The inverse mean squared discrepancy of two meshes' features [record, line, channel]."""
    discrepancy = np.square(fine - coarse).mean(axis=(0, 2), dtype=np.float64)
    return normalise(1 / np.maximum(discrepancy, float(np.finfo(np.float32).eps) ** 2))


def top_lines(importance: np.ndarray, count: int) -> np.ndarray:
    """The `count` most important lines, in the band's order.

    Ties are taken in the order of the golden-ratio sequence, which spreads any number of them
    evenly over the band.
    """
    spread = np.arange(1, len(importance) + 1) * GOLDEN_RATIO % 1
    return np.sort(np.lexsort((spread, -importance))[:count])


def normalise(importance: np.ndarray) -> np.ndarray:
    """The importance with a sum of 1."""
    total = importance.sum()
    return importance / total if total > 0 else np.full(len(importance), 1 / len(importance))


def _forest(
    columns: np.ndarray, targets: np.ndarray, settings: RankingSettings, state: int
) -> np.ndarray:
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(settings.forest_trees, random_state=state)
    return forest.fit(np.asfortranarray(columns), targets).feature_importances_


def _cart(
    columns: np.ndarray, targets: np.ndarray, settings: RankingSettings, state: int
) -> np.ndarray:
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(random_state=state)
    return tree.fit(np.asfortranarray(columns), targets).feature_importances_


def _xgboost(
    columns: np.ndarray, targets: np.ndarray, settings: RankingSettings, state: int
) -> np.ndarray:
    from xgboost import XGBClassifier

    boosting = XGBClassifier(
        n_estimators=settings.boosting_rounds,
        max_depth=4,
        max_bin=16,
        colsample_bytree=0.1,
        importance_type="total_gain",
        n_jobs=1,
        random_state=state,
    )
    return boosting.fit(columns, targets).feature_importances_


_LEARNERS = {"forest": _forest, "cart": _cart, "xgboost": _xgboost}
