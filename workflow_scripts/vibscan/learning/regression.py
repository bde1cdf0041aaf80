"""Networks that map a row of inputs to a row of numbers: the frame paper's DFNN and DCNN."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from pydantic import Field

from vibscan.learning.descent import ROW_BLOCK, Loss, Optimiser, Schedule, train
from vibscan.learning.layers import (
    ACTIVATIONS,
    Activation,
    Arrays,
    convolve,
    dense,
    dense_weights,
    draw_dropout,
    dropout_gains,
)
from vibscan.learning.training import fit_scaling

CHUNK = 256  # records that NumPy takes at once, since a convolution's output is large

Examples = tuple[np.ndarray, np.ndarray]  # inputs[record, input], targets[record, output]


class Architecture(Schedule):
    """A network and its training. The defaults are the paper's DCNN for the portal frame."""

    layers: int = Field(4, ge=1, le=20, description="Hidden dense layers.")
    neurons: int = Field(500, ge=1, le=4096, description="Neurons in each of them.")
    activation: Activation = Field("selu", description="Of the dense and convolutional layers.")
    dropout: float = Field(0.2, ge=0, lt=1, description="Dropout after each hidden dense layer.")
    convolutions: int = Field(1, ge=0, le=8, description="Convolutional layers, each pooled by 2.")
    kernels: int = Field(128, ge=1, le=1024, description="Kernels in each of them.")
    kernel_size: int = Field(5, ge=1, description="Inputs that a kernel spans.")
    optimiser: Optimiser = Field("adamax", description="With Keras's default constants.")
    l2: float = Field(0, ge=0, description="Penalty on the sum of the squared weights.")
    batch: int = Field(64, ge=1, le=ROW_BLOCK, description="Records in a batch.")

    def places(self, inputs: int) -> int:
        """The length of the row that the last pooling leaves."""
        for _ in range(self.convolutions):
            inputs = (inputs - self.kernel_size + 1) // 2
        return inputs


@dataclass(frozen=True, eq=False)
class Regressor:
    """A trained network. Its mean squared errors by epoch are in the targets' own units."""

    weights: Arrays
    activation: Activation
    offset: np.ndarray  # [input]
    scale: np.ndarray  # [input]
    gain: float  # the targets' unit
    errors: np.ndarray  # [epoch, (training, validation)]

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        scaled = ((inputs - self.offset) / self.scale).astype(np.float32)
        return self.gain * forward(np, self.weights, scaled, self.activation)

    def stored(self) -> tuple[Arrays, dict[str, Any]]:
        """The arrays and attributes of its store."""
        arrays = self.weights | {"offset": self.offset, "scale": self.scale, "errors": self.errors}
        return arrays, {"activation": self.activation, "gain": self.gain}

    @staticmethod
    def restored(arrays: Arrays, attributes: dict[str, Any]) -> "Regressor":
        weights = {name: x for name, x in arrays.items() if "weights_" in name or "biases_" in name}
        scaling = arrays["offset"], arrays["scale"], attributes["gain"]
        return Regressor(weights, attributes["activation"], *scaling, arrays["errors"])


def train_regressor(
    training: Examples, validation: Examples, settings: Architecture, random: np.random.Generator
) -> Regressor:
    """Least mean squared error (Eq. 8). The validation records only decide when to stop."""
    offset, scale = fit_scaling(training[0])
    # A fresh network's outputs are of order 1, and so are the targets in this unit.
    gain = float(training[1].max())

    def records(inputs: np.ndarray, targets: np.ndarray) -> Arrays:
        return {"inputs": (inputs - offset) / scale, "targets": targets / gain}

    def dropout(steps: int) -> Arrays:
        shape = steps, settings.layers, settings.batch, settings.neurons
        return draw_dropout(shape, settings.dropout, random) if settings.dropout else {}

    trained = train(
        squared_error(settings.activation),
        initial_weights(len(offset), training[1].shape[1], settings, random),
        records(*training),
        records(*validation),
        settings,
        random,
        dropout,
    )
    errors = gain**2 * np.column_stack([trained.training_loss, trained.validation_loss])
    return Regressor(trained.weights, settings.activation, offset, scale, gain, errors)


def initial_weights(
    inputs: int, outputs: int, settings: Architecture, random: np.random.Generator
) -> Arrays:
    weights, channels = Arrays(), 1
    for layer in range(settings.convolutions):
        sizes = [settings.kernel_size * channels, settings.kernels]
        weights |= dense_weights(sizes, random, f"convolution{layer}_")
        channels = settings.kernels
    sizes = [settings.places(inputs) * channels, *[settings.neurons] * settings.layers, outputs]
    weights |= dense_weights(sizes, random)
    # Most targets are 0, and a network that starts there need not unlearn its random answers.
    weights[f"weights_{settings.layers}"] *= 0.1
    return weights


def forward(
    xp: Any, weights: dict[str, Any], signal: Any, activation: Activation, gains: Any = None
) -> Any:
    """`signal[record, input]` through the convolutions (Eq. 6), then the dense layers (Eq. 7)."""
    if xp is np and len(signal) > CHUNK:
        parts = np.split(signal, range(CHUNK, len(signal), CHUNK))
        return np.concatenate([forward(np, weights, part, activation) for part in parts])
    records = signal.shape[0]
    signal = signal[:, :, None]
    for layer in range(sum(name.startswith("convolution") for name in weights) // 2):
        signal = convolve(xp, weights, signal, f"convolution{layer}_")
        _, places, kernels = signal.shape
        pairs = xp.reshape(signal[:, : places // 2 * 2], (records, places // 2, 2 * kernels))
        # Every activation rises, so it may follow the pooling, on half as many values.
        signal = ACTIVATIONS[activation](xp, xp.maximum(pairs[..., :kernels], pairs[..., kernels:]))
    return dense(xp, weights, xp.reshape(signal, (records, -1)), "", activation, gains)


@cache
def squared_error(activation: Activation) -> Loss:
    """One function for each activation, so that the trainer compiles it once."""

    def loss(xp: Any, weights: dict[str, Any], batch: dict[str, Any]) -> Any:
        outputs = forward(xp, weights, batch["inputs"], activation, dropout_gains(xp, batch))
        return xp.mean(xp.square(outputs - batch["targets"]), axis=1)

    return loss
