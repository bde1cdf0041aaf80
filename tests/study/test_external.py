import pytest
import yaml

from vibscan.study.reading import read_study
from vibscan.values.errors import InputError


def external(folder, columns=None, **settings):
    """A study of 40 files, which are hashed but not yet read. A column is a function of the row."""
    columns = {"fine": "{}.csv".format, "place": lambda n: "abc"[n % 3]} | (columns or {})
    rows = [",".join(str(cell(n)) for cell in columns.values()) for n in range(40)]
    (folder / "labels.csv").write_text("\n".join([",".join(columns), *rows]))
    for n in range(80):
        (folder / f"{n}.csv").write_text(str(n % 79))
    study = {"kind": "external", "labels": "labels.csv", "ranking": {"folds": 2}} | settings
    (folder / "mine.yaml").write_text(yaml.safe_dump(study))
    return read_study([folder / "mine.yaml"])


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
