"""A damage detector: its classifiers, what they were made for, and its folder."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vibscan.datasets.store import read_store, write_store
from vibscan.learning.classifier import Classifier, predict
from vibscan.learning.features import log_magnitude
from vibscan.learning.network import Network
from vibscan.values.errors import InputError

KIND = "model"
# Relative: frequencies that went through a text file or single precision still match.
HERTZ_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Model:
    """A classifier for each attribute of the damage.

    `lines` index the band, `hertz[fill]` are their frequencies, and `structure` is the JSON
    description of what was simulated. Severity n stands for the fraction `losses[n - 1]`.
    """

    classifiers: dict[str, Classifier]
    lines: np.ndarray
    hertz: dict[float, np.ndarray]
    channels: tuple[str, ...]
    structure: dict[str, Any]
    losses: tuple[float, ...] = ()


def classify(
    model: Model,
    response: np.ndarray,
    *,
    hertz: np.ndarray,
    channels: Sequence[str],
    structure: dict[str, Any],
) -> dict[str, np.ndarray]:
    """Each attribute's labels [record] for the complex `response[record, line, channel]`.

    The response is at the model's lines only: `hertz[line]`, or `hertz[record, line]` for records
    of several fills.
    """
    check_structure(model, structure)
    if tuple(channels) != model.channels:
        raise InputError(
            f"channels: the model takes {', '.join(model.channels)}, in this order, "
            f"not {', '.join(channels)}"
        )
    _check_axis(model, np.atleast_2d(hertz))
    expected = (len(response), len(model.lines), len(model.channels))
    if response.shape != expected:
        raise InputError(
            f"response: expected {expected} records, lines and channels, not {response.shape}"
        )
    if not response.any(axis=(1, 2)).all():
        raise InputError("response: leave out the records that hold no signal")
    features = log_magnitude(response)
    return {name: predict(classifier, features) for name, classifier in model.classifiers.items()}


def check_structure(model: Model, structure: dict[str, Any]) -> None:
    """Raise an InputError unless the model was made for this description."""
    # Through JSON, so that a tuple equals the list that the folder gives back.
    known, given = json.loads(json.dumps([model.structure, structure]))
    # Like the mesh, `sloshing` says how the structure is modelled, and not what it is.
    keys = [key for key in known | given if key != "sloshing"]
    if differing := [key for key in keys if known.get(key) != given.get(key)]:
        raise InputError(
            f"structure: the model was made for another {', '.join(differing)}; "
            "train a model for this structure"
        )


def _check_axis(model: Model, hertz: np.ndarray) -> None:
    axes = np.stack(list(model.hertz.values()))
    if hertz.shape[1] == axes.shape[1]:
        matches = np.abs(hertz[:, None] - axes) <= HERTZ_TOLERANCE * axes
        if matches.all(axis=2).any(axis=1).all():
            return
    raise InputError(
        f"hertz: not the model's {axes.shape[1]} lines at any of its fills "
        f"({', '.join(map(str, model.hertz))}); take the response at `model.hertz[fill]`"
    )


def write_model(path: Path, model: Model) -> None:
    """Write the folder `path`, whole or not at all."""
    arrays = {"lines": np.asarray(model.lines), "hertz": np.stack(list(model.hertz.values()))}
    classifiers = []
    for index, (attribute, classifier) in enumerate(model.classifiers.items()):
        networks = classifier.networks
        stacks = {
            "offset": [network.offset for network in networks],
            "scale": [network.scale for network in networks],
        }
        for layer in range(len(networks[0].weights)):
            stacks[f"weights_{layer}"] = [network.weights[layer] for network in networks]
            stacks[f"biases_{layer}"] = [network.biases[layer] for network in networks]
        arrays |= {f"classifier_{index}_{name}": np.stack(stack) for name, stack in stacks.items()}
        classifiers.append(
            {
                "attribute": attribute,
                "classes": classifier.classes.tolist(),
                "by_channel": classifier.by_channel,
                "layers": len(networks[0].weights),
                "epochs": [network.epochs for network in networks],
                "validation_loss": [network.validation_loss for network in networks],
            }
        )
    attributes = {
        "classifiers": classifiers,
        "fills": [float(fill) for fill in model.hertz],
        "channels": list(model.channels),
        "structure": model.structure,
        "losses": list(model.losses),
    }
    write_store(path, KIND, arrays, attributes)


def read_model(path: Path) -> Model:
    """The model in the folder `path`. An incomplete or corrupt one raises InputError."""
    arrays, attributes = read_store(path, KIND)
    classifiers = {}
    for index, entry in enumerate(attributes["classifiers"]):
        prefix, layers = f"classifier_{index}", range(entry["layers"])
        networks = tuple(
            Network(
                offset=arrays[f"{prefix}_offset"][member],
                scale=arrays[f"{prefix}_scale"][member],
                weights=tuple(arrays[f"{prefix}_weights_{layer}"][member] for layer in layers),
                biases=tuple(arrays[f"{prefix}_biases_{layer}"][member] for layer in layers),
                epochs=epochs,
                validation_loss=entry["validation_loss"][member],
            )
            for member, epochs in enumerate(entry["epochs"])
        )
        classes = np.array(entry["classes"])
        classifiers[entry["attribute"]] = Classifier(classes, networks, entry["by_channel"])
    hertz = dict(zip(attributes["fills"], arrays["hertz"], strict=True))
    channels, losses = tuple(attributes["channels"]), tuple(attributes["losses"])
    return Model(classifiers, arrays["lines"], hertz, channels, attributes["structure"], losses)
