import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from vibscan.selection.grid import SearchGrid
from vibscan.study.reading import read_study
from vibscan.values.errors import InputError

CONFIG = Path(__file__).parents[2] / "config"
TANK = yaml.safe_load((CONFIG / "structures/laboratory_tank.yaml").read_text())


def write_study(folder, study=None, tank=None):
    (folder / "tank.yaml").write_text(yaml.safe_dump(TANK | (tank or {})))
    (folder / "mine.yaml").write_text(yaml.safe_dump({"structure": "tank.yaml"} | (study or {})))
    return folder / "mine.yaml"


def test_a_structure_alone_makes_the_papers_study(tmp_path):
    mine, paper = read_study([write_study(tmp_path)]), read_study([CONFIG / "paper.yaml"])
    sizes = [(mesh.around, mesh.along) for mesh in mine.meshes.values()]
    assert sizes == [(144, 40), (120, 30), (72, 20), (48, 20)]
    assert (mine.tank, mine.meshes) == (paper.tank, paper.meshes)
    own = {
        "robust",
        "name",
        "structure",
        "meshes",
        "methods",
        "search_grid",
        "published",
        "spot_check",
    }
    assert mine.settings.model_dump(exclude=own) == paper.settings.model_dump(exclude=own)
    assert (mine.settings.name, paper.settings.name) == ("mine", "paper")


def test_a_tank_without_a_mesh_gets_four_that_fit_its_grid(tmp_path):
    tank = {"mesh": None, "damage_grid": {"levels": 7, "sectors": 5}}
    fine, medium, coarse, coarser = read_study([write_study(tmp_path, tank=tank)]).meshes.values()
    assert fine.around > medium.around > coarse.around > coarser.around
    assert medium.around % 5 == coarse.around % 5 == coarser.around % 5 == 0


@pytest.mark.parametrize(("files", "count"), [(["paper"], 16), (["paper", "search_grid"], 288)])
def test_the_paper_study_has_a_reduced_grid_and_the_clusters_has_all_of_it(files, count):
    settings = read_study([CONFIG / f"{file}.yaml" for file in files]).settings
    searches = settings.search_grid.searches(settings.search)
    assert len(searches) == len({each.model_dump_json() for each in searches}) == count
    assert {(each.pool, each.generations) for each in searches} == {(100, 200)}
    assert (settings.search_grid == SearchGrid()) == (count == 288)
    assert settings.name == "paper"


def test_the_papers_methods_share_lines_only_with_their_transfer_variants():
    settings = read_study([CONFIG / "paper.yaml"]).settings
    lines = {name: method.lines_name for name, method in settings.methods.items()}
    assert settings.main_methods == ["method1", "method2", "method3"]
    assert [settings.methods[name].mesh for name in settings.main_methods] == [
        "fine",
        "fine",
        "coarse",
    ]
    assert all(lines[name] == lines[f"{name}_transfer"] for name in settings.main_methods)
    assert len(set(lines.values())) == len(lines) - 3


def test_an_override_amends_only_what_it_names():
    default = read_study([CONFIG / "config.yaml"]).settings
    changed = read_study([CONFIG / "config.yaml"], {"search": {"generations": "3"}}).settings
    assert default.name == "default"
    assert changed.search == default.search.model_copy(update={"generations": 3})


def test_a_condition_varies_only_what_it_names(tmp_path):
    conditions = {"meshed": {"mesh": True}, "other": {"formulation": True, "material": 0.02}}
    study = read_study([write_study(tmp_path, {"evaluation": {"conditions": conditions}})])
    varied = [study.simulation(name) for name in ("coarse", "meshed", "other")]
    counts = [(len(each.meshes), len(each.shells), each.material) for each in varied]
    assert counts == [(1, 1, 0), (3, 1, 0), (1, 2, 0.02)]
    assert [varied[0].meshes[0].around, varied[2].meshes[0].around] == [72, 144]


HUGE = {"around": 80_000, "along": 80_000}
SMALL = {"damage_grid": {"levels": 2, "sectors": 2}}


@pytest.mark.parametrize(
    ("study", "tank", "message"),
    [
        ({"fils": [0.5]}, {}, "mine.yaml: unknown key 'fils'; did you mean 'fills'"),
        ({"search": {"generation": 5}}, {}, "search: unknown key 'generation'"),
        ({"fills": [0.5, 1.2]}, {}, r"mine.yaml: fills.1: .* 1 \(got 1.2\)"),
        ({"fills": []}, {}, "fills: "),
        ({"fills": [0.5, 0.5]}, {}, "fills: give each value once"),
        ({"losses": [30, 60]}, {}, "losses.0: "),
        ({"losses": [step / 50 for step in range(1, 40)]}, {}, "losses: .* limit"),
        ({"name": "../elsewhere"}, {}, "name: "),
        ({"structure": "missing.yaml"}, {}, "structure: .*missing.yaml is no file"),
        ({}, {"thickness": -1}, "tank.yaml: thickness: "),
        ({}, {"damage_grid": {"levels": 1}}, "tank.yaml: damage_grid.levels: "),
        ({}, {"mesh": HUGE}, "tank.yaml: mesh"),
        ({"meshes": {"medium": HUGE}}, {}, "meshes.medium: mesh"),
        ({"meshes": {"coarse": {"around": 50, "along": 20}}}, {}, "meshes.coarse: .* 8 sectors"),
        ({"band": {"low": 3}}, {}, "band: high: "),
        ({"band": {"lines": 50}}, {}, "search.pool: .* 50"),
        ({"band": {"lines": 10**5}, "fills": [n / 999 for n in range(999)]}, {}, "band.lines: "),
        ({"split": {"sets": [0.7, 0.3, 0]}}, {}, "split.sets.2: "),
        ({"split": {"sets": [0.5, 0.3, 0.3]}}, {}, "split: sets: .* 1.1"),
        ({"split": {"sets": [0.5, 0.49, 0.01]}}, SMALL, "split.sets: set 3 gets none"),
        ({"split": {"validation": 0.01}}, SMALL, "split.validation: .* raise it"),
        ({}, SMALL, "ranking.folds: "),
        ({"evaluation": {"conditions": {"fine": {}}}}, {}, "evaluation.conditions: 'fine'"),
        ({"methods": {}}, {}, "methods: "),
        ({"methods": {"a": {"selection": "best"}}}, {}, "methods.a.selection: .*cart"),
        ({"methods": {"a": {"selecton": "cart"}}}, {}, "methods.a: .* did you mean 'selection'"),
        ({"methods": {"a": {"mesh": "rough"}}}, {}, "methods.a.mesh: .*coarser"),
        ({"methods": {"a": {"guidance": "luck"}}}, {}, "methods.a.guidance: .*hybrid"),
        ({"methods": {"a": {"selection": "CART", "guidance": "hybrid"}}}, {}, "a: guidance: only"),
        ({"methods": {"a": {"fills": [0.3]}}}, {}, "methods.a.fills: 0.3 is not among"),
        ({"methods": {"a": {"fills": []}}}, {}, "methods.a.fills: "),
        ({"methods": {"a": {"attributes": ["depth"]}}}, {}, "methods.a.attributes.0: "),
        ({"methods": {"a": {"voting": ["depth"]}}}, {}, "methods.a.voting.0: "),
        (
            {"losses": [0.3], "methods": {"a": {"attributes": ["severity"]}}},
            {},
            "methods.a.attributes: severity has only one class",
        ),
        ({"search_grid": {"population": []}}, {}, "search_grid.population: "),
        ({"search_grid": {"mutation_rate": [2]}}, {}, "search_grid: mutation_rate: "),
    ],
)
def test_a_mistake_is_named(tmp_path, study, tank, message):
    with pytest.raises(InputError, match=message):
        read_study([write_study(tmp_path, study, tank)])


def test_reading_a_study_imports_nothing_heavy():
    code = (
        "import sys, pathlib, vibscan.study.reading as reading;"
        "reading.read_study([pathlib.Path(sys.argv[1])]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, CONFIG / "paper.yaml"], text=True)
    assert not {"scipy", "pandas", "sklearn", "tensorflow", "zarr"} & set(loaded.split())
