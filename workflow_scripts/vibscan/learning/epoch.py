"""One epoch of Adam as one XLA program. Importing this module imports TensorFlow."""

import os
from contextlib import suppress

# TensorFlow reads these as it loads. Its oneDNN kernels, which XLA does not use, print a banner.
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"

import tensorflow as tf

# A program that has already run TensorFlow has fixed its threads, and keeps them.
with suppress(RuntimeError):
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)

# Keras's defaults.
MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-7

to_tensor = tf.convert_to_tensor


@tf.function(jit_compile=True, autograph=False)
def run_epoch(
    state: list[list[tf.Tensor]],
    inputs: tf.Tensor,
    targets: tf.Tensor,
    rows: tf.Tensor,
    shares: tf.Tensor,
    kept: tf.Tensor,
    steps_done: tf.Tensor,
    steps: tf.Tensor,
    rates: tf.Tensor,
) -> list[list[tf.Tensor]]:
    """The state after `steps` batches; only the arguments' shapes cause a new compilation.

    `state` holds [value, Adam's mean, Adam's mean square] of each layer's weights, then of each
    layer's biases. A batch takes `rows[step, slot]` of `inputs[record, input]` and of the one-hot
    `targets[record, class]`, weighs their losses by `shares[step, slot]`, and drops the neurons
    outside `kept[step, layer, slot, neuron]`. `rates` are the learning rate, L2 and dropout.
    """
    learning_rate, l2, dropout = tf.unstack(rates)
    layers = len(state) // 2

    def train_batch(step: tf.Tensor, state: list[list[tf.Tensor]]) -> tuple:
        values = [value for value, _, _ in state]
        weights, biases = values[:layers], values[layers:]
        gains = tf.unstack(tf.cast(tf.gather(kept, step), tf.float32) / (1 - dropout))
        batch = tf.gather(rows, step)
        signal = tf.gather(inputs, batch)
        with tf.GradientTape() as tape:
            tape.watch(values)
            for weight, bias, gain in zip(weights, biases, gains, strict=False):
                signal = tf.nn.relu(signal @ weight + bias) * gain
            logits = signal @ weights[-1] + biases[-1]
        # The gradient of the cross-entropy with respect to the logits.
        errors = tf.nn.softmax(logits) - tf.gather(targets, batch)
        slopes = tape.gradient(logits, values, errors * tf.gather(shares, step)[:, None])

        count = tf.cast(steps_done + step + 1, tf.float32)
        stride = learning_rate * tf.sqrt(1 - SQUARE_DECAY**count) / (1 - MEAN_DECAY**count)
        updated = []
        for index, ((value, mean, square), slope) in enumerate(zip(state, slopes, strict=True)):
            if index < layers:
                slope += 2 * l2 * value
            mean += (1 - MEAN_DECAY) * (slope - mean)
            square += (1 - SQUARE_DECAY) * (slope * slope - square)
            updated.append([value - stride * mean / (tf.sqrt(square) + EPSILON), mean, square])
        return step + 1, updated

    return tf.while_loop(lambda step, _: step < steps, train_batch, (0, state))[1]
