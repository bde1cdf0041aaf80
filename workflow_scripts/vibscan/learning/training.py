"""Training of one network, with early stopping (the paper's §3.2)."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from vibscan.learning.network import Network, log_softmax_of_layers
from vibscan.values.errors import InputError
from vibscan.values.settings import Settings

# Arrays are padded to multiples of these, so that networks of like size share a compilation.
ROW_BLOCK, CLASS_BLOCK = 4096, 16
# A spread below this is the round-off of single precision, and is not blown up to one.
LEAST_SPREAD = 1e-5


class NetworkSettings(Settings):
    """The networks and their training. The defaults are the paper's."""

    layers: int = Field(5, ge=1, le=20, description="Hidden ReLU layers.")
    neurons: int = Field(100, ge=1, le=2048, description="Neurons in each hidden layer.")
    dropout: float = Field(0.3, ge=0, lt=1, description="Dropout after each hidden layer.")
    l2: float = Field(1e-4, ge=0, description="Penalty on the sum of the squared weights.")
    learning_rate: float = Field(1e-3, gt=0, le=1, description="Adam's learning rate.")
    batch: int = Field(32, ge=1, le=ROW_BLOCK, description="Records in a batch.")
    patience: int = Field(15, ge=1, description="Epochs to wait for a lower validation loss.")
    max_epochs: int = Field(200, ge=1, description="Epochs after which training stops anyway.")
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
    from vibscan.learning.epoch import run_epoch, to_tensor

    sizes = [inputs.shape[1], *[settings.neurons] * settings.layers, int(targets.max()) + 1]
    training, trained_targets = inputs[~validation], targets[~validation]
    offset, scale = _fit_scaling(training, settings.scaling)
    held_inputs, held_targets = (inputs[validation] - offset) / scale, targets[validation]
    one_hot = np.eye(sizes[-1])[trained_targets]
    counts = np.bincount(trained_targets)
    record_weights = len(training) / (np.count_nonzero(counts) * counts[trained_targets])

    data = [
        to_tensor(_pad((training - offset) / scale, ROW_BLOCK, _input_block(sizes[0]))),
        to_tensor(_pad(one_hot, ROW_BLOCK, CLASS_BLOCK)),
    ]
    state = [
        [to_tensor(value), *[to_tensor(np.zeros_like(value))] * 2]
        for value in _initial_parameters(sizes, random)
    ]
    rates = to_tensor([settings.learning_rate, settings.l2, settings.dropout], "float32")
    steps = -(-len(training) // settings.batch)

    best = Network(offset, scale, (), (), epochs=0, validation_loss=np.inf)
    for epoch in range(1, settings.max_epochs + 1):
        batches = _draw_batches(record_weights, settings, random)
        counters = np.int32((epoch - 1) * steps), np.int32(steps)
        state = run_epoch(state, *data, *map(to_tensor, (*batches, *counters)), rates)
        weights, biases = _unpad([value.numpy() for value, _, _ in state], sizes)
        logs = log_softmax_of_layers(weights, biases, held_inputs)
        loss = -logs[np.arange(len(logs)), held_targets].mean()
        loss += settings.l2 * sum(np.vdot(weight, weight) for weight in weights)
        if not np.isfinite(loss):
            raise InputError("training diverged; lower the network's learning_rate")
        if loss < best.validation_loss:
            best = Network(offset, scale, weights, biases, epoch, float(loss))
        elif epoch - best.epochs >= settings.patience:
            break
    return replace(best, epochs=epoch)


def _fit_scaling(inputs: np.ndarray, scaling: str) -> tuple[np.ndarray, np.ndarray]:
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


def _pad(array: np.ndarray, *blocks: int, fill: float = 0) -> np.ndarray:
    """Lengthen each axis to a multiple of its block, in single precision."""
    widths = [(0, -length % block) for length, block in zip(array.shape, blocks, strict=True)]
    return np.pad(array.astype(np.float32, copy=False), widths, constant_values=fill)


def _initial_parameters(sizes: list[int], random: np.random.Generator) -> list[np.ndarray]:
    """Glorot's uniform weights, then zero biases. The padding gets no gradient, so it stays."""
    weights = [random.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape)) for shape in pairwise(sizes)]
    biases = [np.zeros(size) for size in sizes[1:]]
    weights[0] = _pad(weights[0], _input_block(sizes[0]), 1)
    weights[-1] = _pad(weights[-1], 1, CLASS_BLOCK)
    biases[-1] = _pad(biases[-1], CLASS_BLOCK, fill=-1e30)
    return [value.astype(np.float32) for value in weights + biases]


def _unpad(
    values: list[np.ndarray], sizes: list[int]
) -> tuple[tuple[np.ndarray, ...], tuple[np.ndarray, ...]]:
    shapes = list(pairwise(sizes))
    return (
        tuple(values[layer][:rows, :columns] for layer, (rows, columns) in enumerate(shapes)),
        tuple(values[len(shapes) + layer][:columns] for layer, (_, columns) in enumerate(shapes)),
    )


def _draw_batches(
    record_weights: np.ndarray, settings: NetworkSettings, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One epoch's `rows`, `shares` and `kept`, as `run_epoch` takes them."""
    records, batch = len(record_weights), settings.batch
    capacity = -(-(records + -records % ROW_BLOCK) // batch)
    steps = -(-records // batch)
    rows, shares = np.zeros((capacity, batch), np.int32), np.zeros((capacity, batch), np.float32)
    order = random.permutation(records)
    batch_sizes = np.minimum(batch, records - np.arange(records) // batch * batch)
    rows.flat[:records] = order
    shares.flat[:records] = record_weights[order] / batch_sizes

    kept = np.zeros((capacity, settings.layers, batch, settings.neurons), bool)
    # Four 16-bit draws from each raw word: several times quicker than drawing floats.
    size = kept[:steps].size
    draws = random.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size]
    np.greater_equal(draws, int(settings.dropout * 2**16), out=kept[:steps].reshape(-1))
    return rows, shares, kept
