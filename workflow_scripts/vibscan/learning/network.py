"""A trained network, and its forward pass in NumPy."""

from dataclasses import dataclass

import numpy as np

from vibscan.learning.layers import dense, log_softmax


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


def probabilities(network: Network, inputs: np.ndarray) -> np.ndarray:
    """Probabilities [record, class] of unscaled `inputs[record, input]`."""
    # The weights are fewer than the inputs, so they take the scale. They cannot take the offset:
    # it may be 10⁵ times the scale, and single precision would lose the difference.
    layers = {f"weights_{n}": weights for n, weights in enumerate(network.weights)}
    layers |= {f"biases_{n}": biases for n, biases in enumerate(network.biases)}
    layers["weights_0"] = network.weights[0] / network.scale[:, None]
    return np.exp(log_softmax(np, dense(np, layers, inputs - network.offset)))
