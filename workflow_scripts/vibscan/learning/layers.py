"""The layers of every network, written once for NumPy and for TensorFlow's copy of it, `xp`."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal

import numpy as np

Arrays = dict[str, np.ndarray]
Activation = Literal["relu", "selu", "tanh", "sigmoid", "leaky_relu"]

SELU_GAIN, SELU_FLOOR = 1.05070098, 1.67326324  # Klambauer et al. 2017
ACTIVATIONS: dict[Activation, Callable[[Any, Any], Any]] = {
    "relu": lambda xp, x: x * xp.asarray(x > 0, x.dtype),
    "leaky_relu": lambda xp, x: xp.maximum(x, 0.2 * x),
    "selu": lambda xp, x: (
        SELU_GAIN * xp.where(x > 0, x, SELU_FLOOR * (xp.exp(xp.minimum(x, 0 * x)) - 1))
    ),
    "tanh": lambda xp, x: xp.tanh(x),
    "sigmoid": lambda xp, x: 0.5 + 0.5 * xp.tanh(0.5 * x),
}


def glorot(inputs: int, outputs: int, random: np.random.Generator) -> np.ndarray:
    """Glorot's uniform weights [input, output]."""
    limit = np.sqrt(6 / (inputs + outputs))
    return (limit * random.uniform(-1, 1, (inputs, outputs))).astype(np.float32)


def dense_weights(sizes: Sequence[int], random: np.random.Generator, name: str = "") -> Arrays:
    """The start of layers that lead from `sizes[0]` inputs to `sizes[-1]` outputs."""
    arrays = {}
    for layer, (inputs, outputs) in enumerate(pairwise(sizes)):
        arrays[f"{name}weights_{layer}"] = glorot(inputs, outputs, random)
        arrays[f"{name}biases_{layer}"] = np.zeros(outputs, np.float32)
    return arrays


def dense(
    xp: Any,
    weights: Mapping[str, Any],
    signal: Any,
    name: str = "",
    activation: Activation = "relu",
    gains: Any = None,
) -> Any:
    """`signal[..., input]` through the layers of `dense_weights`, the last of them linear.

    `gains[layer]` multiplies each hidden layer's output, for dropout.
    """
    last = sum(key.startswith(f"{name}weights_") for key in weights) - 1
    for layer in range(last + 1):
        signal = signal @ weights[f"{name}weights_{layer}"] + weights[f"{name}biases_{layer}"]
        if layer < last:
            signal = ACTIVATIONS[activation](xp, signal)
            signal = signal if gains is None else signal * gains[layer]
    return signal


def convolve(xp: Any, weights: Mapping[str, Any], signal: Any, name: str) -> Any:
    """A linear convolution of `signal[record, place, channel]`, with no padding.

    Its weights are `dense_weights([width * channels, kernels], random, name)`.
    """
    _, places, channels = signal.shape
    width = weights[f"{name}weights_0"].shape[0] // channels
    shifted = [signal[:, start : places - width + 1 + start] for start in range(width)]
    return dense(xp, weights, xp.concatenate(shifted, axis=2), name)


def log_softmax(xp: Any, logits: Any) -> Any:
    """The logarithm of the probabilities, along the last axis."""
    logits = logits - xp.max(logits, axis=-1, keepdims=True)
    return logits - xp.log(xp.sum(xp.exp(logits), axis=-1, keepdims=True))


def draw_dropout(shape: tuple[int, ...], share: float, random: np.random.Generator) -> Arrays:
    """The mask `kept[step, layer, record, neuron]`, and each step's `boost` of what it spares."""
    # Four 16-bit draws from each raw word: several times quicker than drawing floats.
    size = int(np.prod(shape))
    draws = random.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size]
    kept = (draws >= int(share * 2**16)).reshape(shape)
    return {"kept": kept, "boost": np.full(len(kept), 1 / (1 - share))}


def dropout_gains(xp: Any, batch: Mapping[str, Any]) -> Any:
    """For `dense`, if the batch holds a step of `draw_dropout`."""
    return xp.asarray(batch["kept"], "float32") * batch["boost"] if "kept" in batch else None
