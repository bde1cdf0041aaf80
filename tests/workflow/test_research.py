"""The two examples of docs/research.md, run as they stand there."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier

from vibscan.commands import export
from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.records import read_records
from vibscan.datasets.split import SplitSettings, split
from vibscan.learning.features import log_magnitude
from vibscan.learning.model import read_model
from vibscan.structures.tank import read_tank

ROOT = Path(__file__).parents[2]
CHAIN = {"study": ("--configfile", "chain.yaml")}


def follow(title, workspace):
    """Append each block of the section to the file named before it, or run its commands."""
    section = (ROOT / "docs/research.md").read_text().split(f"### Example: {title}")[1]
    for words, language, block in re.findall(
        r"(.*?)```(\w+)\n(.*?)```", section.split("\n## ")[0], re.DOTALL
    ):
        if language != "sh":
            with (workspace.path / re.findall(r"`(\w+\.\w+)`", words)[0]).open("a") as file:
                file.write(block)
            continue
        for program, *arguments in map(str.split, block.splitlines()):
            command = [Path(sys.executable).with_name(program), *arguments]
            subprocess.run(command, cwd=workspace.path, check=True)


def test_a_forest_on_the_exported_dataset_is_scored_beside_the_studys_methods(study, copy):
    shutil.copy(copy.path / "tiny.yaml", copy.path / "mine.yaml")
    follow("a forest", copy)
    data = xr.open_zarr(copy.path / "tank.zarr")
    # 45 scenarios on two meshes and 19 under two conditions, at two fills.
    assert dict(data.sizes) == {"record": 2 * 2 * 64, "line": 60, "channel": 2}
    assert (data["response"].units, data["frequency"].units) == ("m/N", "Hz")
    stored = read_records([copy.results / "datasets/set2/coarse/fill0.5.zarr"])
    exported = data.sel(record=[f"coarse/{name}@0.5" for name in stored.scenarios.names])
    np.testing.assert_array_equal(exported["response"], stored.response)
    np.testing.assert_array_equal(exported["frequency"], stored.hertz)
    np.testing.assert_array_equal(exported["label_sector"], stored.scenarios.labels["sector"])
    np.testing.assert_array_equal(exported["validation"], stored.scenarios.validation)

    scores = copy.table("macro_f1")
    forest = scores[scores["method"] == "forest"].set_index("condition")["macro_f1"]
    assert forest.index.tolist() == ["nominal", "disturbed"]
    assert forest["nominal"] > 75
    for condition, rows in pd.read_csv(copy.path / "forest.csv").groupby("source"):
        truth = data["label_level"].sel(record=rows["record"].tolist())
        expected = 100 * f1_score(truth, rows["level"], average="macro")
        assert forest[condition] == pytest.approx(expected, abs=1e-3)
    others = scores[scores["method"] != "forest"].reset_index(drop=True)
    pd.testing.assert_frame_equal(others, study.table("macro_f1"))


def test_an_external_study_learns_and_reruns_just_what_a_change_touches(fresh):
    follow("a chain", fresh)
    results = fresh.path / "results/chain"
    scores = pd.read_csv(results / "tables/macro_f1.csv")
    clean = scores[scores["snr_db"].isna()].set_index("method")["macro_f1"]
    assert len(scores) == 4
    assert clean.min() > 90

    # The same neighbours, fitted here on the export.
    export(results, fresh.path / "chain.zarr")
    data = xr.open_zarr(fresh.path / "chain.zarr")
    lines = read_model(results / "methods/method3/model.zarr").lines
    features = log_magnitude(data["response"].values[:, lines]).reshape(data.sizes["record"], -1)
    sets, labels = data["set"].values, np.array(data["label_spring"].values.tolist())
    train = sets == np.where(data["source"] == "fine", 1, 2)
    answers = KNeighborsClassifier(3).fit(features[train], labels[train]).predict(features)
    counts = pd.read_csv(results / "tables/confusion/neighbours/nominal/spring_clean.csv")
    expected = pd.crosstab(labels[sets == 3], answers[sets == 3])
    np.testing.assert_array_equal(counts.iloc[:, 1:], expected)

    scoring = {"evaluate", "evaluate_own", "tabulate_scores"}
    tested = fresh.path / data["scenario"].values[sets == 3][0]
    original = tested.read_text()
    tested.write_text(original + "\n")
    assert fresh.planned(**CHAIN) == {"read_responses"} | scoring
    tested.write_text(original)
    with (fresh.path / "mine.py").open("a") as file:
        file.write("CHANGED = True\n")
    selecting = {"rank_lines", "judge_rankings", "choose_ranking", "search_lines", "train"}
    assert fresh.planned(**CHAIN) == selecting | scoring


@pytest.mark.slow
def test_a_tanks_report_is_made_with_own_code_and_predictions_alone(fresh):
    (fresh.path / "mine.py").write_text("def rank(x, y):\n    return x.std(axis=(0, 2))\n")
    study = (fresh.path / "tiny.yaml").read_text().split("search_grid")[0]
    (fresh.path / "tiny.yaml").write_text(
        study.replace("[std, cart]", "[mine:rank]").replace("[0.5, 1]", "[1]")
        + "predictions: {oracle: oracle.csv}\n"
        + "network: {layers: 1, max_epochs: 5}\nrobust: null\nevaluation: {repeats: 2}\n"
        + "methods: {trees: {classifier: sklearn.ensemble:ExtraTreesClassifier}}\n"
    )
    catalogue = tank_catalogue(read_tank(fresh.path / "tank.yaml").damage_grid, [0.3, 0.6])
    test = split(catalogue, SplitSettings(), 42)[3]
    oracle = {"record": [f"disturbed/{name}@1" for name in test.names], **test.labels}
    pd.DataFrame(oracle).to_csv(fresh.path / "oracle.csv")
    fresh.run()
    scores = fresh.table("macro_f1")
    assert scores["method"].value_counts().to_dict() == {"trees": 30, "networks": 30, "oracle": 3}
    assert (scores.query("method == 'oracle'")["macro_f1"] == 100).all()
    assert scores["macro_f1"][0] > 75
    assert set(fresh.table("rankings")["ranking"]) == {"mine:rank"}
    assert (fresh.results / "report.html").is_file()
