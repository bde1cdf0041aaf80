"""The steps of enhanced frequency domain decomposition, each with its settings left open.

Record -> `decompose` -> `bell` -> `envelope` of a band -> `fit` under a gate.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft

from vibscan.identification.mode import mac

WINDOWS = {"hann": np.hanning, "hamming": np.hamming, "blackman": np.blackman}
_SAMPLES_A_CYCLE = 32  # a sampled extreme is then at most 0.5 % low
_FEWEST_EXTREMES = 4


@dataclass(frozen=True)
class Welch:
    """The defaults are the damping paper's. A record under 1 / `resolution` is one segment."""

    resolution: float = 0.01  # Hz
    overlap: float = 0.5
    window: str = "hann"


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Singular values of the spectral density matrix, at lines `step` Hz apart from 0 Hz."""

    step: float
    first: np.ndarray  # [line]
    second: np.ndarray  # [line]; zero for one channel
    vectors: np.ndarray  # [line, channel], of the first

    @property
    def hertz(self) -> np.ndarray:
        return np.arange(len(self.first)) * self.step


@dataclass(frozen=True, eq=False)
class Bell:
    """What a spectrum holds of the mode at `peak` Hz."""

    spectrum: Decomposition
    peak: float
    own: np.ndarray  # [line]: within half the peak's frequency, and nearer to it than to another
    shape: np.ndarray  # [channel], at the highest line close to the peak

    def alike(self, threshold: float | np.ndarray) -> np.ndarray:
        """[..., line]: the own lines whose vector reaches a MAC of `threshold[...]`."""
        likeness = mac(self.spectrum.vectors, self.shape)
        return self.own & (likeness >= np.asarray(threshold)[..., None])


@dataclass(frozen=True, eq=False)
class Envelope:
    """A free decay's extremes, two a cycle, after the one at time zero.

    Extreme `i` lies between crossings `i` and `i + 1`. Past the decay's end both hold NaN.
    """

    logs: np.ndarray  # [extreme], the logarithm of the size over that at time zero
    crossings: np.ndarray  # [extreme + 1], of zero, in s


def decompose(values: np.ndarray, rate: float, top: float, welch: Welch) -> Decomposition:
    """Welch's one-sided matrix of `values[sample, channel]`, up to `top` Hz."""
    length = min(round(rate / welch.resolution), len(values))
    step, hop = rate / length, max(int(length * (1 - welch.overlap)), 1)
    by_channel = np.asfortranarray(values)  # twice as quick to window and transform
    segments = np.lib.stride_tricks.sliding_window_view(by_channel, length, axis=0)[::hop]
    window = WINDOWS[welch.window](length + 1)[:-1]
    stop = int(top / step) + 2
    lines = np.array(
        [fft.rfft((x - x.mean(axis=1, keepdims=True)) * window)[:, :stop].copy() for x in segments]
    ).T
    if lines.shape[1] > 2 * lines.shape[2] > 2:  # The matrix has only the rank of its segments.
        vectors, sizes, _ = np.linalg.svd(lines, full_matrices=False)
        powers, vectors = sizes[:, ::-1] ** 2, vectors[..., ::-1]
    else:
        powers, vectors = np.linalg.eigh(lines @ lines.conj().mT)
    powers = np.maximum(powers, 0) * 2 / (rate * len(segments) * (window @ window))
    second = powers[:, -2] if powers.shape[1] > 1 else np.zeros(len(powers))
    return Decomposition(step, powers[:, -1], second, vectors[:, :, -1])


def reach(peaks: Sequence[float]) -> float:
    """The `top` (Hz) that holds every bell, and 1 Hz above every peak."""
    return max(1.5 * max(peaks), max(peaks) + 1)


def bell(spectrum: Decomposition, peak: float, peaks: Sequence[float]) -> Bell | None:
    """None where the spectrum has no line of its own close to `peak`, one of `peaks` (Hz)."""
    hertz = spectrum.hertz
    distance = np.abs(hertz - peak)
    # One channel has one shape everywhere, so a bell also ends halfway to the next peak.
    own = (distance <= np.abs(np.subtract.outer(peaks, hertz)).min(axis=0)) & (distance < peak / 2)
    near = own & (distance <= max(0.01 * peak, spectrum.step))
    if not near.any():
        return None
    return Bell(spectrum, peak, own, spectrum.vectors[np.argmax(spectrum.first * near)])


def free_decay(of: Bell, band: np.ndarray) -> tuple[np.ndarray, float]:
    """The correlation of the first singular value on the lines `band[line]`, and its rate (Hz)."""
    step = of.spectrum.step
    samples = fft.next_fast_len(int(_SAMPLES_A_CYCLE * of.peak / step), real=True)
    return fft.irfft(of.spectrum.first * band, samples)[: samples // 2], samples * step


def envelope(of: Bell, band: np.ndarray, extremes: int) -> Envelope:
    """The first `extremes` of the free decay of the lines `band[line]`."""
    decay, rate = free_decay(of, band)
    before = np.flatnonzero(np.diff(decay > 0))[: extremes + 1]
    logs, crossings = np.full(extremes, np.nan), np.full(extremes + 1, np.nan)
    if len(before) > 1:
        sizes = np.maximum.reduceat(np.abs(decay[: before[-1] + 1]), before[:-1] + 1)
        logs[: len(sizes)] = np.log(sizes / decay[0])
        fraction = decay[before] / (decay[before] - decay[before + 1])
        crossings[: len(before)] = (before + fraction) / rate
    return Envelope(logs, crossings)


def gate(skipped: int, cycles: int | np.ndarray, extremes: int) -> np.ndarray:
    """[..., extreme]: `cycles[...]` cycles after `skipped` peaks, the first being at time zero."""
    place = np.arange(extremes) - (skipped - 1)
    return (place >= 0) & (place < 2 * np.asarray(cycles)[..., None])


def fit(decay: Envelope, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Frequency (Hz) and damping ratio [...] of straight lines under `weights[..., extreme]`.

    Both are NaN with too few extremes. An envelope that grows has a negative ratio.
    """
    weights = weights * np.isfinite(decay.logs)
    weights = np.where((weights > 0).sum(-1, keepdims=True) < _FEWEST_EXTREMES, np.nan, weights)
    none = np.zeros_like(weights[..., :1])
    beside = np.maximum(np.concatenate([none, weights], -1), np.concatenate([weights, none], -1))
    decrement = -2 * _slope(decay.logs, weights)
    ratio = decrement / np.hypot(2 * np.pi, decrement)
    return 0.5 / _slope(decay.crossings, beside) / np.sqrt(1 - ratio**2), ratio


def _slope(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    place = np.arange(len(values))
    place = place - (weights @ place / weights.sum(-1))[..., None]
    return (weights * place) @ np.nan_to_num(values) / (weights * place**2).sum(-1)
