"""Evenly sampled signals."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class TimeRecord:
    """`values[sample, channel]`, in each channel's own unit. NaN marks a gap."""

    values: np.ndarray
    rate: float  # samples a second
    channels: tuple[str, ...]
    units: tuple[str, ...]  # empty where the file names none
