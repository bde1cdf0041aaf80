"""From a model and a dataset to confusion matrices."""

from collections.abc import Sequence

import numpy as np

from vibscan.datasets.noise import add_noise, noise_draws
from vibscan.datasets.records import Records
from vibscan.learning.metrics import confusion
from vibscan.learning.model import Model, classify
from vibscan.reporting.evaluation import Confusions


def evaluate(
    model: Model, records: Records, snr_db: Sequence[float], repeats: int, seed: int
) -> list[Confusions]:
    """Each attribute's confusion matrices without noise, and then from the faintest noise up.

    The levels share their draws, so they differ by the noise's strength alone.
    """

    def predicted(response: np.ndarray) -> dict[str, np.ndarray]:
        return classify(
            model,
            response,
            hertz=records.hertz,
            channels=records.channels,
            structure=records.structure,
        )

    levels = sorted(snr_db, reverse=True)
    answers: dict[float | None, list[dict[str, np.ndarray]]] = {None: [predicted(records.response)]}
    for noise in noise_draws(records, repeats if levels else 0, seed):
        for level in levels:
            answers.setdefault(level, []).append(
                predicted(add_noise(records.response, noise, level))
            )
    results = []
    for attribute, truth in records.scenarios.labels.items():
        classes = np.union1d(truth, model.classifiers[attribute].classes)
        for snr, draws in answers.items():
            counts = np.stack([confusion(truth, draw[attribute], classes) for draw in draws])
            results.append(Confusions(attribute, snr, classes, counts))
    return results
