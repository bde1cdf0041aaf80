import re
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vibscan.datasets.frame_samples import Sampling, read_samples
from vibscan.diagnosis.frames.proposer import read_proposer
from vibscan.reporting.frame_study_figures import tuning_figure
from vibscan.reporting.frame_study_tables import scenario_cases, score_rows
from vibscan.study.frames.sampling import datasets
from vibscan.study.frames.settings import Tuning
from vibscan.study.frames.testing import Survey, fitted_answers, surveys
from vibscan.study.frames.tuning import compare
from vibscan.study.reading import read_study
from vibscan.values.errors import InputError

ROOT = Path(__file__).parents[2]
TINY = Path(__file__).with_name("tiny_frames.yaml")
STUDY = read_study([TINY])
FRAME = STUDY.frames["1"]


def test_a_tiny_study_gives_scores_figures_and_a_model(tmp_path, snakemake):
    printed = snakemake(TINY)
    assert ("CatBoost is left out" in printed) == (not find_spec("catboost"))
    results = tmp_path / "results/tiny"
    scores = pd.read_csv(results / "tables/scores.csv").set_index("method")
    assert (scores.cases == 30).all()
    assert scores.exact["default"] >= 90 > scores.exact["dcnn"] > 30
    guessing = read_samples(results / "datasets/1/test.zarr").losses.var()
    assert (scores.mse < guessing / 2).all()
    assert len(list(results.glob("figures/1_*.png"))) == 2
    assert read_proposer(results / "models/1/default.zarr", FRAME).most == 4

    plan = snakemake(TINY, "--dry-run", "--config", "counted_from=0.2")
    assert set(re.findall(r"rule (\w+):", plan)) == {"tabulate", "draw", "all"}


def test_no_job_that_trains_or_tunes_a_network_is_given_the_test_samples(snakemake):
    plan = snakemake(TINY, "--dry-run", "--", "all", "tuning")
    jobs = re.findall(r"rule (\w+):\n\s+input: (.*)", plan)
    given = {rule for rule, inputs in jobs if "test.zarr" in inputs}
    assert given == {"spot_check", "boost", "answer", "tabulate"}
    assert {"train", "train_proposer", "tune"} <= {rule for rule, _ in jobs}


@pytest.fixture(scope="module")
def samples():
    return datasets(FRAME, "portal", Sampling(), {"test": 400}, 0)["test"]


def test_each_trap_changes_what_it_says_and_the_fit_withstands_it(samples):
    few = samples.only(slice(12))
    met = {
        trap: list(surveys(FRAME, few, trap, 0, 0.03, 0))
        for trap in ("plain", "shuffled", "stiffness")
    }
    shuffled = met["shuffled"][0].cases
    order = np.argsort(shuffled.hertz)
    ratios = np.take_along_axis(shuffled.shapes, order[..., None], axis=1) / few.shapes
    assert set(ratios.ravel()) == {-1, 1} and (order != np.arange(5)).mean() > 0.5
    first, second = (each.baseline.hertz / few.intact_hertz - 1 for each in met["stiffness"])
    assert 0.001 < np.abs(first).max() < 0.03 and np.abs(first - second).max() > 0.001
    for each in met.values():
        answers = np.concatenate([fitted_answers(FRAME, None, survey, 4) for survey in each])
        assert np.median(np.abs(answers - few.losses).max(axis=1)) < 0.03


def test_tuning_scores_each_trial_that_the_samples_allow(samples):
    tuning = Tuning(modes=(1, 5, 6), max_epochs=40)
    sets = samples.only(slice(300)), samples.only(slice(300, None))
    table = compare("modes", tuning, STUDY.settings.frames["1"].network, *sets, 0.1, 0)
    assert table.value.tolist() == ["1", "5", "6"] and table.cases[0] == 100
    assert table.mse[0] > table.mse[1] and np.isnan(table.mse[2])
    bars = tuning_figure(table).axes[0].patches
    assert bars[1].get_width() == pytest.approx(1e3 * table.mse[1])


def test_scores_of_four_cases_worked_by_hand():
    truth = np.array([[0.3, 0, 0], [0.3, 0.05, 0], [0, 0.2, 0], [0.4, 0, 0.2]])
    answers = np.array([[0.2, 0.09, 0], [0.3, 0.15, 0], [0, 0.2, 0.1], [0.4, 0, 0]])
    table = score_rows(truth, answers, 2, 0.1).set_index("elements")
    expected = [4, 25, 50, 25, 0.3 / 5, (3 * 0.01 + 0.0081 + 0.04) / 12]
    assert table.loc["all"].tolist() == pytest.approx(expected)
    assert table.loc["members"].tolist()[:5] == pytest.approx([4, 75, 25, 0, 0.1 / 4])
    assert scenario_cases(truth, 0.1) == [0, 3]


def test_the_shipped_studies_have_the_papers_samples_and_one_has_its_networks():
    for name in ("frames", "frames_paper"):
        settings = read_study([ROOT / f"config/{name}.yaml"]).settings
        assert list(settings.counts("portal_frame").values()) == [12800, 3200, 4000]
        assert list(settings.counts("building").values()) == [32000, 8000, 10000]
    networks = [subject.network for subject in settings.frames.values()]
    sizes = [(x.layers, x.neurons, x.kernels, x.kernel_size, x.max_epochs) for x in networks]
    assert sizes == [(4, 500, 128, 5, 10000), (6, 1200, 128, 5, 10000)]


def test_lists_count_as_they_are_typed():
    settings = read_study([TINY], {"rivals": "XGBoost", "noise": [0.02, "0.020", 0]}).settings
    assert (settings.rivals, settings.noise) == (("xgboost",), (0.02, 0))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"noise": [0, 2, 5]}, "as 0.02 for 2 %"),
        ({"traps": {"noise": 0.03}}, "traps.noise"),
        ({"rivals": ["forest"]}, "'dfnn'"),
        ({"test": 1e-5}, "none for test"),
        ({"counted_from": 0.6}, "max_loss"),
        ({"tuning": {"layers": []}}, "tuning.layers"),
        ({"frames": {"1": {"samples": 10**9}}}, "1000000"),
        ({"frames": {"1": {"network": {"kernel_size": 80}}}}, "kernel_size"),
        ({"frames": {"1": {"structure": "none.yaml"}}}, "is no file"),
        ({"frames": {"1": {"structure": TINY.with_name("tank.yaml")}}}, "must be 'frame'"),
        ({"frames": ["a.yaml"]}, "frames"),
    ],
)
def test_mistakes_are_named_before_any_job(change, words):
    with pytest.raises(InputError, match=words):
        read_study([TINY], change)


def test_a_baseline_that_the_fit_refuses_counts_as_no_answer(samples):
    few = samples.only(slice(2))
    alien = replace(few, hertz=few.hertz / 100)
    assert not fitted_answers(FRAME, None, Survey(few, alien), 4).any()
    assert fitted_answers(FRAME, None, Survey(few), 4).any()
