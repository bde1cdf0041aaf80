import numpy as np
import pandas as pd

from vibscan.learning.training import NetworkSettings
from vibscan.selection import judging
from vibscan.selection.judging import best_ranking, judge_ranking

NETWORK = NetworkSettings(layers=2, neurons=16, max_epochs=20, learning_rate=0.01)
GROUPS = np.tile(np.arange(60), 4)
LABELS = GROUPS % 3 + 1


def judge(features, fraction):
    given = {"importance": np.array([0.4, 0.3, 0.2, 0.1]), "noisy": features[:, ::-1]}
    return judge_ranking("cart", features, LABELS, GROUPS, fraction, 4, NETWORK, 0, **given)


def test_only_the_fraction_that_reaches_the_telling_line_scores():
    features = np.random.default_rng(0).normal(size=(240, 4, 3))
    features[:, 2] += 10 * np.eye(3)[LABELS - 1]
    table = pd.concat([judge(features, 0.5), judge(features, 0.75)])
    assert list(table) == ["method", "fraction", "lines", "fold", "macro_f1", "macro_f1_20db"]
    scores = table.groupby("lines")["macro_f1"].mean()
    assert scores[2] < 45
    assert scores[3] > 98
    assert table["macro_f1_20db"].mean() < 60  # there, the telling line has been moved
    assert best_ranking(table) == ("cart", 3)


def test_a_group_is_scored_once_and_never_trains_or_stops_its_own_network(monkeypatch):
    scored = []

    def train(features, labels, stopping, *_, by_channel):
        return set(features[~stopping, 0, 0]), set(features[stopping, 0, 0])

    def predict(classifier, features):
        trained, stopped = classifier
        groups = features[:, 0, 0]
        assert sorted([*trained, *stopped, *set(groups)]) == list(range(60))
        assert np.bincount(groups % 3).tolist() == [20, 20, 20]
        assert np.bincount(np.array(list(stopped)) % 3).tolist() == [3, 3, 3]
        scored.extend(groups)
        return groups % 3 + 1

    monkeypatch.setattr(judging, "train_classifier", train)
    monkeypatch.setattr(judging, "predict", predict)
    judge(np.broadcast_to(GROUPS[:, None, None], (240, 4, 1)), 1)
    assert sorted(scored) == sorted([*GROUPS, *GROUPS])  # without noise, and with it


def test_the_best_mean_wins_and_then_the_fewest_lines():
    scores = {("cart", 30): [90, 90], ("std", 20): [85, 95], ("forest", 10): [99, 70]}
    rows = [(*key, score) for key, folds in scores.items() for score in folds]
    assert best_ranking(pd.DataFrame(rows, columns=["method", "lines", "macro_f1"])) == ("std", 20)
