from pathlib import Path

import pytest
import yaml

from vibscan.structures.tank import read_tank
from vibscan.values.errors import InputError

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


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "frame"}, "kind: must be 'tank'.*frame"),
        ({"thicknes": 1}, "did you mean 'thickness'"),
        ({"thickness": -0.001}, "thickness: .*greater than 0"),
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
    ],
)
def test_a_bad_tank_is_refused_by_field(laboratory, tmp_path, change, message):
    path = tmp_path / "bad.yaml"
    path.write_text(yaml.safe_dump(laboratory.model_dump() | change))
    with pytest.raises(InputError, match=rf"bad\.yaml: .*{message}"):
        read_tank(path)
