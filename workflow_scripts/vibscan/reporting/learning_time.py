"""Samples of the CPU seconds that a network and the search's tree take."""

from time import process_time

import numpy as np

from vibscan.learning.classifier import train_classifier
from vibscan.learning.training import NetworkSettings
from vibscan.selection.fitness import tree_fitness

EPOCHS, TREES = 3, 10


def time_epoch(
    features: np.ndarray, labels: np.ndarray, validation: np.ndarray, network: NetworkSettings
) -> float:
    """One epoch on `features[record, line, channel]`, without the compilation that comes first."""
    for epochs in (1, EPOCHS):
        settings = network.model_copy(update={"max_epochs": epochs, "patience": epochs})
        start = process_time()
        train_classifier(features, labels, validation, settings, 0, by_channel=False)
    return (process_time() - start) / EPOCHS


def time_fitness(features: np.ndarray, labels: np.ndarray) -> float:
    """The fitness of one chromosome that keeps all lines of `features[record, line, channel]`."""
    # A fitness remembers its answers, so each serves once.
    fresh = (tree_fitness(features, labels, features, labels, state) for state in range(TREES))
    seconds = 0.0
    for fitness in fresh:
        start = process_time()
        fitness(np.ones(features.shape[1], bool))
        seconds += process_time() - start
    return seconds / TREES
