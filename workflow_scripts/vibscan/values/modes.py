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
