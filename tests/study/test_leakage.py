"""Records that must not reach a model are poisoned, and what training is given must not change."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.records import Records, rms
from vibscan.datasets.split import SplitSettings, split
from vibscan.learning.training import NetworkSettings
from vibscan.structures.damage_grid import DamageGrid
from vibscan.study import causes, training
from vibscan.study.study import CAUSES
from vibscan.values.seeds import generator

CATALOGUE = tank_catalogue(DamageGrid(levels=3, sectors=6), [0.3, 0.6])
LINES = 12


def records_at(fill, *identity):
    """Random responses, with a peak that shows the level."""
    size = len(CATALOGUE)
    draws = generator(0, fill, *identity).uniform(1, 3, (size, LINES, 2))
    draws[np.arange(size), CATALOGUE.labels["level"]] += 1.5
    response, lines = draws.astype(np.complex64), np.arange(LINES)
    hertz = np.tile(lines + 10 * fill, (size, 1))
    return Records(
        CATALOGUE, np.full(size, fill), lines, hertz, response, rms(response), ("a", "b"), {}
    )


def poisoned(records, rows):
    response = np.where(rows[:, None, None], 50 * records.response[:, ::-1], records.response)
    return replace(records, response=response, band_rms=rms(response))


@pytest.fixture
def given(monkeypatch):
    """What each training is given. The nearest class mean stands in for the networks."""
    calls = []

    def train(features, labels, held, *_, **__):
        calls.append((features.tobytes(), labels.tobytes(), held.tobytes()))
        classes = np.unique(labels)
        return classes, np.stack([features[~held & (labels == c)].mean(axis=0) for c in classes])

    def predict(fitted, features):
        classes, means = fitted
        return classes[np.square(features[:, None] - means).sum(axis=(2, 3)).argmin(axis=1)]

    monkeypatch.setattr(training, "train_classifier", train)
    monkeypatch.setattr(causes, "train_classifier", train)
    monkeypatch.setattr(causes, "predict", predict)
    return calls


@pytest.fixture
def both(monkeypatch, given):
    """A study's table on sound records and with set 3 poisoned, once its trainings prove equal."""

    def run(study, by, trainings):
        sets = split(CATALOGUE, SplitSettings(by=by), 0)
        stores = {condition: [condition] for condition in CAUSES}
        experiment = causes.Experiment(stores, sets, "level", NetworkSettings(), 2, 0)
        tested, tables = np.isin(CATALOGUE.names, sets[3].names), []
        for rows in (np.zeros_like(tested), tested):

            def read(paths, loss_factor, own_axis=False, rows=rows):
                return poisoned(records_at(1.0, paths[0], loss_factor, str(own_axis)), rows)

            monkeypatch.setattr(causes, "read_responses", read)
            tables.append(pd.DataFrame(study(experiment, 0.004)))
        assert len(given) == 2 * trainings
        assert given[:trainings] == given[trainings:]
        return tables

    return run


@pytest.mark.parametrize("by", ["scenario", "class"])
def test_the_causes_are_scored_on_set_3_and_never_trained_on_it(both, by):
    sound, spoilt = both(causes.separate_causes, by, trainings=7)
    assert len(sound) == 2 * 7
    assert sound["macro_f1"].min() > 60 > spoilt["macro_f1"].max()


def test_set_3_has_no_say_in_which_attempt_is_chosen(both):
    sound, spoilt = both(causes.attempt_the_paper, "scenario", trainings=4 * 2)
    tests = ["test_macro_f1", "test_macro_f1_20db"]
    pd.testing.assert_frame_equal(sound.drop(columns=tests), spoilt.drop(columns=tests))
    [chosen] = sound.index[sound["chosen"]]
    assert chosen == sound["validation_macro_f1"].idxmax()
    assert sound[tests].dropna(how="all").index.tolist() == [chosen]
    assert sound.loc[chosen, tests].min() > 60 > spoilt.loc[chosen, tests].max()


@pytest.mark.parametrize(("fills", "unmoved"), [([1.0], True), (None, False)])
def test_a_transfer_model_is_not_trained_on_the_omitted_fill_but_accepts_it(given, fills, unmoved):
    records = Records.join([records_at(0.5), records_at(1.0)])
    for each in (records, poisoned(records, records.fill == 0.5)):
        model = training.train_model(
            each, NetworkSettings(), 0, voting=[], attributes=["level"], trained_fills=fills
        )
    sound, spoilt = given
    assert (sound == spoilt) == unmoved
    assert (list(model.classifiers), list(model.hertz)) == (["level"], [0.5, 1.0])
