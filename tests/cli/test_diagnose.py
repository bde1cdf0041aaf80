import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from vibscan import commands
from vibscan.dynamics.excitation import simulate_test
from vibscan.dynamics.solvers import simulator
from vibscan.measurements.frf_csv import write_frf
from vibscan.structures.tank import read_tank

TANK = Path(__file__).parents[1] / "workflow/tank.yaml"
DIAGNOSE = "diagnose tank.yaml --baseline intact.csv --fill 0.5"


@cache
def record(damage, seed=0):
    first = commands.modes(TANK, fill=0.5, count=1)[0].frequency_hz
    frf = commands.frf(TANK, fill=0.5, damage=damage, hertz=(0.8 * first, 2.5 * first), lines=500)
    noise = np.random.default_rng(seed).normal(size=(500, 4)).view(complex)
    return replace(frf, values=frf.values + 0.01 * np.abs(frf.values).mean() * noise)


@pytest.fixture(autouse=True)
def files(vibscan):
    write_frf("intact.csv", record("intact"))
    write_frf("sound.csv", record("intact", 1))
    write_frf("thin.csv", record("L2T90(40)", 2))
    Path("bad.csv").write_text("frequency_hz,push_A_re,push_A_im\n1,NaN,2\n")


def test_each_file_gets_its_verdict_whatever_the_others_hold(vibscan):
    printed = vibscan(f"{DIAGNOSE} bad.csv ./thin.csv none.csv sound.csv --json", status=2)
    bad, thin, none, sound = entries = json.loads(printed.out)
    keys = ["file", "verdict", "reason", "damage", "alternatives", "fill"]
    keys += ["changed", "shifts", "smallest_loss", "sensor_faults"]
    assert [list(each) for each in entries] == [keys] * 4
    assert [each["verdict"] for each in entries] == ["unknown", "damaged", "unknown", "healthy"]
    assert (thin["file"], thin["fill"]) == ("./thin.csv", pytest.approx(0.5, abs=0.02))
    [patch] = thin["damage"]
    assert list(patch.values())[:3] == [2, 1, pytest.approx(0.4, abs=0.05)]
    tank = read_tank(TANK)
    level = tank.height / tank.damage_grid.levels
    assert (patch["height_m"], patch["angle_deg"]) == (
        pytest.approx([level, 2 * level], 1e-4),
        [0, 90],
    )
    assert [each["changed"] for each in entries] == [None, True, None, False]
    assert min(shift["shift"] for shift in thin["shifts"]) < -0.01
    assert 0.01 <= sound["smallest_loss"]["typical"] <= sound["smallest_loss"]["worst"] < 0.3
    assert thin["smallest_loss"] is None
    assert sound["damage"] == bad["damage"] == bad["alternatives"] == []
    assert bad["reason"].startswith("bad.csv, line 2, column 'push_A_re'")
    assert re.findall("Error: (.*)", printed.err) == [bad["reason"], none["reason"]]
    assert "sound.csv (4 of 4)" in printed.err


def test_accelerance_within_a_band_with_a_dead_channel(vibscan):
    for name, frf in (("intact.csv", record("intact")), ("thin.csv", record("L2T90(40)", 2))):
        write_frf(
            name, replace(frf, values=-np.square(2 * np.pi * frf.hertz)[:, None] * frf.values)
        )
    options = {"baseline": "intact.csv", "fill": 0.5, "quantity": "accelerance"}
    [found] = commands.diagnose(TANK, "thin.csv", band=(0, frf.hertz[-9:-7].mean()), **options)
    assert [patch[:2] for patch in found.damage] == [(2, 1)]
    np.testing.assert_allclose(found.measured.values, frf.values[:-8], rtol=1e-5)

    write_frf("dead.csv", replace(frf, values=record("intact", 1).values * [1, 0]))
    printed = vibscan("diagnose tank.yaml --baseline sound.csv --fill 0.5 dead.csv").out
    assert re.search("dead.csv +healthy", printed)
    assert "left out of dead.csv, as empty or all zero: push_B" in printed


def test_the_best_fit_of_an_unknown_record_is_only_an_alternative(vibscan):
    frf = record("L2T90(40)", 2)
    foreign = (
        0.7 * np.abs(frf.values).max() * 0.02 / (1 + 0.02j - (frf.hertz / frf.hertz[400]) ** 2)
    )
    write_frf("odd.csv", replace(frf, values=frf.values + foreign[:, None]))
    [entry] = json.loads(vibscan(f"{DIAGNOSE} odd.csv --json").out)
    assert (entry["verdict"], entry["damage"], len(entry["alternatives"])) == ("unknown", [], 1)


def test_a_record_that_the_fit_refuses_is_named(vibscan):
    frf = record("intact")
    write_frf("short.csv", replace(frf, hertz=frf.hertz[:3], values=frf.values[:3]))
    assert "Error: short.csv: " in vibscan(f"{DIAGNOSE} short.csv", status=2).err
    printed = vibscan(f"{DIAGNOSE} thin.csv --baseline short.csv --json", status=2)
    assert (printed.out, re.findall(r"Error: (\S+)", printed.err)) == ("", ["short.csv:"])
    printed = vibscan("diagnose tank.yaml thin.csv --band 1 2", status=2)
    assert "Error: thin.csv: no line lies in the band" in printed.err


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_values_beyond_single_precision_do_not_stop_the_next_file(vibscan):
    write_frf("faint.csv", replace(record("intact"), values=1e-40 * record("intact").values))
    findings = commands.diagnose(TANK, ["faint.csv", "thin.csv"], fill=0.5)
    assert [each.verdict for each in findings] == ["unknown", "damaged"]


def test_a_hammer_test_with_a_flipped_sensor_against_baselines_at_two_fills(vibscan):
    tank, top = read_tank(TANK), record("intact").hertz[-1]
    for seed, (name, fill) in enumerate({"low": 0.5, "high": 0.7, "now": 0.7}.items()):
        modes = simulator(tank, fill, 1.3 * top).modes()
        test = simulate_test(modes, "push", 3, hits=3, snr_db=40, seed=seed)
        np.save(name, test.values * [1, 1, -1 if name == "now" else 1])
    Path("map.yaml").write_text(
        f"columns: {{1: push, 2: A, 3: B}}\nunit: m/s2/N\nrate: {test.rate}"
    )
    line = f"diagnose tank.yaml now.npy --mapping map.yaml --band 0 {top} --json"
    line += " --fill 0.7 --baseline low.npy --baseline-fill 0.5"
    [now] = json.loads(vibscan(f"{line} --baseline high.npy --baseline-fill 0.7").out)
    assert (now["verdict"], now["changed"]) == ("healthy", False)
    assert now["sensor_faults"] == [{"sensor": "B", "factor": -1}]
    [far] = json.loads(vibscan(line.replace("now.npy", "high.npy")).out)
    assert (far["verdict"], far["changed"], far["shifts"]) == ("healthy", None, [])


def test_a_tank_that_the_model_does_not_fit_is_still_seen_to_change(vibscan):
    def foreign(name, shift):
        hertz = record("intact").hertz
        poles = hertz[[30, 45, 200, 230, 260, 470]] * (1 + shift)
        terms = 1 / (poles**2 * (1 + 0.01j) - hertz[:, None] ** 2)
        values = terms @ [[1, 1], [-1, 2], [2, -1], [-1, -2], [1, 1], [-2, 1]]
        write_frf(name, replace(record("intact"), values=values))

    foreign("intact.csv", 0)
    foreign("thin.csv", np.array([0, 0, -0.01, 0, 0, 0]))
    thin, same = json.loads(vibscan(f"{DIAGNOSE} thin.csv intact.csv --json").out)
    assert [(x["verdict"], x["changed"]) for x in (thin, same)] == [
        ("unknown", True),
        ("unknown", False),
    ]
    assert thin["reason"].startswith("intact.csv: baseline: it does not fit the intact tank")
    assert [x["shift"] for x in thin["shifts"]] == pytest.approx([0, 0, -0.01, 0, 0, 0], abs=3e-4)


def test_a_tank_without_a_fit_is_not_said_to_lose_stiffness(vibscan):
    assert "Stiffness" not in vibscan("diagnose tank.yaml bad.csv", status=2).out


def test_each_file_has_its_own_picture(vibscan):
    Path("later").mkdir()
    Path("bad.csv").rename("later/thin.csv")
    printed = vibscan(f"{DIAGNOSE} thin.csv later/thin.csv --plot new/pictures", status=2).out
    assert re.search(
        r"thin.csv +damaged +yes +0.\d+ +\d\d % at level 2, sector 1 \(.* m, 0 to 90°", printed
    )
    names = ["new/pictures/thin.png", "new/pictures/thin-2.png"]
    assert re.findall("Picture: (.*)", printed) == names
    assert all(Path(name).read_bytes().startswith(b"\x89PNG") for name in names)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("diagnose tank.yaml", "required: FILE"),
        ("diagnose none.yaml thin.csv", "none.yaml: No such file"),
        (f"{DIAGNOSE} thin.csv --baseline bad.csv", "bad.csv, line 2"),
        (f"{DIAGNOSE} thin.csv --fill 50", "fill: "),
        (f"{DIAGNOSE} thin.csv --baseline-fill 0.5 --baseline-fill 1", "baseline-fill: give one"),
        ("diagnose tank.yaml thin.csv --baseline-fill 0.5", "baseline-fill: is for"),
        (f"{DIAGNOSE} thin.csv --mapping none.yaml", "none.yaml: No such file"),
        (f"{DIAGNOSE} thin.csv --quantity force", "quantity: .*mobility"),
        (f"{DIAGNOSE} thin.csv --band 300 100", "band: "),
        (f"{DIAGNOSE} thin.csv --false-alarm 0", "false-alarm: "),
        (f"{DIAGNOSE} thin.csv --false-alarm 5", "false-alarm: "),
        (f"{DIAGNOSE} thin.csv --plot thin.csv", "thin.csv: cannot write"),
        (f"{DIAGNOSE} thin.csv --model .", "takes no baseline"),
        ("diagnose tank.yaml thin.csv --model .", "holds no model"),
    ],
)
def test_a_mistake_that_concerns_all_files_is_one_line(vibscan, line, message):
    printed = vibscan(f"{line} --json", status=2)
    assert printed.out == ""
    assert re.fullmatch(f"Error: .*{message}.*\n", printed.err)
