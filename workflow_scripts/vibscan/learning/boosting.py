"""Gradient-boosted trees for regression, with one ensemble for each output."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import Field

from vibscan.learning.regression import Examples
from vibscan.values.settings import Settings

PATIENCE = 10


class Boosting(Settings):
    rounds: int = Field(1000, ge=1, description="Trees for each element, unless it stops before.")
    depth: int = Field(6, ge=1, le=12, description="Of a tree.")
    learning_rate: float = Field(0.2, gt=0, le=1, description="Each tree's share.")
    bins: int = Field(64, ge=2, le=255, description="Into which an input's range is cut.")
    inputs: float = Field(1, gt=0, le=1, description="The share of inputs tried at each level.")


def xgboost(
    training: Examples, validation: Examples, settings: Boosting, state: int
) -> Callable[[np.ndarray], np.ndarray]:
    """The function from inputs to outputs. The validation records only decide when to stop."""
    from xgboost import DMatrix, QuantileDMatrix, train

    learn = QuantileDMatrix(training[0], max_bin=settings.bins, nthread=1)
    hold = DMatrix(validation[0], nthread=1)
    options = {
        "max_depth": settings.depth,
        "eta": settings.learning_rate,
        "max_bin": settings.bins,
        "colsample_bylevel": settings.inputs,
        "seed": state,
        "nthread": 1,
    }
    stopping: dict[str, Any] = {"early_stopping_rounds": PATIENCE, "verbose_eval": False}
    models = []
    for learnt, held in zip(training[1].T, validation[1].T, strict=True):
        learn.set_label(learnt)
        hold.set_label(held)
        model = train(options, learn, settings.rounds, evals=[(hold, "held")], **stopping)
        models.append(model[: model.best_iteration + 1])
    return lambda inputs: np.column_stack([model.inplace_predict(inputs) for model in models])


def catboost(
    training: Examples, validation: Examples, settings: Boosting, state: int
) -> Callable[[np.ndarray], np.ndarray]:
    """As `xgboost`. It needs the extra of its name."""
    from catboost import CatBoostRegressor

    # CatBoost copies a table that is not stored by column, for every output anew.
    learn, hold = np.asfortranarray(training[0]), np.asfortranarray(validation[0])
    models = [
        CatBoostRegressor(
            iterations=settings.rounds,
            depth=settings.depth,
            learning_rate=settings.learning_rate,
            border_count=settings.bins - 1,
            rsm=settings.inputs,
            early_stopping_rounds=PATIENCE,
            random_seed=state,
            thread_count=1,
            allow_const_label=True,
            allow_writing_files=False,
            silent=True,
        ).fit(learn, learnt, eval_set=(hold, held))
        for learnt, held in zip(training[1].T, validation[1].T, strict=True)
    ]
    return lambda inputs: np.column_stack([each.predict(inputs, thread_count=1) for each in models])


BOOSTERS = {"xgboost": xgboost, "catboost": catboost}
