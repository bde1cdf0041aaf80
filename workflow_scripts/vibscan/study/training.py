"""From a dataset to a model."""

from collections.abc import Collection

import numpy as np

from vibscan.datasets.records import Records
from vibscan.learning.classifier import train_classifier
from vibscan.learning.features import log_magnitude
from vibscan.learning.model import Model
from vibscan.learning.training import NetworkSettings


def examples(
    records: Records, attributes: Collection[str] | None, trained_fills: Collection[float] | None
) -> tuple[np.ndarray, dict[str, np.ndarray], np.ndarray]:
    """The features, labels and validation mask of these attributes and fills, or else of all."""
    known = records.take(np.isin(records.fill, list(trained_fills))) if trained_fills else records
    labels = known.scenarios.labels
    learnt = {name: labels[name] for name in labels if not attributes or name in attributes}
    return log_magnitude(known.response), learnt, known.scenarios.validation


def train_model(
    records: Records,
    network: NetworkSettings,
    seed: int,
    *,
    voting: Collection[str],
    attributes: Collection[str] | None = None,
    trained_fills: Collection[float] | None = None,
    losses: Collection[float] = (),
) -> Model:
    """A classifier for each attribute; those named in `voting` are ensembles by channel.

    The model takes the lines of all the records' fills, even if it is trained on fewer. `losses`
    are those of the catalogue, which the classes of severity stand for.
    """
    features, labels, validation = examples(records, attributes, trained_fills)
    classifiers = {
        name: train_classifier(
            features, column, validation, network, seed, by_channel=name in voting
        )
        for name, column in labels.items()
    }
    fills, rows = np.unique(records.fill, return_index=True)
    hertz = dict(zip(fills.tolist(), records.hertz[rows], strict=True))
    severities = tuple(sorted(losses))
    return Model(classifiers, records.lines, hertz, records.channels, records.structure, severities)
