"""One epoch as one XLA program. Importing this module imports TensorFlow."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

# TensorFlow reads these as it loads. Its oneDNN kernels, which XLA does not use, print a banner.
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"

import tensorflow as tf

# A program that has already run TensorFlow has fixed its threads, and keeps them.
with suppress(RuntimeError):
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)

# Keras's defaults.
MEAN_DECAY, SQUARE_DECAY, RMSPROP_DECAY, EPSILON = 0.9, 0.999, 0.9, 1e-7


def to_tensors(arrays: Any, prepare: Callable = lambda array: array) -> Any:
    """The same nest of lists and dictionaries, of tensors."""
    return tf.nest.map_structure(lambda array: tf.convert_to_tensor(prepare(array)), arrays)


@cache
def epoch_of(loss: Callable, optimiser: str) -> Callable:
    """The program that trains on this loss. Only its arguments' shapes cause a new compilation."""

    @tf.function(jit_compile=True, autograph=False)
    def run_epoch(
        state: dict[str, list[tf.Tensor]],
        data: dict[str, tf.Tensor],
        rows: tf.Tensor,
        shares: tf.Tensor,
        drawn: dict[str, tf.Tensor],
        steps_done: tf.Tensor,
        steps: tf.Tensor,
        rates: tf.Tensor,
    ) -> tuple:
        """The state after `steps` batches, and the sum of their losses.

        `state` holds each weight's value and its optimiser's two averages. A batch is `drawn[step]`
        and the `rows[step]` of `data`. `rates` are the learning rate and L2.
        """
        learning_rate, l2 = tf.unstack(rates)

        def train_batch(step: tf.Tensor, state: dict, total: tf.Tensor) -> tuple:
            weights = {name: value for name, (value, _, _) in state.items()}
            batch = {name: tf.gather(x, tf.gather(rows, step)) for name, x in data.items()}
            batch |= {name: tf.gather(x, step) for name, x in drawn.items()}
            with tf.GradientTape() as tape:
                tape.watch(weights)
                losses = tf.cast(loss(tf.experimental.numpy, weights, batch), tf.float32)
                batch_loss = tf.reduce_sum(losses * tf.gather(shares, step))
            count, updated = tf.cast(steps_done + step + 1, tf.float32), {}
            for name, slope in tape.gradient(batch_loss, weights).items():
                value, *averages = state[name]
                if value.shape.rank > 1:
                    slope += 2 * l2 * value
                direction, *averages = _direction(optimiser, slope, *averages, count=count)
                updated[name] = [value - learning_rate * direction, *averages]
            return step + 1, updated, total + batch_loss

        return tf.while_loop(lambda step, *_: step < steps, train_batch, (0, state, 0.0))[1:]

    return run_epoch


def _direction(
    optimiser: str, slope: tf.Tensor, mean: tf.Tensor, size: tf.Tensor, *, count: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """The step per learning rate, and the running averages of the slope and of its size."""
    if optimiser == "sgd":
        return slope, mean, size
    if optimiser == "rmsprop":
        size += (1 - RMSPROP_DECAY) * (slope * slope - size)
        return slope / tf.sqrt(size + EPSILON), mean, size
    mean += (1 - MEAN_DECAY) * (slope - mean)
    gain = 1 / (1 - MEAN_DECAY**count)
    if optimiser == "adamax":
        size = tf.maximum(SQUARE_DECAY * size, tf.abs(slope))
        return gain * mean / (size + EPSILON), mean, size
    size += (1 - SQUARE_DECAY) * (slope * slope - size)
    return gain * tf.sqrt(1 - SQUARE_DECAY**count) * mean / (tf.sqrt(size) + EPSILON), mean, size
