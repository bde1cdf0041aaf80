"""One network on all channels, or a voting ensemble of one network a channel."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from vibscan.learning.network import Network, probabilities
from vibscan.learning.training import NetworkSettings, train_network
from vibscan.values.errors import InputError
from vibscan.values.seeds import generator


@dataclass(frozen=True, eq=False)
class Classifier:
    """Networks whose outputs stand for the ascending labels `classes`."""

    classes: np.ndarray
    networks: tuple[Network, ...]
    by_channel: bool


def train_classifier(
    features: np.ndarray,
    labels: np.ndarray,
    validation: np.ndarray,
    settings: NetworkSettings,
    seed: int,
    *,
    by_channel: bool,
) -> Classifier:
    """Learn `labels[record]` from `features[record, line, channel]`.

    The records of the mask `validation` are not trained on: they decide when to stop.
    """
    if validation.all() or not validation.any():
        raise InputError("training needs both training and validation records; widen the split")
    classes, targets = np.unique(labels, return_inverse=True)
    with threadpool_limits(1):
        networks = tuple(
            train_network(inputs, targets, validation, settings, generator(seed, "network", member))
            for member, inputs in enumerate(_inputs(features, by_channel))
        )
    return Classifier(classes, networks, by_channel)


def predict(classifier: Classifier, features: np.ndarray) -> np.ndarray:
    """Labels [record] by majority vote; the summed probability breaks a tie."""
    members = zip(classifier.networks, _inputs(features, classifier.by_channel), strict=True)
    chances = np.stack([probabilities(network, inputs) for network, inputs in members])
    votes = (chances.argmax(axis=2)[..., None] == np.arange(len(classifier.classes))).sum(axis=0)
    leading = votes == votes.max(axis=1, keepdims=True)
    return classifier.classes[np.where(leading, chances.sum(axis=0), -1).argmax(axis=1)]


def _inputs(features: np.ndarray, by_channel: bool) -> np.ndarray:
    """The features as [network, record, input]."""
    features = features.astype(np.float32, copy=False)
    if not np.isfinite(features).all():
        raise InputError("the responses hold NaN or infinity; leave those records out")
    records, lines, channels = features.shape
    return (
        np.moveaxis(features, 2, 0)
        if by_channel
        else features.reshape(1, records, lines * channels)
    )
