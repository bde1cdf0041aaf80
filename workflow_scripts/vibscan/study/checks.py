"""What a study that learns from three sets is checked for before any job starts."""

from collections.abc import Sequence

import numpy as np

from vibscan.datasets.predictions import Predictions, read_predictions
from vibscan.datasets.scenarios import Scenarios
from vibscan.datasets.split import SplitSettings
from vibscan.study.settings import LearningSettings
from vibscan.values.errors import InputError, naming


def check_sets(
    settings: LearningSettings, split: SplitSettings, sets: dict[int, Scenarios]
) -> None:
    total = sum(map(len, sets.values()))
    for number, scenarios in sets.items():
        if not len(scenarios):
            raise InputError(
                f"split.sets: set {number} gets none of the {total} scenarios; raise its share"
            )
    validation = sets[1].validation
    if validation.all() or not validation.any():
        empty, cure = ("training", "lower") if validation.all() else ("validation", "raise")
        raise InputError(f"split.validation: leaves no scenario for {empty}; {cure} it")
    groups = len(np.unique(sets[1].groups(split.by)))
    if groups < (needed := max(settings.ranking.folds, 4)):
        raise InputError(
            f"ranking.folds: the folds need {needed} scenarios or groups of them in set 1, which "
            f"has {groups}; use fewer folds, or raise its share in split.sets"
        )


def predictions_of(
    settings: LearningSettings,
    sets: dict[int, Scenarios],
    records: Sequence[str],
    conditions: Sequence[str],
) -> dict[str, Predictions]:
    """Each of the study's tables of predictions for the test `records`."""
    labels, tables = Scenarios.join(list(sets.values())).labels, {}
    for name, path in settings.predictions.items():
        with naming(f"predictions.{name}"):
            tables[name] = read_predictions(path, records, conditions, labels)
    return tables
