import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from vibscan.commands.trained import _at_lines
from vibscan.learning.classifier import Classifier
from vibscan.learning.model import Model, write_model
from vibscan.learning.network import Network
from vibscan.measurements.frf_csv import write_frf
from vibscan.structures.tank import read_tank
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf

TANK = read_tank(Path(__file__).parents[1] / "workflow/tank.yaml")
BAND, LINES = np.linspace(100, 130, 92), np.array([0, 40, 91])


def loudest(classes, inputs):
    """Picks the class whose input is the largest; the inputs are by line, then by channel."""
    network = Network(np.zeros(6), np.ones(6), (np.eye(6)[:, inputs],), (np.zeros(2),), 1, 0.0)
    return Classifier(np.array(classes), (network,), False)


MODEL = Model(
    {
        "level": loudest([1, 2], [0, 2]),
        "sector": loudest([1, 3], [2, 3]),
        "severity": loudest([1, 2], [0, 4]),
    },
    LINES,
    {0.5: BAND[LINES], 1.0: BAND[LINES] / 2},
    ("push_A", "push_B"),
    TANK.model_dump(mode="json", exclude={"mesh", "shell"}),
    (0.25, 0.7),
)
DIAGNOSE = "diagnose tank.yaml a.csv --model method --json"


def oscillator(hertz):
    """Loudest at the middle line and in channel B; the first line is a little over the last."""
    values = 1 / (114**2 * (1 + 0.02j) - hertz[:, None] ** 2) * [1, 2]
    return Frf(hertz, values, TANK.channels)


@pytest.fixture
def prepare(vibscan):
    def write(frf=None, **changes):
        write_frf("a.csv", frf or oscillator(BAND))
        write_model(Path("method/model.zarr"), replace(MODEL, **changes))

    return write


@pytest.mark.parametrize(("quantity", "power"), [("receptance", 0), ("Accelerance", 2)])
def test_the_classes_become_a_patch(vibscan, prepare, quantity, power):
    frf = oscillator(BAND)
    prepare(replace(frf, values=frf.values * (2j * np.pi * BAND[:, None]) ** power))
    [entry] = json.loads(vibscan(f"{DIAGNOSE} --fill 0.5 --quantity {quantity}").out)
    assert (entry["verdict"], entry["fill"]) == ("damaged", 0.5)
    place = {"height_m": [0.05695, 0.1139], "angle_deg": [180, 270]}
    assert entry["damage"] == [{"level": 2, "sector": 3, "loss": 0.25} | place]
    assert "cannot say healthy or unknown" in entry["reason"]


def test_a_sole_fill_and_a_sole_loss_need_no_choice_nor_tensorflow(prepare):
    classifiers = {name: MODEL.classifiers[name] for name in ("level", "sector")}
    prepare(classifiers=classifiers, hertz={0.5: BAND[LINES]}, losses=(0.4,))
    script = """
import sys
from vibscan.commands import diagnose
[found] = diagnose("tank.yaml", "a.csv", model="method/model.zarr")
assert (found.fill, found.damage) == (0.5, ((2, 3, 0.4),)) and "tensorflow" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("hertz", "tolerance"),
    [
        (BAND[LINES], 0),
        (BAND.round(3), 1e-3),
        (np.arange(99.9, 131, BAND[1] - BAND[0]), 0.01),
        (np.linspace(90, 140, 777), 1e-5),
    ],
)
def test_a_record_is_taken_at_the_models_lines(hertz, tolerance):
    taken = _at_lines(oscillator(hertz), MODEL, BAND[LINES])
    np.testing.assert_allclose(taken, oscillator(BAND[LINES]).values, rtol=tolerance)


@pytest.mark.parametrize(
    "hertz", [np.linspace(100, 130, 80), BAND[1:], BAND[:-1], np.delete(BAND, 40), BAND[:1]]
)
def test_a_coarser_or_shorter_grid_is_refused(hertz):
    with pytest.raises(InputError, match=r"100 to 130 Hz in steps of at most 0\.3297"):
        _at_lines(oscillator(hertz), MODEL, BAND[LINES])


@pytest.mark.parametrize(
    ("changes", "fill", "message"),
    [
        ({}, "", "method: fill: give --fill, as one of the model's: 0.5, 1"),
        ({}, "--fill 0.6", "one of the model's"),
        ({"structure": MODEL.structure | {"radius": 2}}, "--fill 0.5", "another radius"),
        ({"classifiers": {"level": MODEL.classifiers["level"]}}, "", "the sector or severity"),
        (
            {"frf": Frf(BAND, oscillator(BAND).values[:, :1], TANK.channels[:1])},
            "--fill 0.5",
            "a.csv: the model needs every channel; add push_B",
        ),
    ],
)
def test_what_the_model_was_not_made_for_is_refused(vibscan, prepare, changes, fill, message):
    prepare(**changes)
    assert message in vibscan(f"{DIAGNOSE} {fill}", status=2).err
