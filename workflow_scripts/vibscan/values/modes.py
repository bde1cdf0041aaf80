"""Modes of vibration."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Modes:
    """Modes by ascending frequency, with shapes of unit modal mass (1/√kg).

    Those above `max_hertz` are residual vectors. They are no true modes, but together they carry
    the static flexibility and the inertia of all that is left out.
    """

    hertz: np.ndarray  # [mode]
    damping_ratio: np.ndarray  # [mode]; half the loss factor
    shapes: np.ndarray  # [mode, sensor]
    participation: np.ndarray  # [mode, reference]; the work of each reference's forces
    sensors: tuple[str, ...]
    references: tuple[str, ...]
    max_hertz: float
    harmonics: np.ndarray | None = None  # [mode under max_hertz]; a tank's waves around


@dataclass(frozen=True, eq=False)
class MeasuredModes:
    """Some of a structure's modes, in any order, with shapes of any scale and sign.

    The errors are standard deviations: of a frequency's logarithm, and of a shape's entries over
    their RMS. NaN stands for whatever is not known.
    """

    hertz: np.ndarray  # [mode]
    shapes: np.ndarray  # [mode, sensor of the structure]
    hertz_errors: np.ndarray  # [mode]
    shape_errors: np.ndarray  # [mode]

    @staticmethod
    def of(hertz: np.ndarray, shapes: np.ndarray) -> "MeasuredModes":
        """Modes whose errors are not known."""
        unknown = np.full(len(hertz), np.nan)
        return MeasuredModes(np.asarray(hertz, float), np.asarray(shapes, float), unknown, unknown)

    def only(self, kept: np.ndarray) -> "MeasuredModes":
        return MeasuredModes(*(values[kept] for values in vars(self).values()))
