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
) -> tuple[list[Confusions], list[Confusions]]:
    """Each attribute's confusion matrices without noise, and then from the faintest noise up.

    First for all the records, then for those of a single patch (§4.10). The levels share their
    draws, so they differ by the noise's strength alone.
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

    def count(rows: np.ndarray | slice) -> list[Confusions]:
        results = []
        for attribute, classifier in model.classifiers.items():
            truth = records.scenarios.labels[attribute]
            classes = np.union1d(truth, classifier.classes)
            for snr, draws in answers.items():
                counts = [confusion(truth[rows], draw[attribute][rows], classes) for draw in draws]
                results.append(Confusions(attribute, snr, classes, np.stack(counts)))
        return results

    single = np.strings.count(records.scenarios.names, "(") == 1
    return count(slice(None)), count(single) if single.any() else []
