"""A trained network, and its forward pass in NumPy."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Network:
    """Dense ReLU layers and a softmax, applied to `(inputs - offset) / scale`.

    A layer is `weights[layer][input, output]` and `biases[layer][output]`. `epochs` counts all
    that were run; the weights are those of the epoch with the least `validation_loss`.
    """

    offset: np.ndarray
    scale: np.ndarray
    weights: tuple[np.ndarray, ...]
    biases: tuple[np.ndarray, ...]
    epochs: int
    validation_loss: float


def log_softmax_of_layers(
    weights: tuple[np.ndarray, ...], biases: tuple[np.ndarray, ...], signal: np.ndarray
) -> np.ndarray:
    """Natural logarithm of the probabilities [record, class] of scaled `signal[record, input]`."""
    for weight, bias in zip(weights[:-1], biases[:-1], strict=True):
        signal = signal @ weight
        signal += bias
        np.maximum(signal, 0, out=signal)
    logits = signal @ weights[-1] + biases[-1]
    logits -= logits.max(axis=1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))


def probabilities(network: Network, inputs: np.ndarray) -> np.ndarray:
    """Probabilities [record, class] of unscaled `inputs[record, input]`."""
    # The weights are fewer than the inputs, so they take the scale. They cannot take the offset:
    # it may be 10⁵ times the scale, and single precision would lose the difference.
    weights = (network.weights[0] / network.scale[:, None], *network.weights[1:])
    return np.exp(log_softmax_of_layers(weights, network.biases, inputs - network.offset))
