"""Identified modes as the diagnosis of a frame takes them."""

from collections.abc import Sequence

import numpy as np

from vibscan.identification.mode import Mode
from vibscan.values.modes import MeasuredModes

# Widens the identification's errors, whose intervals cover a little less than they say.
CAUTION = 1.25


def measured_modes(modes: Sequence[Mode], channels: np.ndarray) -> MeasuredModes:
    """`channels[sensor]` is the place of each sensor in the modes' shapes, or −1 if it has none.

    A frame's shapes are real, so the part that is out of phase shows how wrong the rest may be.
    """
    shapes = np.array([mode.shape[channels] * (channels >= 0) for mode in modes])
    shapes = shapes.reshape(len(modes), len(channels))
    shapes = shapes * np.exp(-0.5j * np.angle(np.square(shapes).sum(axis=1, keepdims=True)))
    impurity = np.linalg.norm(shapes.imag, axis=1) / np.linalg.norm(shapes, axis=1)
    return MeasuredModes(
        np.array([mode.frequency_hz for mode in modes]),
        np.where(channels >= 0, shapes.real, np.nan),
        CAUTION * np.array([mode.frequency_error for mode in modes], float),
        CAUTION * impurity,
    )
