import numpy as np
import pytest
from scipy.stats import norm

from vibscan.learning.classifier import Classifier, predict, train_classifier
from vibscan.learning.network import Network
from vibscan.learning.training import NetworkSettings
from vibscan.values.errors import InputError

SETTINGS = NetworkSettings(layers=2, neurons=16, max_epochs=30, learning_rate=0.003)


def two_gaussians(labels, seed):
    """Three channels, in each of which the first line is 2σ higher for the label 9 than for 4."""
    noise = np.random.default_rng(seed).normal(size=(len(labels), 2, 3))
    noise[:, 0] += 2 * (labels == 9)[:, None]
    return (0.01 * noise - 7).astype(np.float32)


ONE_VOTE = norm.cdf(1)


@pytest.mark.parametrize(
    ("by_channel", "bayes"),
    [(False, norm.cdf(3**0.5)), (True, ONE_VOTE**3 + 3 * ONE_VOTE**2 * (1 - ONE_VOTE))],
)
def test_a_rare_class_is_recalled_as_well_as_bayes_allows(by_channel, bayes):
    labels, unseen = np.repeat([4, 9], [3000, 600]), np.repeat([4, 9], 3000)
    validation = np.isin(np.arange(3600), np.r_[:150, 3450:3600])
    classifier = train_classifier(
        two_gaussians(labels, 0), labels, validation, SETTINGS, 0, by_channel=by_channel
    )
    assert classifier.classes.tolist() == [4, 9]
    right = predict(classifier, two_gaussians(unseen, 1)) == unseen
    assert right.mean() == pytest.approx(bayes, abs=0.015)
    assert right[unseen == 9].mean() == pytest.approx(bayes, abs=0.04)


def voter(chances):
    return Network(np.zeros(1), np.ones(1), (np.zeros((1, 3)),), (np.log(chances),), 1, 0.0)


@pytest.mark.parametrize(
    ("chances", "winner"),
    [
        ([[0.4, 0.3, 0.3], [0.4, 0.3, 0.3], [0.01, 0.98, 0.01]], 10),
        ([[0.5, 0.2, 0.3], [0.05, 0.9, 0.05]], 20),
        ([[0.5, 0.01, 0.49], [0.01, 0.55, 0.44]], 20),
    ],
)
def test_the_majority_wins_and_probability_decides_only_among_the_tied(chances, winner):
    classifier = Classifier(np.array([10, 20, 30]), tuple(map(voter, chances)), by_channel=True)
    assert predict(classifier, np.zeros((1, 1, len(chances)))).tolist() == [winner]


@pytest.mark.parametrize("validation", [False, True])
def test_an_empty_part_is_refused(validation):
    with pytest.raises(InputError, match="both training and validation"):
        train_classifier(
            np.ones((4, 1, 1)), np.arange(4), np.full(4, validation), SETTINGS, 0, by_channel=False
        )
