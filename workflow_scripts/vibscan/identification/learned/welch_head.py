"""WelchHead: a perceptron from a spectrum's global statistics to Welch's settings (section 2.1)."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy import fft

from vibscan.identification.decomposition import WINDOWS, Decomposition, Welch, decompose
from vibscan.identification.learned.features import GLOBAL_STATISTICS, MODE_WEIGHTS
from vibscan.learning.layers import Arrays, dense, dense_weights, log_softmax

SETTINGS = [Welch(*x) for x in product((0.005, 0.01, 0.02), (0.3, 0.5, 0.7), WINDOWS)]
# [setting, 5]: resolution and overlap as -1, 0 or 1, then the window, one-hot.
TARGETS = np.array([[*x, *hot] for *x, hot in product((-1, 0, 1), (-1, 0, 1), np.eye(3))])
QUALITY_WEIGHTS = np.array([0.4, 0.4, -0.2])  # of prominence, separation and roughness
NEIGHBOURHOOD = 0.5  # Hz each side of a peak, half the least gap between the paper's modes
_SLOT = 1.2  # Hz: a neighbourhood, and margins for the windows' leakage


def start(random: np.random.Generator) -> Arrays:
    return dense_weights([GLOBAL_STATISTICS, 64, 64, TARGETS.shape[1]], random)


def loss(xp: Any, weights: dict[str, Any], batch: dict[str, Any]) -> Any:
    """[record]: the squared error of resolution and overlap, plus the window's cross-entropy."""
    return _misfit(xp, dense(xp, weights, batch["inputs"]), batch["label"])


def ranked(weights: Arrays, statistics: np.ndarray, seconds: float) -> list[Welch]:
    """The settings that suit a record of this length, the nearest to the prediction first."""
    order = np.argsort(_misfit(np, dense(np, weights, statistics[None]), TARGETS))
    return [SETTINGS[i] for i in order if _averages(SETTINGS[i], seconds)] or [Welch()]


def best_setting(values: np.ndarray, rate: float, peaks: Sequence[float]) -> Welch:
    """The pseudo-label: the setting with the highest quality (Eq. 7) around three peaks (Hz)."""
    settings = [x for x in SETTINGS if _averages(x, len(values) / rate)] or [Welch()]
    narrow, slow, centres = side_by_side(values, rate, peaks)
    spectra = [decompose(narrow, slow, slow / 2, setting) for setting in settings]
    terms = np.array([[quality_terms(x, centre) for centre in centres] for x in spectra])
    spread = np.ptp(terms, axis=0)
    scaled = (terms - terms.min(axis=0)) / np.where(spread > 0, spread, 1)
    return settings[np.argmax(scaled @ QUALITY_WEIGHTS @ MODE_WEIGHTS)]


def quality_terms(spectrum: Decomposition, peak: float) -> tuple[float, float, float]:
    """Prominence, separation and roughness (Eq. 7) around `peak` (Hz)."""
    near = np.abs(spectrum.hertz - peak) <= NEIGHBOURHOOD
    first = spectrum.first[near]
    second = np.maximum(spectrum.second[near], np.finfo(float).eps * first)
    roughness = float(np.linalg.norm(np.diff(first)))
    return first.max() - np.median(first), np.log(first / second).mean(), roughness


def side_by_side(
    values: np.ndarray, rate: float, peaks: Sequence[float]
) -> tuple[np.ndarray, float, np.ndarray]:
    """A short record of only the peaks' neighbourhoods, its rate, and the peaks' places in it (Hz).

    A shift in frequency turns all channels' phases alike, so it leaves singular values as they are.
    """
    seconds = len(values) / rate
    width = round(_SLOT * seconds)
    lines = np.pad(fft.rfft(values, axis=0), [(width, width), (0, 0)])
    lowest = np.round(np.multiply(peaks, seconds)).astype(int) - width // 2
    kept = lines[width + (lowest[:, None] + np.arange(width)).ravel()]
    narrow = fft.irfft(kept, 2 * len(kept), axis=0)
    shifts = (lowest - width * np.arange(len(peaks))) / seconds
    return narrow, len(narrow) / seconds, peaks - shifts


def _averages(setting: Welch, seconds: float) -> bool:
    """One segment gives a matrix of rank one, which has no separation to score."""
    return seconds >= (2 - setting.overlap) / setting.resolution


def _misfit(xp: Any, outputs: Any, targets: Any) -> Any:
    squares = xp.mean(xp.square(outputs[:, :2] - targets[:, :2]), axis=1)
    return squares - xp.sum(targets[:, 2:] * log_softmax(xp, outputs[:, 2:]), axis=1)
