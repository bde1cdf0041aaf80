"""Labels, responses, predictions and code from elsewhere, and the export. No workflow runs."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import xarray as xr
import yaml

from vibscan.cli.main import main
from vibscan.commands import export
from vibscan.datasets.export import Part, write_index
from vibscan.datasets.external import Responses, read_dataset
from vibscan.datasets.labels import read_labels
from vibscan.datasets.predictions import read_predictions
from vibscan.datasets.records import Records, write_records
from vibscan.datasets.scenarios import Scenarios
from vibscan.study.own_code import fingerprint, own_classifier, own_ranking
from vibscan.study.reading import read_study
from vibscan.values.errors import InputError

HERTZ = np.linspace(10, 50, 41)
LABELS = "fine,place,loss\na.csv,top,0.3\nb.csv,foot,0.3\nc.csv,top,1\n"
PREDICTIONS = "record,level\nnominal/a,1\nnominal/b,2\n"


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def scenarios(*names):
    rows = np.arange(len(names))
    return Scenarios(np.array(names), np.array(names), rows == 0, {"level": rows})


@pytest.mark.parametrize(
    "text",
    [
        LABELS,
        "\ufeffMy fine, labels\r\n\r\nFine;PLACE;Loss;Notes\r\na.csv;top;0,3;redone\r\n;;\r\n"
        "b.csv;foot;0,30\r\nc.csv;Top.;1,0\r\n# the end\r\n",
        '\tfine\tplace\tloss\n0\t"a.csv"\t top \t.3\n1\tb.csv\tfoot\t3e-1\n2\tc.csv\ttop\t1.0',
    ],
)
def test_labels_are_read_as_users_save_them(tmp_path, text):
    catalogue = read_labels(written(tmp_path / "labels.csv", text)).catalogue
    assert catalogue.names.tolist() == ["a.csv", "b.csv", "c.csv"]
    classes = {name: column.tolist() for name, column in catalogue.labels.items()}
    assert classes == {"place": ["top", "foot", "top"], "loss": ["0.3", "0.3", "1"]}


def predicted(path):
    return read_predictions(path, ["a", "b"], ["nominal", "other"], {"level": np.array([1, 2])})


def test_predictions_are_matched_by_name_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My forest"], [], ["Level", "Record"], [2.0, "Nominal/B"], [1, "nominal/a"]):
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    assert predicted(tmp_path / "mine.xlsx") == {"nominal": {"level": {"a": 1, "b": 2}}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PREDICTIONS + "other/a,1", "'other/b': missing"),
        (PREDICTIONS + "fine/c,1", "'fine/c': not among the study's test records"),
        (PREDICTIONS + "nominal/a,1", "'nominal/a': given more than once"),
        (PREDICTIONS.replace("2", "0"), "line 3, column 'level': '0' is no class; use '1', '2'"),
        (PREDICTIONS.replace("2", ""), "line 3, column 'level': '' is no class"),
        (PREDICTIONS.replace("level", "levle"), "'levle' is none of the attributes 'level'"),
        (PREDICTIONS.replace("level", "set"), "predicts nothing"),
        (PREDICTIONS.replace("record", "id"), "no header with 'record'"),
    ],
)
def test_a_fault_in_the_predictions_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        predicted(written(tmp_path / "mine.csv", text))


def external(folder, columns=None, **settings):
    """A study of 40 files, which are hashed but not yet read. A column is a function of the row."""
    columns = {"fine": "{}.csv".format, "place": lambda n: "abc"[n % 3]} | (columns or {})
    rows = [",".join(str(cell(n)) for cell in columns.values()) for n in range(40)]
    written(folder / "labels.csv", "\n".join([",".join(columns), *rows]))
    for n in range(80):
        written(folder / f"{n}.csv", str(n % 79))
    study = {"kind": "external", "labels": "labels.csv", "ranking": {"folds": 2}} | settings
    return read_study([written(folder / "mine.yaml", yaml.safe_dump(study))])


def test_without_coarse_files_the_search_is_on_the_fine_ones(tmp_path):
    study = external(tmp_path)
    assert study.settings.methods["method3"].lines_name == "search-fine"
    assert [len(files) for files in study.datasets.values()] == [16, 12, 12]


@pytest.mark.parametrize("seed", range(3))
def test_a_group_stays_on_one_side_and_a_given_test_set_is_kept(tmp_path, seed):
    columns = {"group": lambda n: n // 2, "set": lambda n: "Test" if n < 6 else "train"}
    sets = external(tmp_path, columns, seed=seed).sets
    assert sets[3].names.tolist() == [f"{n}.csv" for n in range(6)]
    assert [len(sets[1]), len(sets[2])] == [20, 14]
    sides = {
        (group, number, held)
        for number, each in sets.items()
        for group, held in zip(each.symmetry_class, each.validation, strict=True)
    }
    assert len(sides) == 20


def test_method_3_needs_no_fine_file_in_set_2(tmp_path):
    columns = {
        "set": lambda n: 1 + n // 14,
        "fine": lambda n: "" if 14 <= n < 28 else f"{n}.csv",
        "coarse": lambda n: f"{40 + n}.csv" if n < 28 else "",
    }
    datasets = external(tmp_path, columns).datasets
    assert list(datasets) == [(1, "fine"), (1, "coarse"), (2, "coarse"), (3, "nominal")]
    with pytest.raises(InputError, match=r"'54\.csv' of set 2 has no fine file"):
        external(tmp_path, columns, methods={"method2": {"selection": "ranking"}})


COPIED = {"fine": lambda n: f"{n if n < 39 else 79}.csv", "set": lambda n: 1 + n // 14}


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"fine": "x{}.csv".format}, {}, r"labels.csv: x\d+.csv: No such file"),
        ({"fine": lambda n: f"{n % 39}.csv"}, {}, "lines 2 and 41: '0.csv' is given twice"),
        (COPIED, {}, "the test's 79.csv is a copy of the training's 0.csv"),
        ({"who": lambda n: "x" * (n == 0)}, {}, "line 3, column 'who': .* `attributes`"),
        ({"place": lambda n: f"={n % 2}+1"}, {}, "line 2, column 'place'"),
        ({"mass": lambda n: n / 7}, {}, "column 'mass': has 40 classes in 40 rows"),
        ({"set": lambda n: "val"}, {}, "line 2, column 'set': use 1, 2, 3, train or test"),
        ({"set": lambda n: 1 + n % 3, "group": lambda n: n // 2}, {}, "'0' is in two sets"),
        ({"set": lambda n: "train"}, {}, "column 'set': no row is of set 3"),
        ({}, {"attributes": ["depth"]}, "attributes: .* no labels 'depth', but 'place'"),
        ({}, {"methods": {"a": {"voting": ["level"]}}}, "methods.a.voting: use place"),
        ({}, {"methods": {"a": {"mesh": "coarse"}}}, "has no coarse file"),
        ({}, {"methods": {"a": {"classifier": "SVC"}}}, "methods.a.classifier: give module:"),
        ({}, {"methods": {"a": {"options": {"C": 1}}}}, "methods.a: options: "),
        ({}, {"ranking": {"methods": ["mine"]}}, "ranking.methods.0: use std"),
        ({}, {"predictions": {"method3": "a.csv"}}, "predictions: 'method3' names a method"),
        ({}, {"predictions": {"a": "a.csv"}}, "predictions.a: .*a.csv: No such file"),
    ],
)
def test_a_mistake_in_an_external_study_is_named(tmp_path, columns, settings, message):
    with pytest.raises(InputError, match=f"mine.yaml: .*{message}"):
        external(tmp_path, columns, **settings)


def receptance(hertz):
    """Two channels of a mass of 1 kg on a spring."""
    return np.outer(1 / (3e4 * (1 + 0.2j) - (2 * np.pi * hertz) ** 2), [1, -0.5])


def response_file(path, hertz=HERTZ, names="ab", unit=" (m/N)", factor=1):
    values = receptance(hertz)[:, [min("abc".index(name), 1) for name in names]] * factor
    header = ["frequency_hz", *(f"{name}_{part}{unit}" for name in names for part in ("re", "im"))]
    table = np.column_stack([hertz, np.ascontiguousarray(values).view(float)])
    np.savetxt(path, table, delimiter=",", header=",".join(header), comments="")
    return path


def second_record(folder, settings=None, **file):
    files = [response_file(folder / "a.csv"), response_file(folder / "b.csv", **file)]
    records = read_dataset(files, scenarios("a", "b"), files[0], Responses(**settings or {}))
    return records.response[1]


def test_files_in_other_units_orders_and_lines_give_the_same_receptance(tmp_path):
    in_g = -((2 * np.pi * HERTZ[:, None]) ** 2) / 9.80665
    found = second_record(tmp_path, names="ba", unit=" (g/N)", factor=in_g)
    np.testing.assert_allclose(found, receptance(HERTZ), 1e-6)
    band = {"band": {"low": 10, "high": 50, "lines": 41}}
    found = second_record(tmp_path, band, hertz=np.geomspace(5, 60, 900))
    np.testing.assert_allclose(found, receptance(HERTZ), 1e-3)


@pytest.mark.parametrize(
    ("settings", "file", "message"),
    [
        ({}, {"unit": ""}, "states no unit; give responses.quantity"),
        ({"quantity": "receptance"}, {"unit": " (V)"}, "a is in 'V'"),
        ({}, {"hertz": HERTZ + 0.5}, "has other frequencies than .*responses.band"),
        ({"band": {"low": 10, "high": 50, "lines": 9}}, {"hertz": HERTZ[1:]}, "covers only 11 to"),
        ({}, {"names": "ac"}, "has the channels 'a', 'c', and .* 'a', 'b'"),
        ({}, {"factor": 0}, "holds only zeros"),
    ],
)
def test_a_file_that_does_not_fit_is_named(tmp_path, settings, file, message):
    with pytest.raises(InputError, match=f"b.csv: {message}"):
        second_record(tmp_path, settings, **file)


OWN = """
import numpy as np
import own_neighbour

def drawn(features, labels):
    return np.random.rand(features.shape[1])

def negative(features, labels):
    return -np.ones(features.shape[1])

def failing(features, labels):
    return 1 / 0

class Constant:
    def __init__(self, answer): self.answer = answer
    def fit(self, x, y): x[:] = y[:] = 0
    def predict(self, x): return [self.answer] * len(x)
"""
FEATURES, CLASSES = np.ones((4, 3, 2)), np.array([1, 2, 1, 2])


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    written(tmp_path / "own.py", OWN)
    written(tmp_path / "own_neighbour.py", "")
    yield [str(tmp_path)]
    for name in ("own", "own_neighbour"):
        sys.modules.pop(name, None)


def test_an_edit_to_a_neighbour_changes_the_fingerprint_and_one_to_a_stranger_does_not(own):
    hashes = []
    for name in ("stranger", "another", "own_neighbour"):
        written(Path(own[0], f"{name}.py"), "CHANGED = True")
        hashes.append(fingerprint("field", "own:drawn", own, ["x", "y"], {}))
    assert hashes[0] == hashes[1] != hashes[2]


def test_own_code_draws_from_the_studys_seed(own):
    first, again, other = (own_ranking("own:drawn", own, FEATURES, CLASSES, n) for n in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("absent:f", {}, "no module 'absent'; put it beside the study file"),
        ("own:absent", {}, ".*own.py has no function or class 'absent'"),
        ("own:Constant", {"answer": 1, "depth": 2}, "cannot call own:Constant: .*'depth'"),
    ],
)
def test_a_callable_that_cannot_be_called_names_its_field(own, name, options, message):
    with pytest.raises(InputError, match=rf"^methods\.a\.classifier: {message}"):
        fingerprint("methods.a.classifier", name, own, [], options)


def test_a_wrong_answer_of_own_code_names_its_field(own):
    with pytest.raises(InputError, match=r"^ranking.methods: own:negative must return"):
        own_ranking("own:negative", own, FEATURES, CLASSES, 0)
    with pytest.raises(InputError, match=r"raised ZeroDivisionError at .*own.py, line 12"):
        own_ranking("own:failing", own, FEATURES, CLASSES, 0)
    predict = own_classifier("field", "own:Constant", own, {"answer": 0}, FEATURES, CLASSES, 0)
    with pytest.raises(InputError, match=r"^field: .* one of the classes \[1 2\]"):
        predict(FEATURES)
    assert FEATURES.all()


def store(path, *names):
    response = np.stack([(1 + n) * receptance(HERTZ) for n in range(len(names))])
    hertz, fill = np.tile(HERTZ, (len(names), 1)), np.zeros(len(names))
    parts = scenarios(*names), fill, np.arange(41), hertz, response.astype(np.complex64)
    write_records(path, Records(*parts, None, ("a", "b"), {}), {})


@pytest.fixture
def results(tmp_path):
    folder = tmp_path / "results"
    parts = [Part("datasets/1.zarr", 1, "fine"), Part("datasets/3.zarr", 3, "nominal")]
    store(folder / parts[0].path, "p", "q")
    store(folder / parts[1].path, "a longer name")
    write_index(folder, parts, {"study": "mine"})
    return folder


@pytest.mark.filterwarnings("error")
def test_an_export_replaces_its_own_and_opens_without_a_warning(results, tmp_path, capsys):
    out = tmp_path / "data.zarr"
    export(results, out)
    assert main(["export", str(results), "--out", str(out), "--json"]) == 0
    sizes = {"out": str(out), "records": 3, "lines": 41, "channels": 2}
    assert json.loads(capsys.readouterr().out) == sizes
    data = xr.open_zarr(out)
    assert set(data.data_vars) == {"response", "label_level"}
    assert data["record"].values.tolist() == ["fine/p", "fine/q", "nominal/a longer name"]
    assert data["label_level"].values.tolist() == [0, 1, 0]
    assert data.attrs["format_version"] == 1
    found = data["response"].sel(record="fine/q", channel="b")
    np.testing.assert_allclose(found, 2 * receptance(HERTZ)[:, 1], 1e-6)


@pytest.mark.parametrize(
    "name", ["data.zarr", "data.zarr/notes.txt", "results/datasets/1.zarr", ""]
)
def test_an_export_replaces_nothing_else(results, tmp_path, name):
    export(results, tmp_path / "data.zarr")
    written(tmp_path / "data.zarr/notes.txt", "mine")
    before = set(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="not just an earlier export"):
        export(results, tmp_path / name)
    assert set(tmp_path.rglob("*")) == before


def test_a_damaged_changed_or_missing_store_leaves_the_last_export(results, tmp_path):
    out = tmp_path / "data.zarr"
    export(results, out)
    shutil.rmtree(results / "datasets/3.zarr/response/c")
    with pytest.raises(InputError, match="incomplete or corrupt"):
        export(results, out)
    store(results / "datasets/3.zarr", "p")
    with pytest.raises(InputError, match=r"have changed since .* full_band"):
        export(results, out)
    (results / "datasets/full_band.json").unlink()
    with pytest.raises(InputError, match=r"lacks the full band .* full_band"):
        export(results, out)
    assert set(tmp_path.iterdir()) == {results, out}
    assert xr.open_zarr(out)["record"].values[-1] == "nominal/a longer name"
