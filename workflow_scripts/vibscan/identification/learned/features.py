"""What the networks see of a spectrum (the damping paper's sections 4.1 and 4.2).

Levels are ratios in dB, so no feature depends on the record's unit.
"""

import numpy as np
from scipy import ndimage

from vibscan.identification.decomposition import Decomposition

GLOBAL_STATISTICS = 8
LOCAL_CHANNELS = 7
SEGMENTS = 32
MODE_WEIGHTS = (0.7, 0.2, 0.1)  # of the three modes in a loss
OFFSETS = np.linspace(-1, 1, 7 * SEGMENTS)  # Hz from the peak, a little finer than the lines
_SMOOTHED = 9  # points, 0.08 Hz
_DEPTH = 1e-8  # a second singular value is held this far under the first


def global_statistics(spectrum: Decomposition) -> np.ndarray:
    """[8], over all of the spectrum's lines. The paper names the first three only.

    Peak over median, variance of the level, mean separation of the singular values, its spread,
    its value at the peak, roughness, flatness, and the share of lines within 10 dB of the peak.
    """
    first, second = _levels(spectrum)
    separation = first - second
    flatness = first.mean() - 10 * np.log10(spectrum.first.mean())
    return np.array(
        [
            first.max() - np.median(first),
            first.var(),
            separation.mean(),
            separation.std(),
            separation[first.argmax()],
            np.diff(first).std(),
            flatness,
            np.mean(first > first.max() - 10),
        ]
    )


def local_channels(spectrum: Decomposition, peak: float) -> np.ndarray:
    """[offset, 7] at `OFFSETS` from `peak` (Hz); past the spectrum's ends its last line holds.

    Both singular values over the first's smoothed level at the peak, their ratio, and the
    first's two differences, moving average and local variance.
    """
    first, second = (np.interp(peak + OFFSETS, spectrum.hertz, x) for x in _levels(spectrum))
    average = ndimage.uniform_filter1d(first, _SMOOTHED)
    variance = ndimage.uniform_filter1d(first**2, _SMOOTHED) - average**2
    level, slope = average[len(OFFSETS) // 2], np.gradient(first)
    channels = first - level, second - level, first - second, slope, np.gradient(slope)
    return np.transpose([*channels, average - level, variance])


def pooled(channels: np.ndarray) -> np.ndarray:
    """[segment, 7]: the means of `channels[offset, 7]` over 32 equal segments."""
    return channels.reshape(SEGMENTS, -1, LOCAL_CHANNELS).mean(axis=1)


def _levels(spectrum: Decomposition) -> tuple[np.ndarray, np.ndarray]:
    first = np.maximum(spectrum.first, _DEPTH**2 * spectrum.first.max())
    return 10 * np.log10(first), 10 * np.log10(np.maximum(spectrum.second, _DEPTH * first))
