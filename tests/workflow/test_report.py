"""A cut of the tiny study, with every optional table, is run once. Other tests work on a copy."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

HERE = Path(__file__).parent
RESULTS = "results/my study"
STUDY = """
name: my study
published: true
ranking: {methods: [cart]}
search_grid: null
network: {max_epochs: 3}
methods: {method3: {voting: []}, "007": {fills: [1], attributes: [level]}}
"""
CONDITIONS = "evaluation={conditions: {disturbed: {material: 0.02}}, snr_db: [20]}"


def snakemake(folder, *arguments):
    options = ["-s", HERE.parents[1] / "Snakefile", "--cores", "2"]
    study = ["--configfile", "tiny.yaml", "more.yaml", "--config", CONDITIONS]
    command = [sys.executable, "-m", "snakemake", *options, *study, *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout + run.stderr


def in_report(folder, variable):
    page = (folder / RESULTS / "report.html").read_text(encoding="utf-8")
    return json.loads(re.search(rf'">\s+var {variable} = (.*);\n', page)[1])


def table(folder, name):
    return pd.read_csv(folder / RESULTS / f"tables/{name}.csv", dtype={"method": str})


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a report")
    for name in ("tank.yaml", "tiny.yaml"):
        shutil.copy(HERE / name, folder)
    (folder / "more.yaml").write_text(STUDY)
    snakemake(folder)
    return folder


@pytest.fixture
def copy(study, tmp_path):
    return shutil.copytree(study, tmp_path / "copy")


def test_the_report_holds_every_table_and_figure(study):
    shown = {Path(path).name for path in in_report(study, "results")}
    tables = sorted(int(name[6:8]) for name in shown if name.startswith("table_"))
    assert tables == [2, 3, 4, 5, 6, 7, 8]
    assert {"figure_11_time_and_memory.png", "figure_14_methods.png"} < shown
    written = [*study.glob(f"{RESULTS}/tables/*.csv"), *study.glob(f"{RESULTS}/figures/*.png")]
    assert shown == {path.name for path in written}
    page = (study / RESULTS / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"<(script|link|img)[^>]* (src|href)=.http", page)
    assert "Nothing to be done" in snakemake(study)


def test_the_report_opens_on_this_studys_scores_beside_the_papers(study):
    score = table(study, "macro_f1").query("method == 'method3'")["macro_f1"].iloc[0]
    findings = re.sub(r"(<[^>]*>)+", "|", in_report(study, "workflow_desc"))
    assert "Findings of the study my study" in findings
    assert f"|level, method3, clean|90.12|{score:.2f}|" in findings
    assert "|disturbed|level|007|" in findings
    assert "System Message" not in findings


def test_the_tables_agree_with_the_stores(study):
    frequencies = table(study, "table_02_frequencies").set_index("fill")["mode_1_hz"]
    band = json.loads((study / RESULTS / "bands/fill0.5.zarr/zarr.json").read_text())
    assert frequencies.index.tolist() == [0, 0.5, 1]
    assert frequencies[0.5] == pytest.approx(
        band["attributes"]["attributes"]["first_hertz"], rel=1e-4
    )
    assert table(study, "table_08_transfer")["trained_fills"].tolist() == ["0.5 1", "1"]
    [storage] = table(study, "storage").itertuples()
    # 45 training scenarios, 2 fills and 2 channels of 8 bytes.
    assert storage.training_mb == pytest.approx(45 * 2 * 2 * 8 * storage.lines / 1e6)
    direct = table(study, "table_03_measured_parameters").set_index("symbol")["direct"]
    record = table(study, "measured_solvers").set_index(["solver", "mesh"])["record_seconds"]
    assert direct["t_1"] == pytest.approx(0.7 * 64 * 2 * record["direct", "fine"], rel=1e-4)
    assert direct["beta_2"] == pytest.approx(storage.lines / 60, rel=1e-4)


def test_a_run_that_stops_short_leaves_nothing_outdated(copy):
    (copy / RESULTS / "tables/notes.csv").write_text("mine")
    snakemake(copy, "seed=1", "--", "split_scenarios")
    left = {path.name for path in copy.glob(f"{RESULTS}/[tf]*/*.*") if path.is_file()}
    assert left == {"notes.csv", "rankings.csv"}
    assert not (copy / RESULTS / "report.html").exists()


def test_the_causes_are_shown_only_while_they_hold(copy):
    causes = copy / RESULTS / "tables/causes.csv"
    causes.write_text("split,training,condition,snr_db,macro_f1,std\nclass,matched,mesh,,12.3,0\n")
    causes.with_stem("attempts").write_text("feature,loss_factor,chosen\nlog,0.004,True\n")
    snakemake(copy, "--", "all", "causes")
    assert re.search("What lowers the scores.*12.3", in_report(copy, "workflow_desc"), re.DOTALL)
    assert "Nothing to be done" in snakemake(copy, "--dry-run")
    plan = snakemake(copy, "network={patience: 2}", "--dry-run")
    assert "write_report" in plan
    assert "causes.csv" not in plan
