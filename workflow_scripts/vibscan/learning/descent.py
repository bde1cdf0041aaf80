"""The one trainer: mini-batch descent with early stopping, for any network and any loss."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import Field

from vibscan.learning.layers import Arrays
from vibscan.values.errors import InputError
from vibscan.values.settings import Settings

# Rows are padded to a multiple of this, so that sets of like size share a compilation.
ROW_BLOCK = 4096

Optimiser = Literal["adam", "adamax", "rmsprop", "sgd"]
# From (xp, weights, batch) to each record's loss. `xp` is NumPy, or TensorFlow's copy of it.
Loss = Callable[[Any, dict[str, Any], dict[str, Any]], Any]


class Schedule(Settings):
    optimiser: Optimiser = Field("adam", description="With Keras's default constants.")
    learning_rate: float = Field(1e-3, gt=0, le=1, description="The optimiser's learning rate.")
    l2: float = Field(1e-4, ge=0, description="Penalty on the sum of the squared weights.")
    batch: int = Field(32, ge=1, le=ROW_BLOCK, description="Records in a batch.")
    patience: int = Field(15, ge=1, description="Epochs to wait for a lower validation loss.")
    max_epochs: int = Field(200, ge=1, description="Epochs after which training stops anyway.")


@dataclass(frozen=True, eq=False)
class Trained:
    """The weights of the epoch with the least validation loss, and both losses by epoch."""

    weights: Arrays
    training_loss: np.ndarray
    validation_loss: np.ndarray


def train(
    loss: Loss,
    weights: Arrays,
    training: Arrays,
    validation: Arrays,
    schedule: Schedule,
    random: np.random.Generator,
    draw: Callable[[int], Arrays] = lambda _: {},
) -> Trained:
    """Descend from `weights`. The arrays of `training` and `validation` start with the record.

    `draw(steps)` gives an epoch's random arrays [step, ...], such as dropout's masks, which join
    the training batches only. Both losses are means, plus the penalty on all matrices of weights.
    """
    from vibscan.learning.epoch import epoch_of, to_tensors

    records = len(next(iter(training.values())))
    capacity = -(-(records + -records % ROW_BLOCK) // schedule.batch)
    steps = -(-records // schedule.batch)
    validation = {name: _single(array) for name, array in validation.items()}
    data = to_tensors({name: pad(_single(array), ROW_BLOCK) for name, array in training.items()})
    state = to_tensors({name: [w := _single(x), 0 * w, 0 * w] for name, x in weights.items()})
    rates = to_tensors(np.array([schedule.learning_rate, schedule.l2], np.float32))
    run_epoch = epoch_of(loss, schedule.optimiser)

    history: list[tuple[float, float]] = []
    best, best_epoch = weights, 0
    for epoch in range(schedule.max_epochs):
        plan = [*batches(records, schedule.batch, random), draw(steps)]
        rows, shares, drawn = to_tensors(plan, lambda array: pad(_single(array), capacity))
        counters = to_tensors([np.int32(epoch * steps), np.int32(steps)])
        state, total = run_epoch(state, data, rows, shares, drawn, *counters, rates)
        weights = {name: value.numpy() for name, (value, _, _) in state.items()}
        penalty = schedule.l2 * sum(float(np.vdot(w, w)) for w in weights.values() if w.ndim > 1)
        held = float(np.mean(loss(np, weights, validation))) + penalty
        if not np.isfinite(held):
            raise InputError("training diverged; lower the network's learning_rate")
        history.append((float(total) / steps + penalty, held))
        if epoch == 0 or held < history[best_epoch][1]:
            best, best_epoch = weights, epoch
        elif epoch - best_epoch >= schedule.patience:
            break
    return Trained(best, *np.transpose(history))


def batches(records: int, size: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """One epoch's `rows[step, slot]`, and each one's share of its batch; 0 for a spare slot."""
    sizes = np.minimum(size, records - np.arange(records) // size * size)
    rows, shares = pad(random.permutation(records), size), pad(1 / sizes, size)
    return rows.reshape(-1, size), shares.reshape(-1, size)


def pad(array: np.ndarray, *blocks: int, fill: float = 0) -> np.ndarray:
    """Lengthen each of the first axes to a multiple of its block."""
    widths = [(0, -length % block) for length, block in zip(array.shape, blocks, strict=False)]
    return np.pad(array, widths + [(0, 0)] * (array.ndim - len(blocks)), constant_values=fill)


def _single(array: np.ndarray) -> np.ndarray:
    return array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array
