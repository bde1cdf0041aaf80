"""BandHead: a convolutional network from a peak's neighbourhood to its band (section 2.2)."""

from itertools import product
from typing import Any

import numpy as np

from vibscan.identification.decomposition import Bell, envelope, fit, gate
from vibscan.identification.efdd import FITTED_CYCLES, SKIPPED_PEAKS
from vibscan.identification.learned.features import LOCAL_CHANNELS, SEGMENTS
from vibscan.learning.layers import ACTIVATIONS, Arrays, convolve, dense, dense_weights

# [band, 2]: the lower and the upper end, in Hz from the peak.
BANDS = np.array(list(product((-0.2, -0.4, -0.6, -0.8), (0.2, 0.4, 0.6, 0.8))))
_MIDDLE = BANDS.mean(axis=0).astype(np.float32)
_WIDTH, _KERNELS = 5, 8


def start(random: np.random.Generator) -> Arrays:
    return (
        dense_weights([_WIDTH * LOCAL_CHANNELS, _KERNELS], random, "first_")
        | dense_weights([_WIDTH * _KERNELS, _KERNELS], random, "second_")
        | dense_weights([(SEGMENTS - 2 * (_WIDTH - 1)) * _KERNELS, 32, 2], random)
    )


def offsets(xp: Any, weights: dict[str, Any], signal: Any) -> Any:
    """The band's ends [mode, 2], in Hz from the peak, for `signal[mode, segment, 7]`."""
    for name in "first_", "second_":
        signal = ACTIVATIONS["relu"](xp, convolve(xp, weights, signal, name))
    return dense(xp, weights, xp.reshape(signal, (signal.shape[0], -1))) + _MIDDLE


def loss(xp: Any, weights: dict[str, Any], batch: dict[str, Any]) -> Any:
    """[record]: Eq. 12 in Hz², summed over the modes by their shares."""
    label = batch["label"]
    ends = offsets(xp, weights, xp.reshape(batch["inputs"], (-1, SEGMENTS, LOCAL_CHANNELS)))
    squares = xp.sum(xp.square(xp.reshape(ends, label.shape) - label), axis=2)
    return xp.sum(batch["shares"] * squares, axis=1)


def ranked(weights: Arrays, channels: np.ndarray) -> np.ndarray:
    """`BANDS`, the nearest to the prediction for `channels[segment, 7]` first."""
    return BANDS[np.linalg.norm(BANDS - offsets(np, weights, channels[None]), axis=1).argsort()]


def lines(of: Bell, band: np.ndarray) -> np.ndarray:
    """[line]: the mode's own lines between the ends `band[2]`."""
    distance = of.spectrum.hertz - of.peak
    return of.own & (band[0] <= distance) & (distance <= band[1])


def best_band(of: Bell, damping_ratio: float) -> np.ndarray:
    """The pseudo-label: the band whose damping, by the classical gate, is nearest the truth."""
    extremes = SKIPPED_PEAKS + 2 * FITTED_CYCLES
    fitted = gate(SKIPPED_PEAKS, FITTED_CYCLES, extremes)
    ratios = np.array([fit(envelope(of, lines(of, band), extremes), fitted)[1] for band in BANDS])
    return BANDS[np.nan_to_num(np.abs(ratios - damping_ratio), nan=np.inf).argmin()]
