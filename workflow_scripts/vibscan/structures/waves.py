"""The orthonormal sines and cosines on a ring of equally spaced nodes."""

import numpy as np


def wave_harmonics(around: int) -> np.ndarray:
    """The harmonic of each of the `around` waves: 0, 1, 1, 2, 2, …"""
    return (np.arange(around) + 1) // 2


def waves(around: int, radians: np.ndarray) -> np.ndarray:
    """Each wave at some angles: [parity, angle, wave].

    Parity 0 is for dofs that a mirror keeps, such as the radial one. Parity 1 is for those that
    it reverses, which lead by a quarter wave.
    """
    harmonics = wave_harmonics(around)
    single = (harmonics == 0) | (2 * harmonics == around)
    quarters = (np.arange(2)[:, None] - (np.arange(around) % 2 == 0)) * ~single
    phase = radians[:, None] * harmonics + np.pi / 2 * quarters[:, None]
    return np.sqrt(np.where(single, 1, 2) / around) * np.cos(phase)
