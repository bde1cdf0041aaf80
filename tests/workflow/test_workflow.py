"""The tiny study's way to its scores, and what reruns when."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from vibscan.datasets.records import read_records, write_records
from vibscan.datasets.scenarios import read_scenarios
from vibscan.datasets.store import read_store
from vibscan.learning.features import log_magnitude
from vibscan.learning.model import read_model
from vibscan.reporting.evaluation import read_evaluation
from vibscan.structures.tank import read_tank

RESULTS = "results/my study"
METHODS = ("method1", "method2", "method3", "007")
MODELS = [f"{RESULTS}/methods/{method}/model.zarr" for method in METHODS]
GRID = f"{RESULTS}/tables/search_grid.csv"

# Each stage, with every rule that follows from it.
SCORING = {"evaluate", "tabulate_scores"}
TRAINING = {"train"} | SCORING
SEARCHING = {"search_lines", "complete"} | TRAINING
JUDGING = {"judge_rankings", "choose_ranking"} | SEARCHING
DIAGNOSING = {"diagnose_sample", "score_robust"}
SIMULATING = (
    DIAGNOSING | {"simulate", "spot_check", "rank_lines", "rank_agreement", "cart_lines"} | JUDGING
)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_the_run_ends_with_the_scores_and_where_they_are(study):
    scores = study.table("macro_f1")
    assert list(scores) == ["method", "attribute", "condition", "snr_db", "macro_f1", "std"]
    rows = scores["method"].value_counts().to_dict()
    assert rows == dict(zip(METHODS, [18, 18, 18, 6], strict=True)) | {"robust": 9}
    assert study.table("robust_sample")["records"].tolist() == [4, 4, 4]
    printed = (study.path / "printed.txt").read_text()
    for method in METHODS[:3]:
        level = scores[scores["method"] == method].query(
            "attribute == 'level' and condition == 'nominal'"
        )
        clean, _, drowned = level["macro_f1"]
        assert level["snr_db"].fillna(np.inf).tolist() == [np.inf, 20, -20]
        assert clean > 75 > drowned
        assert re.search(rf"{method} +nominal +level +{clean:.1f} ", printed)
    assert f"{RESULTS}/tables/confusion/" in printed


def test_every_test_record_is_scored_once(study):
    truth = read_scenarios(study.results / "scenarios/set3.zarr").labels["level"]
    for method in METHODS:
        path = study.results / f"tables/confusion/{method}/disturbed/level_20dB.csv"
        counts = pd.read_csv(path, index_col=0).sum(axis=1)
        assert counts.tolist() == pytest.approx(2 * np.bincount(truth)[1:], abs=1e-3)


def test_the_single_patch_table_counts_just_the_records_of_one_patch(study):
    grid = read_tank(study.path / "tank.yaml").damage_grid
    test = read_scenarios(study.results / "scenarios/set3.zarr")
    single = np.array([len(grid.parse(name).losses) == 1 for name in test.names])
    assert 0 < single.sum() < len(test)
    counted = read_evaluation(study.results / "methods/method3/single_patch/disturbed.zarr")
    rows = study.table("single_patch").query("method == 'method3' and condition == 'disturbed'")
    assert len(rows) == 9
    for each, row in zip(counted.confusions, rows.itertuples(), strict=True):
        truth = test.labels[each.attribute][single]
        assert (each.counts.sum(axis=2) == 2 * (truth[:, None] == each.classes).sum(axis=0)).all()
        right = np.trace(each.counts, axis1=1, axis2=2).mean()
        assert row.accuracy == pytest.approx(100 * right / (2 * single.sum()), abs=0.01)


@pytest.mark.parametrize(
    ("method", "selection", "second", "counts"),
    [
        ("method1", "selections/cart-fine/lines.zarr", "datasets/set2/fine", [16]),
        ("method2", "rankings/best.zarr", "selections/ranking-fine/set2", [15]),
        (
            "method3",
            "selections/search-coarse/lines.zarr",
            "selections/search-coarse/set2",
            range(8, 31),
        ),
    ],
)
def test_only_method_1_solves_set_2_at_every_line(study, method, selection, second, counts):
    lines = read_store(study.results / selection, "lines")[0]["lines"].tolist()
    assert read_model(study.results / f"methods/{method}/model.zarr").lines.tolist() == lines
    assert len(lines) in counts
    records = read_records([study.results / second / "fill0.5.zarr"])
    assert records.lines.tolist() == (list(range(60)) if method == "method1" else lines)
    assert (records.band_rms is not None) == (method == "method1")


def test_methods_that_select_alike_share_their_jobs(study):
    logs = study.results / "logs"
    jobs = {rule: len(list(logs.glob(f"{rule}/**/*.log"))) for rule in SEARCHING - SCORING}
    assert jobs == {"search_lines": 1, "complete": 2 * 2, "train": 4}
    twin, transfer = (read_model(study.path / path) for path in MODELS[2:])
    assert twin.lines.tolist() == transfer.lines.tolist()


@pytest.mark.parametrize(("method", "fills"), [("method3", [0.5, 1.0]), ("007", [1.0])])
def test_a_model_is_scaled_on_the_training_records_of_its_own_fills(study, method, fills):
    model = read_model(study.results / f"methods/{method}/model.zarr")
    folders = ("datasets/set1/fine", "selections/search-coarse/set2")
    paths = [study.results / folder / f"fill{fill}.zarr" for folder in folders for fill in fills]
    records = read_records(paths, model.lines)
    mean = log_magnitude(records.response)[~records.scenarios.validation].mean(axis=0)
    assert model.classifiers["level"].networks[0].offset == pytest.approx(mean.ravel(), abs=1e-4)


def test_no_ancestor_of_a_model_or_of_the_search_grid_reads_a_scenario_of_set_3(study):
    plan = study.run("--dry-run", "--forceall", "--", *MODELS, GRID)
    inputs = {path for line in re.findall(r"input: (.*)", plan) for path in line.split(", ")}
    assert {f"{RESULTS}/datasets/set2/fine/fill0.5.zarr", f"{RESULTS}/search_grid/0.csv"} < inputs
    seen = set()
    for store in (study.path / path for path in inputs if not path.endswith(".csv")):
        kind = re.search(r'"kind": "(\w+)"', (store / "zarr.json").read_text())[1]
        seen |= set(read_store(store, kind)[0].get("scenario", []))
    test = set(read_scenarios(study.results / "scenarios/set3.zarr").names)
    assert not seen & test
    assert (len(seen), len(test)) == (45, 19)


@pytest.mark.slow
def test_the_models_and_the_search_grid_are_the_same_without_set_3(study, copy):
    for name in ("scenarios/set3.zarr", "datasets/set3", "rankings", "selections", "methods"):
        shutil.rmtree(copy.results / name)
    shutil.rmtree(copy.results / "search_grid")
    (copy.path / GRID).unlink()
    copy.run("--", *MODELS, GRID)
    assert not list(copy.results.glob("[sd]*/set3*"))
    # A store's root holds a checksum of every array.
    for path in (GRID, *(f"{model}/zarr.json" for model in MODELS)):
        assert (copy.path / path).read_text() == (study.path / path).read_text()


@pytest.mark.slow
def test_one_core_gives_the_same_tables_as_two(study, fresh):
    fresh.run("--cores", "1")
    assert "tables/table_04_macro_f1.csv" in study.tables()
    assert fresh.tables() == study.tables()


def test_a_second_invocation_has_nothing_to_do(copy):
    assert "Nothing to be done" in copy.run()


@pytest.mark.parametrize(
    ("override", "rules"),
    [
        ("evaluation={repeats: 4}", SCORING),
        ("methods={method3: {voting: []}}", TRAINING),
        ("search={generations: 4}", SEARCHING),
        ("network={patience: 3}", JUDGING),
        slow("ranking={methods: [std]}", JUDGING),
        slow("spot_check={lines: 3}", {"spot_check", "tabulate_scores"}),
        ("meshes={medium: {around: 24, along: 8}}", {"simulate", "spot_check"} | SCORING),
        slow("seed=1", {"split_scenarios"} | SIMULATING),
        slow("fills=[1, 0.5]", set()),
    ],
)
def test_a_setting_reruns_just_what_depends_on_it(study, override, rules):
    assert study.planned("--config", override) == rules


def test_the_structures_content_counts_and_its_path_does_not(copy):
    (copy.path / "tank.yaml").rename(copy.path / "moved.yaml")
    edit(copy.path / "tiny.yaml", "tank.yaml", "moved.yaml")
    assert copy.planned() == set()
    edit(copy.path / "moved.yaml", "0.00025", "0.00026")
    assert copy.planned() == {"find_band", "tabulate_library"} | SIMULATING


@pytest.mark.parametrize(
    ("module", "rules"),
    [
        ("selection/operators.py", SEARCHING),
        slow("reporting/evaluation.py", SCORING | DIAGNOSING),
        slow("fem/shell.py", {"find_band", "tabulate_library"} | SIMULATING),
    ],
)
def test_a_change_of_code_reruns_just_what_imports_it(study, checkout, module, rules):
    with (checkout / "workflow_scripts/vibscan" / module).open("a") as file:
        file.write("CHANGED = True\n")
    assert study.planned(root=checkout) == rules


def test_a_damaged_store_is_refused(copy):
    for store in copy.results.glob("datasets/set3/*/fill0.5.zarr"):
        (store / "response/c/0/0/0").unlink()
    printed = copy.run("--cores", "1", "--config", "evaluation={repeats: 4}", status=1)
    store = rf"{RESULTS}/datasets/set3/\w+/fill0.5.zarr"
    assert re.search(rf"Error: {store}: incomplete or corrupt .* delete this folder", printed)
    assert "Traceback" not in printed
    # The last run's scores are gone, and the tables that still hold are not.
    assert {path.stem for path in (copy.results / "tables").iterdir()} == {
        "rankings",
        "robust_sample",
        "search_grid",
        "spot_check",
        "table_02_frequencies",
        "table_03_measured_parameters",
        "measured_costs",
        "measured_solvers",
        "storage",
    }
    assert not [path for path in copy.results.iterdir() if path.is_file()]


def test_no_scores_are_written_unless_the_spot_check_passes(copy):
    store = copy.results / "datasets/set3/nominal/fill1.0.zarr"
    records = read_records([store])
    record = (store / "provenance.json").read_bytes()
    write_records(store, replace(records, response=1.02 * records.response), {})
    (store / "provenance.json").write_bytes(record)
    (copy.results / "tables/spot_check/fill1.0.csv").unlink()
    printed = copy.run("--keep-going", "--", "tabulate_scores", status=1)
    assert "set3/nominal differs from the direct solver" in printed
    assert not (copy.results / "tables/macro_f1.csv").exists()


def test_a_mistake_is_one_line_before_any_job(fresh):
    printed = fresh.run("--config", "fills=[1.2]", study=(), status=2)
    assert re.fullmatch(
        r"Using workflow specific profile .*\nError: .*config.yaml with --config: fills.0: .*\n",
        printed,
    )
    assert not (fresh.path / "results").exists()


@pytest.mark.slow
def test_another_study_of_the_same_name_inherits_no_result_that_differs(study, fresh):
    edit(fresh.path / "tank.yaml", "angle: 10,", "angle: 11,")
    other = ("--configfile", fresh.path / "tiny.yaml")
    assert study.planned(study=other) == {"find_band", "tabulate_library"} | SIMULATING


def test_the_default_study_loads_only_when_no_other_is_given(study, fresh):
    default = fresh.run("--dry-run", "datasets", study=())
    assert "results/default/datasets/set1/fine/fill0.25.zarr" in default
    assert "rule train" not in default
    assert list((study.path / "results").iterdir()) == [study.results]
    assert {path.name for path in study.results.glob("bands/*")} == {"fill0.5.zarr", "fill1.0.zarr"}
