import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from vibscan import commands

ROOT = Path(__file__).parents[2]
TANK = yaml.safe_load((ROOT / "tests/workflow/tank.yaml").read_text())
FRF = "frf tank.yaml --hertz 100 300 --lines 3 --out out.csv"


def read_response():
    table = pd.read_csv("out.csv", index_col="frequency_hz")
    return table.filter(like="_re").to_numpy() + 1j * table.filter(like="_im").to_numpy()


def hertz_of(printed):
    return np.array([mode["frequency_hz"] for mode in json.loads(printed.out)["modes"]])


def test_the_table_the_json_and_the_function_list_the_same_modes(vibscan):
    listed = json.loads(vibscan("modes tank.yaml --fill 0.5 --count 4 --json").out)["modes"]
    table = np.loadtxt(vibscan("modes tank.yaml --fill 0.5 --count 4").out.splitlines()[3:])
    found = commands.modes("tank.yaml", fill=0.5, count=4)
    assert listed == [{"frequency_hz": pytest.approx(f), "harmonic": n} for f, n in found]
    np.testing.assert_allclose(table[:, 1:], found, rtol=1e-5)
    assert len(found) == 4
    assert (np.diff(table[:, 1]) > 0).all()


def test_the_tank_is_empty_by_default_and_liquid_lowers_its_modes(vibscan):
    default, empty, full = (
        hertz_of(vibscan(f"modes tank.yaml --json {fill}")) for fill in ("", "--fill 0", "--fill 1")
    )
    np.testing.assert_allclose(default, empty)
    assert (full < empty / 2).all()


def test_sloshing_is_listed_apart_from_the_wall(vibscan):
    line = "modes tank.yaml --fill 1 --count 2"
    weightless = vibscan(f"{line} --json")
    assert "sloshing" not in json.loads(weightless.out)
    Path("tank.yaml").write_text(yaml.safe_dump(TANK | {"sloshing": True}))
    printed = vibscan(f"{line} --json")
    np.testing.assert_allclose(hertz_of(printed), hertz_of(weightless), rtol=0.01)
    first, _ = json.loads(printed.out)["sloshing"]
    # √(g·k·tanh(kh))/2π, with k = 1.841/R.
    assert first == {"frequency_hz": pytest.approx(2.1067, rel=0.005), "harmonic": 1}
    assert f"{first['frequency_hz']:.4f}"[:5] in vibscan(line).out.split("Sloshing")[1]


def test_slight_damage_splits_each_double_mode(vibscan):
    intact = hertz_of(vibscan("modes tank.yaml --count 2 --json"))
    split = hertz_of(vibscan("modes tank.yaml --count 4 --json --damage 'l1 t90(0,1)'"))
    np.testing.assert_allclose(split, np.repeat(intact, 2), rtol=1e-3)
    assert (split < np.repeat(intact, 2)).all()


def test_a_response_peaks_at_the_first_mode_and_lags_the_force(vibscan):
    first = hertz_of(vibscan("modes tank.yaml --fill 1 --count 1 --json"))[0]
    band = f"--hertz {0.98 * first} {1.02 * first} --lines 5"
    printed = vibscan(f"frf tank.yaml --fill 1 {band} --out out.csv --json")
    assert json.loads(printed.out)["channels"] == ["push_A", "push_B"]
    driving_point = read_response()[:, 0]
    assert np.abs(driving_point.imag).argmax() == 2
    assert (driving_point.imag < 0).all()


def test_both_solvers_write_the_same_file_from_0_hz(vibscan):
    line = "frf tank.yaml --fill 0.6 --damage 'L2T90(50)' --hertz 0 300 --lines 4 --out out.csv"
    assert "push_B" in vibscan(line).out
    fast = read_response()
    assert json.loads(vibscan(f"{line} --solver direct --json").out)["lines"] == 4
    exact = read_response()
    assert pd.read_csv("out.csv")["frequency_hz"].tolist() == [0, 100, 200, 300]
    assert (np.linalg.norm(fast - exact, axis=1) < 0.005 * np.linalg.norm(exact, axis=1)).all()
    vibscan(line.replace("(50)", "(0)"))
    assert not np.allclose(read_response(), fast, rtol=0.02, atol=0)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "required: command"),
        ("mode tank.yaml", "invalid choice"),
        ("modes missing.yaml", "missing.yaml: No such file"),
        ("modes .", "Is a directory"),
        ("modes tank.yaml --fill 1.2", "fill: .* 0 to 1, not 1.2"),
        ("modes tank.yaml --fill nan", "fill: "),
        ("modes tank.yaml --fill 0,5", "--fill: .* decimal point"),
        ("modes tank.yaml --count 0", "count: give 1 to 200"),
        ("modes tank.yaml --count 201", "count: give 1 to 200"),
        ("modes tank.yaml --damage 'L3T90(30)'", "level 3 is outside"),
        ("frf tank.yaml --lines 3 --out out.csv", "required: --hertz"),
        (f"{FRF} --hertz 300 100", "hertz: "),
        (f"{FRF} --hertz -1 100", "hertz: "),
        (f"{FRF} --hertz 1 inf", "hertz: "),
        (f"{FRF} --hertz 0 0 --lines 1", "hertz: "),
        (f"{FRF} --lines 1", "lines: .* 2 or more"),
        (f"{FRF} --lines 100001", "lines: give 1 to 100000"),
        (f"{FRF} --fill -0.1", "fill: "),
        (f"{FRF} --solver fast", "solver: use .*direct"),
        (f"{FRF} --out tank.yaml", "ends in .csv"),
        (f"{FRF} --out no/out.csv --solver direct --lines 100000", "folder does not exist"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(vibscan, line, message):
    Path("out.csv").write_text("old")
    printed = vibscan(line, status=2)
    assert printed.out == ""
    assert re.fullmatch(f"Error: .*{message}.*\n", printed.err)
    assert Path("out.csv").read_text() == "old"
    assert sorted(map(str, Path().iterdir())) == ["out.csv", "tank.yaml"]


def test_a_band_with_too_many_modes_is_left_to_the_direct_solver(vibscan):
    Path("tank.yaml").write_text(yaml.safe_dump(TANK | {"mesh": {"around": 64, "along": 16}}))
    assert "use the direct solver" in vibscan(f"{FRF} --hertz 1 100000", status=2).err


def test_too_many_values_are_refused(vibscan):
    sensors = {f"S{n}": {"angle": n, "height": 0.5} for n in range(20)}
    Path("tank.yaml").write_text(yaml.safe_dump(TANK | {"sensors": sensors, "load_cases": None}))
    assert "at most 25000 for the 400 channels" in vibscan(f"{FRF} --lines 25001", status=2).err


def test_the_installed_program_gives_the_status():
    run = subprocess.run([Path(sys.executable).with_name("vibscan"), "modes"], capture_output=True)
    assert (run.returncode, run.stdout, run.stderr.count(b"\n")) == (2, b"", 1)


@pytest.mark.parametrize("command", ["modes", "frf", "diagnose"])
def test_help_imports_no_numerical_code(command):
    code = "from vibscan.cli.main import main; main()"
    line = [sys.executable, "-X", "importtime", "-c", code, command, "--help"]
    run = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "--fill F" in run.stdout
    assert "argparse" in run.stderr
    assert "numpy" not in run.stderr and "pydantic" not in run.stderr
