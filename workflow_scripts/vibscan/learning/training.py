"""Training of one classifying network (the tank paper's §3.2)."""

from itertools import pairwise
from typing import Any, Literal

import numpy as np
from pydantic import Field

from vibscan.learning.descent import Schedule, pad, train
from vibscan.learning.layers import (
    Arrays,
    dense,
    dense_weights,
    draw_dropout,
    dropout_gains,
    log_softmax,
)
from vibscan.learning.network import Network

# Classes are padded to a multiple of this, so that networks of like size share a compilation.
CLASS_BLOCK = 16
# A spread below this is the round-off of single precision, and is not blown up to one.
LEAST_SPREAD = 1e-5


class NetworkSettings(Schedule):
    """The networks and their training. The defaults are the paper's."""

    layers: int = Field(5, ge=1, le=20, description="Hidden ReLU layers.")
    neurons: int = Field(100, ge=1, le=2048, description="Neurons in each hidden layer.")
    dropout: float = Field(0.3, ge=0, lt=1, description="Dropout after each hidden layer.")
    scaling: Literal["standard", "minmax", "none"] = Field(
        "standard", description="Scaling of each input, fitted on the training records only."
    )


def train_network(
    inputs: np.ndarray,
    targets: np.ndarray,
    validation: np.ndarray,
    settings: NetworkSettings,
    random: np.random.Generator,
) -> Network:
    """Fit `inputs[record, input]` to `targets[record]`, which number the classes from 0.

    The records of the mask `validation` only decide when to stop. Their loss is Keras's
    `val_loss`: the unweighted mean cross-entropy plus the L2 penalty.
    """
    sizes = [inputs.shape[1], *[settings.neurons] * settings.layers, int(targets.max()) + 1]
    offset, scale = fit_scaling(inputs[~validation], settings.scaling)
    counts = np.bincount(targets[~validation], minlength=sizes[-1])
    class_weights = counts.sum() / (np.count_nonzero(counts) * np.maximum(counts, 1))

    def records(chosen: np.ndarray, weights: np.ndarray) -> Arrays:
        return {
            "inputs": pad((inputs[chosen] - offset) / scale, 1, _input_block(sizes[0])),
            "targets": pad(np.diag(weights)[targets[chosen]], 1, CLASS_BLOCK),
        }

    def dropout(steps: int) -> Arrays:
        shape = steps, settings.layers, settings.batch, settings.neurons
        return draw_dropout(shape, settings.dropout, random)

    trained = train(
        cross_entropy,
        _initial_weights(sizes, random),
        records(~validation, class_weights),
        records(validation, np.ones(sizes[-1])),
        settings,
        random,
        dropout,
    )
    losses = trained.validation_loss
    return Network(offset, scale, *_unpad(trained.weights, sizes), len(losses), float(losses.min()))


def cross_entropy(xp: Any, weights: dict[str, Any], batch: dict[str, Any]) -> Any:
    """Each record's loss. The one-hot `targets` carry their class's weight."""
    logs = log_softmax(xp, dense(xp, weights, batch["inputs"], gains=dropout_gains(xp, batch)))
    return -xp.sum(batch["targets"] * logs, axis=1)


def fit_scaling(inputs: np.ndarray, scaling: str = "standard") -> tuple[np.ndarray, np.ndarray]:
    """Each input's offset and scale."""
    if scaling == "standard":
        offset = inputs.mean(axis=0, dtype=np.float64).astype(np.float32)
        spread = np.sqrt(np.square(inputs - offset).mean(axis=0))
    elif scaling == "minmax":
        offset, spread = inputs.min(axis=0), np.ptp(inputs, axis=0)
    else:
        offset, spread = np.zeros_like(inputs[0]), np.ones_like(inputs[0])
    return offset, np.where(spread > LEAST_SPREAD, spread, 1)


def _input_block(inputs: int) -> int:
    """Unlike spare rows, spare inputs cost time at every step: only wide networks get many."""
    return 512 if inputs > 1536 else 64


def _initial_weights(sizes: list[int], random: np.random.Generator) -> Arrays:
    """The padding gets no gradient, so it stays."""
    arrays, last = dense_weights(sizes, random), len(sizes) - 2
    arrays["weights_0"] = pad(arrays["weights_0"], _input_block(sizes[0]))
    arrays[f"weights_{last}"] = pad(arrays[f"weights_{last}"], 1, CLASS_BLOCK)
    arrays[f"biases_{last}"] = pad(arrays[f"biases_{last}"], CLASS_BLOCK, fill=-1e30)
    return arrays


def _unpad(
    arrays: Arrays, sizes: list[int]
) -> tuple[tuple[np.ndarray, ...], tuple[np.ndarray, ...]]:
    shapes = list(enumerate(pairwise(sizes)))
    return (
        tuple(arrays[f"weights_{layer}"][:rows, :columns] for layer, (rows, columns) in shapes),
        tuple(arrays[f"biases_{layer}"][:columns] for layer, (_, columns) in shapes),
    )
