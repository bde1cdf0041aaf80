import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest

from vibscan.learning.classifier import train_classifier
from vibscan.learning.features import log_magnitude
from vibscan.learning.model import Model, classify, read_model, write_model
from vibscan.learning.training import NetworkSettings
from vibscan.values.errors import InputError

LEVELS = np.arange(120) % 3 + 1
RESPONSE = (1 + 9j * np.eye(3)[LEVELS - 1])[..., None] * [1e-6, 2e-6]
HERTZ = {0.5: np.array([10.0, 11.0, 15.0]), 1.0: np.array([8.0, 9.0, 12.0])}
STRUCTURE = {"radius": 0.5, "courses": (1, 2)}
GIVEN = {
    "response": RESPONSE,
    "hertz": HERTZ[1.0],
    "channels": ("a", "b"),
    "structure": STRUCTURE,
}


@pytest.fixture(scope="module")
def model():
    features, validation = log_magnitude(RESPONSE), np.arange(120) < 24
    settings = NetworkSettings(layers=2, neurons=16, max_epochs=20, learning_rate=0.01)
    classifiers = {
        name: train_classifier(features, labels, validation, settings, 0, by_channel=by_channel)
        for name, labels, by_channel in [("level", LEVELS, False), ("a/b", 2 * LEVELS, True)]
    }
    return Model(classifiers, np.array([0, 4, 9]), HERTZ, ("a", "b"), STRUCTURE)


@pytest.fixture
def folder(model, tmp_path):
    write_model(tmp_path / "model", model)
    return tmp_path / "model"


def test_a_folder_gives_back_the_model(model, folder):
    read = read_model(folder)
    np.testing.assert_equal(asdict(read), asdict(model))
    mixed = np.array([HERTZ[0.5], HERTZ[1.0]] * 60)
    labels = classify(read, **GIVEN | {"hertz": mixed})
    np.testing.assert_equal(labels, {"level": LEVELS, "a/b": 2 * LEVELS})


def test_a_folder_that_lost_its_weights_is_refused(folder):
    (folder / "classifier_0_weights_1/c/0/0/0").unlink()
    with pytest.raises(InputError, match="corrupt"):
        read_model(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hertz": HERTZ[1.0] * 1.0001}, "hertz"),
        ({"hertz": np.array([10.0, 9.0, 12.0])}, "hertz"),
        ({"hertz": HERTZ[1.0][:2]}, "hertz"),
        ({"channels": ("b", "a")}, "channels"),
        ({"structure": STRUCTURE | {"radius": 0.6}}, "structure.*radius"),
        ({"structure": STRUCTURE | {"roof": 1}}, "structure.*roof"),
        ({"response": RESPONSE[:, :2]}, "response"),
        ({"response": RESPONSE * np.nan}, "NaN"),
        ({"response": RESPONSE * 0}, "no signal"),
    ],
)
def test_what_the_model_was_not_made_for_is_refused(model, change, message):
    with pytest.raises(InputError, match=message):
        classify(model, **GIVEN | change)


def test_prediction_needs_no_tensorflow(folder):
    script = """
import sys, numpy as np
from vibscan.learning.model import classify, read_model
model = read_model(sys.argv[1])
classify(model, np.ones((1, 3, 2)), hertz=model.hertz[1], channels=model.channels,
         structure=model.structure)
assert "tensorflow" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, folder], check=True)
