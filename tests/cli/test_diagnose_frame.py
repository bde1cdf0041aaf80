"""`diagnose` on a frame's records and tables of modes, as people save them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from vibscan import commands
from vibscan.diagnosis.frames.simulation import ambient_record
from vibscan.measurements.mode_table import read_mode_table
from vibscan.measurements.sensors import common_gains
from vibscan.reporting.frame_diagnosis_figure import frame_diagnosis_figure
from vibscan.structures.reading import read_frame
from vibscan.values.errors import InputError

PATH = Path(__file__).parents[1] / "diagnosis/two_storeys.yaml"
FRAME, SENSORS, NAN = read_frame(PATH), ["A1", "A2", "A3"], np.nan


@pytest.fixture(autouse=True)
def frame(vibscan):
    shutil.copy(PATH, "frame.yaml")


def record(seed, kept=1.0):
    factors = np.array([1.03, 0.97, 1, 1.02, 0.98 * kept, 1])
    return ambient_record(FRAME, factors, 20, 900, np.random.default_rng(seed)).values


def save(name, header, values):
    np.savetxt(name, values, "%.6g", ",", header=header, comments="")


def table(name, damage):
    modes = commands.modes(PATH, damage=damage, count=5)
    save(name, "frequency_hz,A1,A2,A3", [[hertz, *shape.values()] for hertz, shape in modes])


def test_records_of_any_form_against_one_baseline(vibscan):
    np.savez("unnamed.npz", acc=record(0))
    save("mixed.csv", "a2 (g),A1 [mm/s²]", record(1, 0.7)[:, [1, 0]] * [1 / 9.80665, 1000])
    save("dead.csv", "A1,A2,A3", record(2) * [1, 1, 0])
    line = "diagnose frame.yaml mixed.csv dead.csv --baseline unnamed.npz --rate 20 --json"
    damaged, healthy = json.loads(vibscan(line).out)
    assert damaged["damage"] == [{"member": "B1", "loss": pytest.approx(0.3, abs=0.03)}]
    assert (damaged["verdict"], healthy["verdict"]) == ("damaged", "healthy")
    assert healthy["reason"].endswith("left out of dead.csv, as dead: A3")


def test_a_record_against_a_table_with_a_band_and_a_picture(vibscan):
    table("intact.csv", "intact")
    table("a.csv", "C4(40)")
    save("b.csv", "A1,A2,A3", record(3, 0.5))
    options = {"baseline": "intact.csv", "rate": 20, "band": (1, 37), "plot": "pictures"}
    a, b = commands.diagnose("frame.yaml", ["a.csv", "b.csv"], **options)
    assert a.damage == (("C4", pytest.approx(0.4, abs=0.01)),)
    assert [mode.fitted / mode.measured for mode in a.frequencies] == pytest.approx([1] * 4, 1e-3)
    assert b.damage[0] == ("B1", pytest.approx(0.5, abs=0.05))
    assert a.picture.read_bytes().startswith(b"\x89PNG")
    assert "40 % in C4" in vibscan("diagnose frame.yaml a.csv").out


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("frequency_hz\n2.5\n", [[NAN] * 3]),
        ("frequency_hz,A2\n2.5,1\n6,-1\n", [[NAN, 1, NAN], [NAN, -1, NAN]]),
        ("Test\n\nMode;Frequency (Hz);Damping (%);a3;a1\n1;2,5;1,2;0,5;-1\n", [[-1, NAN, 0.5]]),
        ("frequency_hz,A1,A2,A3\n2.5,,,\n6,1,,3\n", [[NAN] * 3, [1, NAN, 3]]),
        ("A1,frequency_hz,A2\n,2.5,2\n1,6,2\n", [[NAN, 2, NAN], [1, 2, NAN]]),
        ("mode,frequency_hz,A1\nsway,2.5,1\ntwist,6,2\n", [[1, NAN, NAN], [2, NAN, NAN]]),
        ("mode,frequency_hz,A1\nsway,2.5,1\n", [[1, NAN, NAN]]),
        ("no,frequency,A1,A2\n-,Hz,g,mg\n1,2.5,1,1000\n", [[9.80665, 9.80665, NAN]]),
        ("Natural frequencies\nMode  Frequency (Hz)\n 1  2.5\n 2  6\n", [[NAN] * 3] * 2),
        ("frequency_hz,A1,A2\n2.5,0+1j,0-2j\n", [[-1, 2, NAN]]),
    ],
)
def test_tables_of_modes(text, shapes):
    Path("modes.csv").write_text(text)
    modes = read_mode_table("modes.csv", SENSORS)
    assert modes.hertz.tolist() == [2.5, 6][: len(shapes)]
    assert any(np.allclose(modes.shapes * sign, shapes, equal_nan=True) for sign in (1, -1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frequency_hz,A1,B7\n2.1,1,2\n", "column 'B7': not a sensor"),
        ("frequency_hz,A1,a1\n2.1,1,2\n", "A1 is given twice"),
        ("frequency_hz,A1\n2.1,1\n,2\n", "line 3: the frequency is missing"),
        ("frequency_hz,A1\n2.1,1\n6.5,one\n9,1\n", "line 3, column 'A1'"),
        ("frequency_hz,A1_A1_re,A1_A1_im\n2.1,1,2\n", "holds frequency responses"),
        ("A1,roof\n1,2\n2,1\n", "column 'roof': not a sensor"),
        ("A1 (g),A2 (V)\n1,2\n2,1\n", "units differ (A1: g, A2: V)"),
        ("1.5,2.5\n2.5,1.5\n", "2 channels without names, and the frame has 3"),
    ],
)
def test_a_bad_file_is_refused_by_name(vibscan, text, message):
    Path("bad.csv").write_text(text)
    assert message in vibscan("diagnose frame.yaml bad.csv --rate 20", 2).err


def test_options_of_the_other_kind_of_structure_are_refused(vibscan):
    assert "channels: is for a frame" in vibscan("diagnose tank.yaml a.csv --channels 1", 2).err
    assert "holds no liquid" in vibscan("diagnose frame.yaml a.csv --fill 0.5", 2).err


def test_units_are_brought_to_si_unless_their_kinds_differ():
    gains = common_gains("a", "abcd", ["mg", "Gal", "deg/s^2", "rad/s²"])
    assert gains == pytest.approx([9.80665e-3, 0.01, np.pi / 180, 1])
    with pytest.raises(InputError, match="units differ"):
        common_gains("a", "ab", ["mm/s", "g"])


def test_the_picture_marks_the_members_and_the_shifts():
    said = {"damage": [("B1", 0.3)], "alternatives": [[("C2", 0.2)]], "frequencies": [(9, 10, 9.5)]}
    drawing, shifts = frame_diagnosis_figure(FRAME, commands.Finding("damaged", "", **said)).axes
    lines = {each.get_label(): each.get_paths() for each in drawing.collections}
    assert lines["Stiffness lost"][0].vertices.tolist() == [[0, 3.5], [6, 3.5]]
    assert lines["Alternative 1: C2 20 %"][0].vertices.tolist() == [[6, 0], [6, 3.5]]
    assert (shifts.patches[0].get_height(), *shifts.lines[0].get_ydata()) == pytest.approx(
        [-10, -5]
    )
