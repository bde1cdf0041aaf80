"""A mode as a record shows it."""

from dataclasses import dataclass

import numpy as np

NORMAL_95 = 1.959964


@dataclass(frozen=True, eq=False)
class Mode:
    """The errors are standard deviations of the logarithms; None where a method has none.

    Without the forces a shape has no scale, so this is not a `Modes` of unit modal mass.
    """

    frequency_hz: float
    damping_ratio: float
    shape: np.ndarray  # [channel], complex
    frequency_error: float | None = None
    damping_error: float | None = None

    @property
    def half_width(self) -> float:
        """Half of the half-power bandwidth, in Hz."""
        return self.frequency_hz * self.damping_ratio

    @property
    def frequency_interval(self) -> tuple[float, float] | None:
        """95 %, in Hz."""
        return _interval(self.frequency_hz, self.frequency_error)

    @property
    def damping_interval(self) -> tuple[float, float] | None:
        """95 %."""
        return _interval(self.damping_ratio, self.damping_error)

    @property
    def real_shape(self) -> np.ndarray:
        """The nearest real shape, with +1 as its largest entry."""
        real = (self.shape * np.exp(-0.5j * np.angle(self.shape @ self.shape))).real
        return real / real[np.abs(real).argmax()] + 0.0


def _interval(value: float, error: float | None) -> tuple[float, float] | None:
    if error is None:
        return None
    factor = float(np.exp(NORMAL_95 * error))
    return value / factor, value * factor


def mac(shapes: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The modal assurance criterion of `shapes[..., channel]` with one other shape."""
    sizes = np.sum(np.abs(shapes) ** 2, axis=-1) * np.sum(np.abs(other) ** 2)
    return np.abs(shapes @ other.conj()) ** 2 / np.maximum(sizes, np.finfo(float).tiny)


def unit(shapes: np.ndarray) -> np.ndarray:
    """`shapes[..., channel]`, each of length 1."""
    return shapes / (np.linalg.norm(shapes, axis=-1, keepdims=True) + 1e-300)
