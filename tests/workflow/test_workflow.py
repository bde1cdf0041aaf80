"""One tiny study is run once. Tests that change anything work on a copy of its folder."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vibscan.datasets.records import read_records, write_records
from vibscan.datasets.scenarios import read_scenarios
from vibscan.datasets.store import read_store

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
RESULTS = "results/tiny"
MODEL = f"{RESULTS}/methods/method3/model.zarr"

# Each stage, with every rule that follows from it.
SCORING = {"evaluate", "tabulate_scores", "all"}
TRAINING = {"train"} | SCORING
SEARCHING = {"search_lines", "complete"} | TRAINING
JUDGING = {"judge_rankings", "choose_ranking"} | SEARCHING
SIMULATING = {"simulate", "spot_check", "rank_lines", "rank_agreement"} | JUDGING


def snakemake(folder, *arguments, root=ROOT, study=("--configfile", "tiny.yaml")):
    options = ["-s", root / "Snakefile", "--cores", "2", *study]
    return subprocess.run(
        [sys.executable, "-m", "snakemake", *map(str, options), *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(root / "workflow_scripts")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def succeeded(run):
    assert run.returncode == 0, run.stdout
    return run.stdout


def planned(folder, *arguments, **options):
    plan = succeeded(snakemake(folder, "--dry-run", *arguments, **options))
    return set(re.findall(r"^(?:local)?rule (\w+):", plan, re.MULTILINE))


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a study")
    for name in ("tank.yaml", "tiny.yaml"):
        shutil.copy(HERE / name, folder)
    (folder / "printed.txt").write_text(succeeded(snakemake(folder)))
    return folder


@pytest.fixture
def copy(study, tmp_path):
    return shutil.copytree(study, tmp_path / "copy")


def test_the_run_ends_with_the_scores_and_where_they_are(study):
    scores = pd.read_csv(study / RESULTS / "tables/macro_f1.csv")
    assert list(scores) == ["method", "attribute", "condition", "snr_db", "macro_f1", "std"]
    assert len(scores) == 3 * 2 * 3
    level = scores.query("attribute == 'level' and condition == 'nominal'")
    clean, _, drowned = level["macro_f1"]
    assert level["snr_db"].fillna(np.inf).tolist() == [np.inf, 30, -20]
    assert clean > 75 > drowned
    printed = (study / "printed.txt").read_text()
    assert re.search(rf"method3 +nominal +level +{clean:.1f} ", printed)
    assert f"{RESULTS}/tables/confusion/" in printed


def test_every_test_record_is_scored_once(study):
    truth = read_scenarios(study / RESULTS / "scenarios/set3.zarr").labels["level"]
    path = study / RESULTS / "tables/confusion/method3/disturbed/level_30dB.csv"
    counts = pd.read_csv(path, index_col=0).sum(axis=1)
    assert counts.tolist() == pytest.approx(2 * np.bincount(truth)[1:], abs=1e-3)


def test_set_2_holds_the_selected_lines_only(study):
    method = study / RESULTS / "selections/search-coarse"
    arrays, attributes = read_store(method / "set2/fill0.5.zarr", "records")
    lines = read_store(method / "lines.zarr", "lines")[0]["lines"]
    assert arrays["response"].shape[1] == len(lines) <= 30
    assert arrays["lines"].tolist() == lines.tolist()
    assert "band_rms" not in arrays
    assert set(attributes["seconds"]) == {"setup", "solve"}


def test_no_ancestor_of_the_model_reads_a_scenario_of_set_3(study):
    plan = succeeded(snakemake(study, "--dry-run", "--forceall", "--", MODEL))
    inputs = {path for line in re.findall(r"input: (.*)", plan) for path in line.split(", ")}
    seen = set()
    for path in inputs:
        kind = re.search(r'"kind": "(\w+)"', (study / path / "zarr.json").read_text())[1]
        seen |= set(read_store(study / path, kind)[0].get("scenario", []))
    test = set(read_scenarios(study / RESULTS / "scenarios/set3.zarr").names)
    assert not seen & test
    assert (len(seen), len(test)) == (45, 19)


def test_the_model_is_the_same_without_set_3_and_on_one_core(study, copy):
    for name in ("scenarios/set3.zarr", "datasets/set3", "rankings", "selections", "methods"):
        shutil.rmtree(copy / RESULTS / name)
    succeeded(snakemake(copy, "--cores", "1", "--", MODEL))
    assert not list(copy.glob(f"{RESULTS}/[sd]*/set3*"))
    # The root's metadata holds a checksum of every array.
    assert (copy / MODEL / "zarr.json").read_text() == (study / MODEL / "zarr.json").read_text()


def test_a_second_invocation_has_nothing_to_do(study):
    assert "Nothing to be done" in succeeded(snakemake(study))


@pytest.mark.parametrize(
    ("override", "rules"),
    [
        ("evaluation={repeats: 4}", SCORING),
        ("methods={method3: {voting: []}}", TRAINING),
        ("search={generations: 4}", SEARCHING),
        ("network={patience: 3}", JUDGING),
        ("ranking={methods: [std]}", JUDGING),
        ("spot_check={lines: 3}", {"spot_check", "tabulate_scores", "all"}),
        ("meshes={medium: {around: 24, along: 8}}", {"simulate", "spot_check"} | SCORING),
        ("seed=1", {"split_scenarios"} | SIMULATING),
        ("fills=[1, 0.5]", set()),
    ],
)
def test_a_setting_reruns_just_what_depends_on_it(study, override, rules):
    assert planned(study, "--config", override) == rules


def test_the_structures_content_counts_and_its_path_does_not(copy):
    (copy / "tank.yaml").rename(copy / "moved.yaml")
    edit(copy / "tiny.yaml", "tank.yaml", "moved.yaml")
    assert planned(copy) == set()
    edit(copy / "moved.yaml", "0.00025", "0.00026")
    assert planned(copy) == {"find_band"} | SIMULATING


@pytest.mark.parametrize(
    ("module", "rules"),
    [
        ("datasets/noise.py", SCORING),
        ("selection/operators.py", SEARCHING),
        ("fem/shell.py", {"find_band"} | SIMULATING),
    ],
)
def test_a_change_of_code_reruns_just_what_imports_it(study, tmp_path, module, rules):
    shutil.copy2(ROOT / "Snakefile", tmp_path)
    for name in ("rules", "envs", "workflow_scripts"):
        shutil.copytree(ROOT / name, tmp_path / name)
    with (tmp_path / "workflow_scripts/vibscan" / module).open("a") as file:
        file.write("CHANGED = True\n")
    assert planned(study, root=tmp_path) == rules


def test_a_damaged_store_is_refused(copy):
    store = f"{RESULTS}/datasets/set3/nominal/fill0.5.zarr"
    (copy / store / "response/c/0/0/0").unlink()
    run = snakemake(copy, "--config", "evaluation={repeats: 4}")
    assert run.returncode != 0
    assert re.search(rf"Error: {store}: incomplete or corrupt .* delete this folder", run.stdout)
    assert "Traceback" not in run.stdout
    # The last run's scores are gone, and the tables that still hold are not.
    assert {path.name for path in (copy / RESULTS / "tables").iterdir()} == {
        "rankings.csv",
        "spot_check",
    }
    assert not (copy / RESULTS / "summary.txt").exists()


def test_no_scores_are_written_unless_the_spot_check_passes(copy):
    store = copy / RESULTS / "datasets/set3/nominal/fill1.0.zarr"
    records = read_records([store])
    write_records(store, replace(records, response=1.02 * records.response), {})
    (copy / RESULTS / "tables/spot_check/fill1.0.csv").unlink()
    run = snakemake(copy, "--keep-going")
    assert run.returncode != 0
    assert "set3/nominal differs from the direct solver" in run.stdout
    assert not (copy / RESULTS / "tables/macro_f1.csv").exists()


def test_a_mistake_is_one_line_before_any_job(tmp_path):
    run = snakemake(tmp_path, "--config", "fills=[1.2]", study=())
    assert run.returncode == 2
    assert re.fullmatch(r"Error: .*config.yaml with --config: fills.0: .*\n", run.stdout)
    assert not (tmp_path / "results").exists()


def test_another_study_of_the_same_name_inherits_no_result_that_differs(study, tmp_path):
    for name in ("tank.yaml", "tiny.yaml"):
        shutil.copy2(HERE / name, tmp_path)
    edit(tmp_path / "tank.yaml", "angle: 10,", "angle: 11,")
    other = ("--configfile", tmp_path / "tiny.yaml")
    assert planned(study, study=other) == {"find_band"} | SIMULATING


def test_the_default_study_loads_only_when_no_other_is_given(study, tmp_path):
    default = succeeded(snakemake(tmp_path, "--dry-run", "datasets", study=()))
    assert "results/default/datasets/set1/fine/fill0.25.zarr" in default
    assert "rule train" not in default
    assert [path.name for path in (study / "results").iterdir()] == ["tiny"]
    fine = succeeded(snakemake(study, "--dry-run", "--forceall", "datasets"))
    assert "fill0.25" not in fine
