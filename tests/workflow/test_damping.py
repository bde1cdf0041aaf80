from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vibscan.commands import identify
from vibscan.identification.mode import Mode
from vibscan.reporting.damping_tables import score_table
from vibscan.study.damping_records import records
from vibscan.study.damping_testing import estimates, paired
from vibscan.study.reading import read_study
from vibscan.values.errors import InputError

ROOT = Path(__file__).parents[2]
TINY = Path(__file__).with_name("tiny_damping.yaml")


def test_a_tiny_study_gives_scores_figures_and_models_that_identify_applies(tmp_path, snakemake):
    assert "grid-weight" in snakemake(TINY)
    results = tmp_path / "results/tiny"
    scores = pd.read_csv(results / "tables/scores.csv").query("mode == 'all'").set_index("method")
    assert (scores.modes == 30).all() and (scores.found > 90).all()
    assert scores.damping_rms.between(3, 40).sum() == 6
    assert scores.damping_rms["likelihood"] < scores.damping_rms["efdd"]
    assert len(list(results.glob("figures/figure_0[4-8]_*.png"))) == 5

    record, _ = list(records(read_study([TINY]).settings.records, "floors", "test", 42))[2]
    np.save(tmp_path / "a.npy", record.values)
    table = pd.read_csv(results / "tables/estimates.csv").query("record == 3")
    for method in ("grid-weight", "step-wise"):
        found = identify(
            tmp_path / "a.npy", rate=64, model=results / "models/floors", method=method
        )
        studied = table.damping_ratio[table.method == method].tolist()
        assert [mode.damping_ratio for mode in found.modes] == pytest.approx(studied, rel=0.1)

    plan = snakemake(TINY, "--dry-run", "--config", "validation=0.3")
    assert "rule train:" in plan and "rule prepare_examples:" not in plan


def test_the_shipped_study_is_the_papers_and_the_default():
    settings = read_study([ROOT / "config/damping.yaml"]).settings
    assert settings == type(settings)(name="damping")
    assert (settings.records.count, settings.training.max_epochs) == (355, 1000)


def test_records_come_again_from_their_seeds_and_no_two_share_noise():
    settings = read_study([TINY]).settings.records
    training, again, test = (
        np.array([record.values[:, 0] for record, _ in records(settings, "floors", purpose, 42)])
        for purpose in ("training", "training", "test")
    )
    assert np.array_equal(training, again)
    assert np.abs(np.corrcoef(training, test) - np.eye(20)).max() < 0.3


def test_scores_of_a_method_that_misses_one_mode_and_invents_another():
    def method(_, hertz):
        found = [Mode(1.01, 0.022, np.ones(1), 0.01, 0.1), Mode(3, 0.014, np.ones(1), 0.01, 0.1)]
        return paired([*found, Mode(2.2, 0.02, np.ones(1))], hertz)

    truth = [Mode(hertz, 0.02, np.ones(1)) for hertz in (1, 2, 3)]
    table = estimates(method, [(None, truth)]).assign(excitation="floors", method="m")
    scores = score_table(table).set_index("mode")
    expected = {"found": 200 / 3, "false": 1, "damping_rms": 500**0.5, "damping_bias": -10}
    expected |= {"covered": 50, "frequency_rms": 0.5**0.5}
    assert scores.loc["all", list(expected)].to_dict() == pytest.approx(expected)
    assert scores.found.tolist()[1:] == [100, 0, 100]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"records": {"damping_ratio": {"low": 1, "high": 8}}}, "as 0.01 for 1 %"),
        ({"records": {"first_hertz": {"low": 4}}}, "low under high"),
        ({"records": {"first_hertz": {"low": 0.01}}}, "first_hertz"),
        ({"records": {"first_hertz": {"count": 9000}}}, "2 to 10000"),
        ({"records": {"rate": 20}}, "rate"),
        ({"records": {"seconds": 1e9}}, "seconds"),
        ({"excitations": ["wind"]}, "'floors' or 'base'"),
        ({"training": {"epochs": 5}}, "max_epochs"),
    ],
)
def test_mistakes_are_named_before_any_job(change, words):
    with pytest.raises(InputError, match=words):
        read_study([TINY], change)
