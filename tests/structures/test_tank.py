from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from vibscan.learning.model import check_structure
from vibscan.structures.tank import Tank, read_tank
from vibscan.values.errors import InputError
from vibscan.values.settings import validate

EXAMPLE = Path(__file__).parents[3] / "shared/examples/tank.yaml"


@pytest.mark.skipif(not EXAMPLE.exists(), reason="../shared/examples/tank.yaml is absent")
def test_the_reference_example_is_the_laboratory_tank(laboratory):
    assert read_tank(EXAMPLE) == laboratory.changed(sloshing=True)


def test_load_cases_give_the_forces_and_channels(laboratory):
    assert laboratory.forces.T.tolist() == [[1, -1, 0, 0], [0, 0, 1, 1]]
    assert list(map(str, laboratory.channels))[3:5] == ["LC1_S4", "LC2_S1"]


def test_without_load_cases_each_sensor_is_a_reference(laboratory):
    tank = laboratory.changed(load_cases=None)
    assert tank.references == ("S1", "S2", "S3", "S4")
    assert tank.forces[2].tolist() == [0, 0, 1, 0]


def test_choices_count_in_any_letter_case(laboratory, laboratory_file, tmp_path):
    text = laboratory_file.read_text(encoding="utf-8").replace("kind: tank", "kind: Tank")
    (tmp_path / "tank.yaml").write_text(text.replace("top: free", "top: FREE"), encoding="utf-8")
    assert read_tank(tmp_path / "tank.yaml") == laboratory


PLASTIC = {"young": 5.56e9, "poisson": 0.3, "density": 1405}
POINT = {"angle": 0, "height": 1}
COURSE = {"height": 0.05695, "thickness": 0.00025}
RING = {"height": 1, "area": 1e-6, "inertia": {"radial": 1e-12, "vertical": 1e-12}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "frame"}, "kind: must be 'tank'.*frame"),
        ({"thicknes": 1}, "did you mean 'thickness'"),
        ({"thickness": -0.001}, "thickness: .*greater than 0"),
        ({"material": {"young": 210, "poisson": 0.3, "density": 7850}}, "young: .*, Pa.*got 210"),
        ({"thickness": 0.25}, "thickness: .*in metres"),
        ({"height": 113.9}, "height: .*in metres"),
        ({"radius": 6000, "height": 10000, "thickness": 8}, "radius: "),
        ({"radius": None}, "radius: "),
        ({"top": "fixed"}, "top: .*'clamped'"),
        ({"shell": "s4r"}, "shell: .*'dkq'"),
        ({"material": PLASTIC | {"young": 5.56}}, "material.young: "),
        ({"material": PLASTIC | {"density": 1.405}}, "material.density: "),
        ({"material": PLASTIC | {"poisson": 0.5}}, "material.poisson: "),
        ({"material": PLASTIC | {"loss_factor": -1}}, "material.loss_factor: "),
        ({"liquid": {"density": 1}}, "liquid.density: "),
        ({"liquid": {"sound_speed": 1.48}}, "liquid.sound_speed: "),
        ({"mesh": {"around": 100, "along": 40}}, "mesh.around: .*8 sectors"),
        ({"mesh": {"around": 144, "along": 9}}, "mesh.along: .*10 levels"),
        ({"damage_grid": {"levels": 0}}, "damage_grid.levels: "),
        ({"sensors": {}}, "sensors: "),
        ({"sensors": {"S1": POINT | {"height": 1.2}}}, "sensors.S1.height: "),
        ({"sensors": {"=A1": POINT}}, "sensors.=A1.*starts with a letter"),
        ({"sensors": {"S1": POINT}, "top": "pinned"}, "sensors.S1.height: .*does not move"),
        ({"sensors": {"A": POINT, "A_A": POINT}, "load_cases": None}, "sensors: .*share a name"),
        ({"load_cases": {"LC1": {"S9": 1}}}, "load_cases.LC1: 'S9' is no point"),
        ({"load_cases": {"LC1": {"S1": 0}}}, "load_cases.LC1: every force is zero"),
        ({"courses": [COURSE] * 2}, "thickness: give either it or"),
        ({"thickness": None, "courses": [COURSE]}, "height: the courses add up to 0.05695 m"),
        ({"rings": [RING | {"height": 10}]}, "rings.0.height: give a fraction"),
        ({"rings": [RING, RING | {"area": 1}]}, "rings.1.area: .*in m²"),
        ({"rings": [RING | {"inertia": {"radial": 1, "vertical": 0}}]}, "rings.0.inertia: .*m⁴"),
        ({"rings": [RING | {"torsion": 0.1}]}, "rings.0.torsion: .*m⁴"),
        ({"roof_mass": 500}, "roof_mass: .*in kg"),
        ({"force_points": {"S1": POINT}}, "force_points.S1: is a sensor's name"),
        ({"force_points": {"F": POINT | {"mass": 5}}}, "force_points.F.mass: .*in kg"),
        ({"force_points": {"F": POINT | {"mass": -1}}}, "force_points.F.mass: "),
        ({"sloshing": "some"}, "sloshing: .*'stiffness'"),
    ],
)
def test_a_bad_tank_is_refused_by_field(laboratory, tmp_path, change, message):
    path = tmp_path / "bad.yaml"
    path.write_text(yaml.safe_dump(laboratory.model_dump() | change))
    with pytest.raises(InputError, match=rf"bad\.yaml: .*{message}"):
        read_tank(path)


@pytest.mark.parametrize(
    ("courses", "message"),
    [
        ([COURSE, COURSE | {"thickness": 0.25}], "courses.1.thickness: .*in metres"),
        ([COURSE | {"height": 57}], "courses: their height .*in metres"),
        ([COURSE, {"height": 0.05}], "courses.1.thickness: Field required$"),
        ([COURSE | {"height": "0,05"}], "courses.0.height: .*decimal point"),
    ],
)
def test_bad_courses_are_refused_by_field(laboratory, courses, message):
    given = laboratory.model_dump(exclude={"height", "thickness"}) | {"courses": courses}
    with pytest.raises(InputError, match=f"^file: {message}"):
        validate(Tank, given, "file")


@pytest.mark.parametrize("sloshing", [True, False, "stiffness"])
def test_a_model_stored_without_the_newer_keys_knows_its_tank(laboratory, sloshing):
    keys = "kind radius height thickness top prestress material liquid damage_grid sensors"
    stored = laboratory.model_dump(mode="json", include={*keys.split(), "load_cases"})
    tank, model = laboratory.changed(sloshing=sloshing), SimpleNamespace(structure=stored)
    check_structure(model, tank.model_dump(mode="json", exclude={"mesh", "shell"}))
    assert Tank(**tank.model_dump(mode="json")) == tank
    with pytest.raises(InputError, match="another roof_mass;"):
        check_structure(model, tank.changed(roof_mass=0.1).model_dump(exclude={"mesh", "shell"}))
