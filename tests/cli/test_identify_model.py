import json
import subprocess
import sys

import numpy as np
import pytest

from vibscan.identification.learned import model as models
from vibscan.identification.learned.model import Model, Scope, write_model
from vibscan.identification.simulation import respond, three_storeys
from vibscan.learning.descent import Trained

LINE = "identify a.npy --rate 64 --json --model m"


def save_model(hertz=(1, 18.4)):
    """It weighs all candidates alike."""
    weights = {"weights_0": np.zeros((232, 507)), "biases_0": np.zeros(507)}
    weights |= {name: np.ones(232) for name in ("mean", "scale", "least", "most")}
    heads = {"grid": Trained(weights, np.ones(1), np.ones(1))}
    write_model("m/grid-weight.zarr", Model("grid-weight", heads, Scope(hertz, (0.01, 0.08), 300)))


def frame(seconds=300):
    record, truth = three_storeys(2, 0.015, np.random.default_rng(1), rate=64, seconds=seconds)
    return record.values, truth


def test_the_model_gives_the_damping_whatever_the_band_and_units(vibscan):
    save_model()
    values, truth = frame(600)
    np.save("a.npy", values)
    modes = json.loads(vibscan(LINE).out)["modes"]
    for mode, true in zip(modes, truth, strict=True):
        assert mode["frequency_hz"] == pytest.approx(true.frequency_hz, rel=0.01)
        assert mode["damping_ratio"] == pytest.approx(true.damping_ratio, rel=0.3)
        assert mode["damping_interval"] is None
    np.save("a.npy", values * [1, 1000, 0.01])
    [second] = json.loads(vibscan(f"{LINE}/grid-weight.zarr --band 4 6").out)["modes"]
    assert second["damping_ratio"] == pytest.approx(modes[1]["damping_ratio"], rel=0.01)


def test_modes_outside_the_training_are_refused_by_name(vibscan):
    save_model(hertz=(1, 10))
    forces = np.random.default_rng(0).standard_normal((600 * 64, 4))
    shapes = np.array([[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, -1, 1], [1, -1, 1, -1.0]])
    poles = np.array([1.5, 4, 8, 16]), np.array([0.12, 0.02, 0.004, 0.03])
    values, _ = respond(*poles, shapes, forces, 64)
    np.save("a.npy", values + 0.05 * np.random.default_rng(1).standard_normal(values.shape))
    found = json.loads(vibscan(LINE).out)
    assert [round(mode["frequency_hz"]) for mode in found["modes"]] == [4]
    refusals = [note for note in found["notes"] if "refuses" in note]
    assert [note.split("trained on ")[1] for note in refusals] == [
        *["1 to 8 %."] * 2,
        "1 to 10 Hz.",
    ]


def test_a_mode_beside_a_tone_is_refused(vibscan):
    save_model()
    values, _ = frame()
    tone = np.sin(2 * np.pi * 2.3 / 64 * np.arange(len(values)))
    np.save("a.npy", values + np.outer(tone, values.std(axis=0) / 2))
    found = json.loads(vibscan(LINE).out)
    assert [mode["frequency_hz"] > 3 for mode in found["modes"]] == [True, True]
    assert "the tone at 2.3 Hz" in " ".join(found["notes"])


def test_noise_gives_no_modes_and_tensorflow_is_not_loaded(vibscan):
    save_model()
    np.save("a.npy", np.random.default_rng(0).standard_normal((300 * 64, 2)))
    assert json.loads(vibscan(LINE).out)["modes"] == []
    np.save("a.npy", frame()[0])
    code = (
        "import sys; from vibscan.commands import identify; "
        "print(len(identify('a.npy', rate=64, model='m').modes), 'tensorflow' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "3 False\n"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("a.npy --method grid-weight", "not 'grid-weight' without it"),
        ("a.npy --model m --method efdd", "not 'efdd' with it"),
        ("a.npy --model m --method step-wise", "use --method grid-weight"),
        ("a.npy --model nowhere", "holds no damping model"),
        ("a.npy --model old", "format version 0"),
        ("short.npy --model m", "supply 200 s or more"),
        ("gap.npy --model m", "has gaps"),
    ],
)
def test_mistakes(vibscan, monkeypatch, tmp_path, options, words):
    with monkeypatch.context() as patch:
        patch.setattr(models, "FORMAT_VERSION", 0)
        save_model()
    (tmp_path / "m").rename("old")
    save_model()
    values, _ = frame()
    np.save("a.npy", values)
    np.save("short.npy", values[:6400])
    values[5000:6000] = np.nan
    np.save("gap.npy", values)
    assert words in vibscan(f"identify --rate 64 {options}", status=2).err
