import json
import re
from pathlib import Path

import numpy as np
import pytest

from vibscan import commands
from vibscan.diagnosis.frames.simulation import ambient_record
from vibscan.dynamics.excitation import simulate_test
from vibscan.dynamics.simulator import response
from vibscan.measurements.frf_csv import write_frf
from vibscan.structures.reading import read_frame
from vibscan.values.modes import Modes

PLATE = Path(__file__).parents[3] / "shared/data/frf"
SHAPES = np.array([[1.0, 0.6], [0.7, -1.1], [-0.5, 0.4]])


def modes(second):
    hertz = np.array([20, second, 64.0])
    return Modes(hertz, np.full(3, 0.01), SHAPES, SHAPES[:, :1], ("A", "B"), ("F",), 100.0)


def save(name, header, values):
    np.savetxt(name, values, "%.6g", ",", header=header, comments="")


def test_hammer_tests_responses_and_decibels_are_compared_with_each_other(vibscan):
    frf = response(modes(47), np.linspace(5, 90, 500))
    write_frf("old.csv", frf)
    save("db.csv", "Frequency,f b (dB)", np.c_[frf.hertz, 20 * np.log10(abs(frf.values[:, 1]))])
    for name, second in (("same.csv", 47), ("soft.csv", 46)):
        save(name, "F (N),A,B", simulate_test(modes(second), "F", 9, hits=3, snr_db=30).values)
    Path("modes.csv").write_text("frequency_hz\n20\n47\n")
    line = "compare same.csv db.csv soft.csv modes.csv none.csv --baseline old.csv --rate 400"
    entries = json.loads(vibscan(f"{line} --json", 2).out)
    assert [each["changed"] for each in entries] == [False, False, True, None, None]
    assert [x["frequency_hz"] for x in entries[2]["shifts"]] == pytest.approx([20, 46, 64], 1e-3)
    assert "give files of one kind" in entries[3]["reason"]
    assert re.search(r"soft.csv +yes(?s:.*) -2\.1\d +0\.\d+ +yes", vibscan(line, 2).out)


def test_a_baseline_in_another_band_has_no_say(vibscan):
    write_frf("low.csv", response(modes(47), np.linspace(5, 35, 200)))
    write_frf("high.csv", response(modes(47), np.linspace(40, 90, 200)))
    [apart] = commands.compare("low.csv", "high.csv")
    [shared] = commands.compare("low.csv", ["high.csv", "low.csv"])
    assert (apart.changed, shared.changed) == (None, False)
    assert "no clear peak in the band that they share" in apart.reason


def test_tables_of_modes_are_compared_by_their_sensors_names(vibscan):
    save("old.csv", "frequency_hz,A,B", np.c_[[20, 47, 64], SHAPES])
    save("new.csv", "ch2,frequency_hz,a", np.c_[-SHAPES[:, 1], [19, 47, 64], SHAPES[:, 0]])
    Path("map.yaml").write_text("columns: {ch2: -B}")
    [entry] = json.loads(
        vibscan("compare new.csv --baseline old.csv --mapping map.yaml --json").out
    )
    assert entry["changed"] is True
    assert [x["shift"] for x in entry["shifts"]] == pytest.approx([-0.05, 0, 0])


def test_a_frames_ambient_records_through_a_mapping(vibscan):
    path = Path(__file__).parents[1] / "diagnosis/two_storeys.yaml"
    for seed, (name, kept) in enumerate({"old.csv": 1, "new.csv": 0.7}.items()):
        factors, random = np.array([1, 1, 1, 1, kept, 1]), np.random.default_rng(seed)
        values = ambient_record(read_frame(path), factors, 20, 600, random).values
        save(name, "ch1,ch2,cell (N)", values * [1, -0.1, 1])
    Path("map.yaml").write_text(
        "{rate: 20, columns: {ch1: A1, ch2: {point: A2, sign: -1, scale: 10}}}"
    )
    line = "new.csv --baseline old.csv --mapping map.yaml --json"
    [found] = json.loads(vibscan(f"diagnose {path} {line}").out)
    Path("map.yaml").write_text("{rate: 20, columns: {cell: null}}")
    [compared] = json.loads(vibscan(f"compare {line}").out)
    true = commands.modes(path, damage="B1(30)")[0][0] / commands.modes(path)[0][0] - 1
    for each in (found, compared):
        assert (each["changed"], each["shifts"][0]["shift"]) == (
            True,
            pytest.approx(true, abs=0.01),
        )
    states = [found["damage"], *found["alternatives"]]
    assert [{"member": "B1", "loss": pytest.approx(0.3, abs=0.06)}] in states


@pytest.mark.skipif(not PLATE.exists(), reason="needs ../shared/data/frf")
def test_the_measured_plate_has_changed_when_cut_and_not_when_tested_again(vibscan):
    one, other, cut = (PLATE / f"{name}.MAT" for name in ("00A_Ref_1", "00A_Ref_2", "26A_C40"))
    for first, second in ((one, other), (other, one)):
        [entry] = json.loads(vibscan(f"compare {first} --baseline {second} --json").out)
        assert (entry["changed"], round(entry["shifts"][0]["baseline_line"])) == (False, 107)
    line = f"compare {cut} --baseline {one} --baseline {other} --step 0.5 --json"
    [entry] = json.loads(vibscan(line).out)
    assert entry["changed"] is True
    peaks = [[each["baseline_hz"], each["frequency_hz"]] for each in entry["shifts"][:5]]
    stated = [[53.5, 51.5], [123, 122.5], [319.5, 314.5], [386, 381], [454, 450.5]]
    np.testing.assert_allclose(peaks, stated, atol=0.5)
