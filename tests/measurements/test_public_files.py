"""Files of other programs, against the values that a separate reading of each gave."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from vibscan.commands import inspect
from vibscan.measurements.reading import read_measurement, read_time_record

DATA = Path(__file__).parents[3] / "shared/data"
pytestmark = pytest.mark.skipif(not DATA.exists(), reason="needs ../shared/data")


def read(name, **options):
    return read_measurement(next(DATA.glob(f"*/{name}")), **options)


def peaks_near(signals, power, hertz, reach):
    return [
        signals.axis[np.where(abs(signals.axis - f) <= reach, power, -np.inf).argmax()]
        for f in hertz
    ]


@pytest.mark.parametrize(
    ("name", "kind", "shape", "step", "units"),
    [
        ("measurement_1.npy", "time", (61440, 6), None, {""}),
        ("BridgeData.mat", "time", (54000, 5), 1 / 15, {""}),
        ("Experimental.csv", "frf", (4096, 3), 0.03125, {""}),
        ("00A_Ref_1.MAT", "frf", (6401, 81), None, {""}),
        ("dataset58_time.unv", "time", (4096, 1), 4.88281e-4, {"N"}),
        ("time-history-not-all-columns-filled.uff", "time", (13, 1), 5e-5, {"m/s²"}),
        ("binary8byte.uff", "time", (250, 1), 0.01, {"g"}),
        ("dataset58_case3_ascii.unv", "frf", (801, 1), 0.25, {""}),
        ("dataset58_case3_binary.unv", "frf", (801, 1), 0.25, {""}),
        ("dataset58_case4_binary.unv", "frf", (801, 1), None, {""}),
        ("dataset58_ufb.ufb", "frf", (801, 2), 0.25, {""}),
        ("dataset151_164_58_55.unv", "frf", (10, 1), 0.25, {""}),
        ("short.lvm", "time", (10, 2), 1 / 25600, {"Newtons", "m/s^2"}),
        ("no_decimal_separator.lvm", "time", (4, 3), 1 / 4000, {"g"}),
        ("raw1.tdms", "time", (2000, 7), 2e-5, {"Volts"}),
        ("ExpDataSw.csv", "frf", (801, 3), 0.125, {"dB"}),
        ("a_1.csv", "frf", (1200, 8), 0.1751, {""}),
    ],
)
def test_each_file_is_read_without_an_option(name, kind, shape, step, units):
    signals = read(name)
    assert (signals.kind, signals.values.shape, set(signals.units)) == (kind, shape, units)
    assert signals.step == (step and approx(step, rel=1e-3 if name == "a_1.csv" else 1e-9))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("BridgeData.mat", {(0, 0): 4.84769e-6}),
        ("00A_Ref_1.MAT", {(107, 0): -45.7517 - 197.447j}),
        ("00A_Ref_2.MAT", {(107, 0): -7.6849 - 215.677j}),
        ("26A_C40.MAT", {(107, 0): -17.4004 + 6.9759j}),
        ("dataset58_time.unv", {(0, 0): 0.0106578, (-1, 0): -0.139475}),
        ("time-history-not-all-columns-filled.uff", {(0, 0): -3.81956, (-1, 0): -5.84096}),
        ("binary8byte.uff", {(1, 0): 0.309017}),
        ("dataset58_case3_ascii.unv", {(1, 0): -5.45225e-7 - 1.32963e-5j}),
        ("dataset58_case3_binary.unv", {(1, 0): -5.45225e-7 - 1.32963e-5j}),
        ("dataset151_164_58_55.unv", {(-1, 0): 9.80896e-7 - 1.77917e-6j}),
        ("short.lvm", {(0, 0): 0.914018, (0, 1): 1.204792, (-1, 0): 0.680572, (-1, 1): 1.212775}),
        ("no_decimal_separator.lvm", {(0, 0): -0.008807, (0, 1): -0.028189, (0, 2): 0.021503}),
        ("raw1.tdms", {(0, 0): -0.1840266, (-1, 6): 5.074923}),
    ],
)
def test_listed_values(name, values):
    found = read(name).values
    assert [found[place] for place in values] == approx(list(values.values()), rel=1e-5)


@pytest.mark.parametrize(
    ("name", "largest", "hertz"),
    [
        ("dataset58_case3_ascii.unv", [5.81698e-4], 191.75),
        ("dataset58_case4_binary.unv", [5.81698e-4], 826.99),
        ("dataset58_ufb.ufb", [5.81698e-4, 3.45184e-4], 191.75),
    ],
)
def test_the_peaks_of_universal_files(name, largest, hertz):
    signals = read(name)
    assert abs(signals.values).max(axis=0) == approx(largest, rel=1e-5)
    assert signals.axis[abs(signals.values).argmax(axis=0)] == approx(hertz, rel=1e-5)
    assert signals.quantity == "accelerance"


def test_the_frames_and_the_plate_peak_where_listed():
    frame = read("Experimental.csv", quantity="accelerance")
    hertz = [6.5, 17.46875, 26.5]
    assert peaks_near(frame, (abs(frame.values) ** 2).mean(axis=1), hertz, 2) == hertz
    assert abs(frame.values[frame.axis == 6.5][0]) == approx([4.6359, 7.9536, 9.6153], rel=1e-4)
    frame, hertz = read("ExpDataSw.csv", form="db"), [7.0, 19.375, 29.125]
    assert peaks_near(frame, frame.values.mean(axis=1), hertz, 2) == hertz
    assert frame.values.max() == 41.647
    plate, hertz = read("26A_C40.MAT", step=0.5), [51.5, 122.5, 314.5, 381.0, 450.5]
    assert peaks_near(plate, (abs(plate.values) ** 2).mean(axis=1), hertz, 8) == approx(
        hertz, abs=0.5
    )


def test_time_records():
    path = DATA / "ambient/measurement_1.npy"
    frame = read_time_record(path, rate=256, channels=[1, 2, 3, 4, 5])
    np.testing.assert_array_equal(frame.values, np.load(path)[:, :5])
    assert read_time_record(DATA / "ambient/BridgeData.mat").rate == 15
    force = abs(read("dataset58_time.unv").values[:, 0])
    assert (force.argmax(), force.max()) == (123, 114.833)
    assert inspect(DATA / "formats/raw1.tdms").rms[0] == approx(0.189351, rel=1e-5)
    assert inspect(DATA / "formats/binary8byte.uff").rms == approx([0.707107], rel=1e-5)
    assert read("no_decimal_separator.lvm").names == ("ax", "ay", "az")
