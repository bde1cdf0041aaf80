"""From a model and a dataset to confusion matrices."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from vibscan.datasets.noise import add_noise, noise_draws
from vibscan.datasets.records import Records
from vibscan.learning.metrics import confusion
from vibscan.learning.model import Model, classify
from vibscan.reporting.evaluation import Confusions, Evaluation, write_evaluation

Labels = Mapping[str, np.ndarray]  # by attribute
Scores = tuple[list[Confusions], list[Confusions]]


def evaluate(
    model: Model, records: Records, snr_db: Sequence[float], repeats: int, seed: int
) -> Scores:
    """The `score` of a model's networks."""

    def predicted(response: np.ndarray) -> dict[str, np.ndarray]:
        return classify(
            model,
            response,
            hertz=records.hertz,
            channels=records.channels,
            structure=records.structure,
        )

    classes = {name: classifier.classes for name, classifier in model.classifiers.items()}
    return score(predicted, classes, records, snr_db, repeats, seed)


def score(
    predicted: Callable[[np.ndarray], Labels],
    classes: Labels,
    records: Records,
    snr_db: Sequence[float],
    repeats: int,
    seed: int,
) -> Scores:
    """The `count` of what is `predicted` from the response: clean, then from the faintest noise up.

    The levels share their draws, so they differ by the noise's strength alone.
    """
    levels = sorted(snr_db, reverse=True)
    answers: dict[float | None, list[Labels]] = {None: [predicted(records.response)]}
    for noise in noise_draws(records, repeats if levels else 0, seed):
        for level in levels:
            answers.setdefault(level, []).append(
                predicted(add_noise(records.response, noise, level))
            )
    return count(answers, classes, records)


def count(
    answers: Mapping[float | None, Sequence[Labels]], classes: Labels, records: Records
) -> Scores:
    """Each attribute's confusion matrices for the `answers[noise level][repeat]` among `classes`.

    First for all the records, then for a tank's of a single patch (§4.10).
    """

    def among(rows: np.ndarray | slice) -> list[Confusions]:
        results = []
        for attribute, answered in classes.items():
            truth = records.scenarios.labels[attribute]
            known = np.union1d(truth, answered)
            for snr, draws in answers.items():
                counts = [confusion(truth[rows], draw[attribute][rows], known) for draw in draws]
                results.append(Confusions(attribute, snr, known, np.stack(counts)))
        return results

    single = np.strings.count(records.scenarios.names, "(") == 1
    return among(slice(None)), among(single) if records.structure and single.any() else []


def write_scores(paths: Sequence[str], method: str, condition: str, scores: Scores) -> None:
    for path, confusions in zip(paths, scores, strict=True):
        write_evaluation(path, Evaluation(method, condition, confusions))
