"""From a dataset to a model."""

from collections.abc import Collection

import numpy as np

from vibscan.datasets.records import Records
from vibscan.learning.classifier import train_classifier
from vibscan.learning.features import log_magnitude
from vibscan.learning.model import Model
from vibscan.learning.training import NetworkSettings


def train_model(
    records: Records, network: NetworkSettings, voting: Collection[str], seed: int
) -> Model:
    """A classifier for each label column; those named in `voting` are ensembles by channel."""
    features, scenarios = log_magnitude(records.response), records.scenarios
    classifiers = {
        name: train_classifier(
            features, labels, scenarios.validation, network, seed, by_channel=name in voting
        )
        for name, labels in scenarios.labels.items()
    }
    fills, rows = np.unique(records.fill, return_index=True)
    hertz = dict(zip(fills.tolist(), records.hertz[rows], strict=True))
    return Model(classifiers, records.lines, hertz, records.channels, records.structure)
