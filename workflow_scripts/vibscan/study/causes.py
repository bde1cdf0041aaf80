"""Why the scores differ from the paper's: one disturbance at a time, and a fair attempt at them.

Each model is Method 1's, with the lines that CART picks on its own training records, so that no
selection made under one split reaches the test of another.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from vibscan.datasets.modal import read_responses
from vibscan.datasets.noise import add_noise, noise_draws
from vibscan.datasets.records import Records, rms
from vibscan.datasets.scenarios import Scenarios
from vibscan.learning.classifier import predict, train_classifier
from vibscan.learning.features import log_magnitude
from vibscan.learning.metrics import confusion, macro_f1
from vibscan.learning.training import NetworkSettings
from vibscan.selection.rankings import cart_lines

SNR_DB = 20
CASES = (
    ("nominal", None),
    ("nominal", SNR_DB),
    ("material", None),
    ("mesh", None),
    ("formulation", None),
    ("disturbed", None),
    ("disturbed", SNR_DB),
)
TRAINING_DRAWS = 3  # of the noise, for a model that is trained with it
Feature = Callable[[np.ndarray], np.ndarray]
Detector = Callable[[np.ndarray], np.ndarray]  # from responses to labels
Rows = list[dict[str, Any]]


def _relative(response: np.ndarray) -> np.ndarray:
    return np.abs(response) / rms(response).astype(np.float32)[:, None, None]


FEATURES: dict[str, Feature] = {
    "log": log_magnitude,
    "linear": np.abs,
    "relative": _relative,
    # Its floor lies above the noise of 20 dB, which then hardly changes it.
    "floored_log": lambda response: np.log10(np.maximum(_relative(response), 0.3)),
}


@dataclass(frozen=True)
class Experiment:
    """What all the models share. `stores` are those of `store_modes`, by condition."""

    stores: Mapping[str, Sequence[str]]
    sets: Mapping[int, Scenarios]
    attribute: str
    network: NetworkSettings
    repeats: int
    seed: int

    def divide(self, records: Records) -> tuple[Records, Records]:
        """Sets 1 and 2, with their validation scenarios marked, and set 3."""
        names = records.scenarios.names
        held = np.concatenate([each.names[each.validation] for each in self.sets.values()])
        marked = replace(records.scenarios, validation=np.isin(names, held))
        records, tested = replace(records, scenarios=marked), np.isin(names, self.sets[3].names)
        return records.take(~tested), records.take(tested)

    def train(self, records: Records, snr_db: float | None, feature: Feature) -> Detector:
        labels, held = records.scenarios.labels[self.attribute], records.scenarios.validation
        draws = self._draws(records, snr_db, TRAINING_DRAWS)
        lines = cart_lines(feature(draws[0])[~held], labels[~held], self.seed)
        features = np.concatenate([feature(draw)[:, lines] for draw in draws])
        labels, held = np.tile(labels, len(draws)), np.tile(held, len(draws))
        fitted = train_classifier(features, labels, held, self.network, self.seed, by_channel=False)
        return lambda response: predict(fitted, feature(response)[:, lines])

    def score(self, detector: Detector, records: Records, snr_db: float | None) -> dict[str, Any]:
        truth = records.scenarios.labels[self.attribute]
        scores = [
            macro_f1(confusion(truth, answer, np.union1d(truth, answer)))
            for answer in map(detector, self._draws(records, snr_db, self.repeats))
        ]
        return {"macro_f1": np.mean(scores), "std": np.std(scores, ddof=min(len(scores) - 1, 1))}

    def _draws(self, records: Records, snr_db: float | None, repeats: int) -> list[np.ndarray]:
        if snr_db is None:
            return [records.response]
        noises = noise_draws(records, repeats, self.seed)
        return [add_noise(records.response, noise, snr_db) for noise in noises]


def separate_causes(experiment: Experiment, loss_factor: float) -> Rows:
    """The score in each case, trained as `published` and trained with the same disturbances."""
    rows = []
    for condition, snr_db in CASES:
        known, unseen = experiment.divide(read_responses(experiment.stores[condition], loss_factor))
        matched = experiment.train(known, snr_db, log_magnitude)
        if (condition, snr_db) == CASES[0]:
            published = matched
        for training, detector in {"published": published, "matched": matched}.items():
            keys = {"training": training, "condition": condition, "snr_db": snr_db}
            rows.append(keys | experiment.score(detector, unseen, snr_db))
    return rows


def attempt_the_paper(experiment: Experiment, loss_factor: float) -> Rows:
    """Other readings of the paper, trained as published and judged on disturbed validation data.

    Only the best one, by the mean of its scores without noise and with it, meets set 3.
    """
    rows: Rows = []
    candidates = []
    for damping in sorted({0, loss_factor}):
        known = experiment.divide(read_responses(experiment.stores["nominal"], damping))[0]
        detectors = {name: experiment.train(known, None, each) for name, each in FEATURES.items()}
        validation = {}
        for axis in ("shared", "own"):
            known = experiment.divide(_disturbed(experiment, damping, axis))[0]
            validation[axis] = known.take(known.scenarios.validation)
        for (name, detector), (axis, held) in product(detectors.items(), validation.items()):
            scores = [experiment.score(detector, held, snr)["macro_f1"] for snr in (None, SNR_DB)]
            keys = {"feature": name, "loss_factor": damping, "axis": axis}
            rows.append(keys | {"validation_macro_f1": np.mean(scores), "chosen": False})
            candidates.append(detector)
    best = int(np.argmax([row["validation_macro_f1"] for row in rows]))
    row = rows[best]
    unseen = experiment.divide(_disturbed(experiment, row["loss_factor"], row["axis"]))[1]
    row["chosen"] = True
    for column, snr_db in {"test_macro_f1": None, "test_macro_f1_20db": SNR_DB}.items():
        row[column] = experiment.score(candidates[best], unseen, snr_db)["macro_f1"]
    return rows


def _disturbed(experiment: Experiment, loss_factor: float, axis: str) -> Records:
    return read_responses(experiment.stores["disturbed"], loss_factor, own_axis=axis == "own")
