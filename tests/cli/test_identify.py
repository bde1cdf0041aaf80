import json
from pathlib import Path

import numpy as np
import pytest

from vibscan.identification.simulation import three_storeys

AMBIENT = Path(__file__).parents[3] / "shared/data/ambient"


def save(name, first=2.0, damping=0.02, seed=0):
    record, modes = three_storeys(first, damping, np.random.default_rng(seed), rate=64)
    np.save(name, record.values)
    return modes


def test_identify_prints_json_a_table_and_a_picture(vibscan):
    truth = save("a.npy")
    modes = json.loads(vibscan("identify a.npy --rate 64 --json --plot a.png").out)["modes"]
    for mode, true in zip(modes, truth, strict=True):
        assert mode["frequency_hz"] == pytest.approx(true.frequency_hz, rel=0.01)
        assert mode["damping_ratio"] == pytest.approx(true.damping_ratio, rel=0.3)
        assert mode["damping_interval"][0] < mode["damping_ratio"] < mode["damping_interval"][1]
    assert modes[0]["shape"] == pytest.approx([0.5, 0.866, 1], abs=0.02)
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    table = vibscan("identify a.npy --rate 64 --channels 1,3 --band 1 3 --method EFDD").out
    assert table.splitlines()[-1].split()[0] == "1"
    assert float(table.splitlines()[-1].split()[1]) == pytest.approx(2, rel=0.04)


def test_noise_gives_an_empty_list(vibscan):
    np.save("noise.npy", np.random.default_rng(0).standard_normal((9000, 2)))
    assert json.loads(vibscan("identify noise.npy --rate 64 --json").out)["modes"] == []
    assert "none" in vibscan("identify noise.npy --rate 64 --plot noise.png").out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("identify a.npy", "--rate"),
        ("identify a.npy --rate 64 --band 40 50", "a.npy: band: give LOW under HIGH"),
        ("identify a.npy --rate 64 --band 3 nan", "band"),
        ("identify a.npy --rate 64 --method ssi", "likelihood, efdd, era-next"),
        ("identify a.npy --rate 64 --plot a.npy", "ends in .png"),
        ("track a.npy --rate 64", "two records or more"),
        ("track a.npy b.npy --rate 64", "b.npy: has 2 channels"),
    ],
)
def test_mistakes(vibscan, line, words):
    save("a.npy")
    np.save("b.npy", np.load("a.npy")[:, :2])
    assert words in vibscan(line, status=2).err


def test_track_marks_the_record_after_the_damage(vibscan):
    for seed, state in enumerate([(2, 0.02), (2, 0.02), (1.9, 0.05)]):
        save(f"{seed}.npy", *state, seed)
    found = json.loads(vibscan("track 0.npy 1.npy 2.npy --rate 64 --json --plot t.png").out)
    changes = [[each["changed_since_previous"] for each in m["records"]] for m in found["modes"]]
    assert changes == [[[], [], ["frequency", "damping"]]] * 3
    assert Path("t.png").stat().st_size > 10_000
    assert "frequency, damping" in vibscan("track 1.npy 2.npy --rate 64 --band 1 3").out


@pytest.mark.skipif(not AMBIENT.is_dir(), reason="the public records are not in ../shared")
@pytest.mark.parametrize(
    ("options", "clear", "faint"),
    [
        (
            "measurement_1.npy --rate 256 --channels 1-5",
            [1.2284, 1.4358, 2.1, 4.0172, 4.7706, 6.6822, 7.6156, 9.6652, 12.1668, 12.5982],
            [13.745, 13.863],
        ),
        (
            "BridgeData.mat --variable rz --rate 15",
            [0.2045, 0.3185, 0.4379, 0.5823, 0.8551, 1.1703],
            [],
        ),
    ],
)
def test_public_records(vibscan, options, clear, faint):
    modes = json.loads(vibscan(f"identify {AMBIENT}/{options} --json").out)["modes"]
    hertz = [mode["frequency_hz"] for mode in modes]
    assert hertz[: len(clear)] == pytest.approx(clear, rel=0.005)
    assert all(any(abs(each / f - 1) < 0.005 for f in faint) for each in hertz[len(clear) :])
