"""The tiny study's tables, figures and report."""

import json
import re
import shutil
from pathlib import Path

import pytest


def in_report(study, variable):
    page = (study.results / "report.html").read_text(encoding="utf-8")
    return json.loads(re.search(rf'">\s+var {variable} = (.*);\n', page)[1])


def test_the_report_holds_every_table_and_figure(study):
    shown = {Path(path).name for path in in_report(study, "results")}
    tables = sorted(int(name[6:8]) for name in shown if name.startswith("table_"))
    assert tables == [2, 3, 4, 5, 6, 7, 8]
    figures = sorted(name for name in shown if name.startswith("figure_"))
    assert [int(name[7:9]) for name in figures] == list(range(1, 15))
    assert all((study.results / "figures" / name).with_suffix(".pdf").exists() for name in figures)
    written = [*study.results.glob("tables/*.csv"), *study.results.glob("figures/*.png")]
    assert shown == {path.name for path in written}
    page = (study.results / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"<(script|link|img)[^>]* (src|href)=.http", page)


def test_the_report_opens_on_this_studys_scores_beside_the_papers(study):
    scores = study.table("macro_f1").query("method == 'method3' and condition == 'disturbed'")
    findings = re.sub(r"(<[^>]*>)+", "|", in_report(study, "workflow_desc"))
    assert "Findings of the study my study" in findings
    assert f"|level, method3, clean|90.12|{scores['macro_f1'].iloc[0]:.2f}|" in findings
    assert "|disturbed|level|007|" in findings
    assert "System Message" not in findings


def test_the_tables_agree_with_the_stores(study):
    frequencies = study.table("table_02_frequencies").set_index("fill")["mode_1_hz"]
    band = json.loads((study.results / "bands/fill0.5.zarr/zarr.json").read_text())
    assert frequencies.index.tolist() == [0, 0.5, 1]
    assert frequencies[0.5] == pytest.approx(
        band["attributes"]["attributes"]["first_hertz"], rel=1e-4
    )
    transfer = study.table("table_08_transfer").query("condition == 'disturbed'")
    assert transfer["trained_fills"].tolist() == ["0.5 1", "1"]
    [storage] = study.table("storage").query("method == 'method3'").itertuples()
    # 45 training scenarios, 2 fills and 2 channels of 8 bytes.
    assert storage.training_mb == pytest.approx(45 * 2 * 2 * 8 * storage.lines / 1e6)
    direct = study.table("table_03_measured_parameters").set_index("symbol")["direct"]
    record = study.table("measured_solvers").set_index(["solver", "mesh"])["record_seconds"]
    assert direct["t_1"] == pytest.approx(0.7 * 64 * 2 * record["direct", "fine"], rel=1e-4)
    assert direct["beta_2"] == pytest.approx(storage.lines / 60, rel=1e-4)


def test_a_run_that_stops_short_withdraws_just_what_is_outdated(copy):
    (copy.results / "tables/notes.csv").write_text("mine")
    shutil.copytree(copy.results / "methods/007/model.zarr", copy.results / "my_model.zarr")
    copy.run("--config", "seed=1", "--", "split_scenarios")
    # The frequencies and the pictures of the tank depend on no seed.
    tables = {path.name for path in copy.results.glob("tables/**/*.csv")}
    assert tables == {"notes.csv", "table_02_frequencies.csv"}
    assert {int(path.name[7:9]) for path in copy.results.glob("figures/*")} == {2, 3, 4, 5, 6}
    assert [path.name for path in copy.results.glob("*.*")] == ["my_model.zarr"]


@pytest.mark.slow
def test_one_target_leaves_the_results_of_another(study, copy):
    copy.run("--", "robustness", "full_band")
    assert (copy.results / "report.html").exists()
    copy.run("--forcerun", "write_findings")
    assert copy.tables().keys() - study.tables().keys() == {"tables/robustness.csv"}
    assert copy.tables().items() > study.tables().items()


@pytest.mark.slow
def test_the_causes_are_computed_on_request_and_reported_while_they_hold(copy):
    copy.run("--", "all", "causes")
    causes, attempts = copy.table("causes"), copy.table("attempts")
    assert list(causes) == ["split", "training", "condition", "snr_db", "macro_f1", "std"]
    assert len(causes) == 2 * 2 * 7
    assert (len(attempts), attempts["chosen"].sum()) == (4 * 2 * 2, 1)
    assert "What lowers the scores" in in_report(copy, "workflow_desc")
    assert "Nothing to be done" in copy.run()
    plan = copy.run("--dry-run", "--config", "network={patience: 2}")
    assert "write_report" in plan
    assert "rule separate_causes" not in plan
