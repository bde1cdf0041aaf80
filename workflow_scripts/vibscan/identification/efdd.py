"""Classical enhanced frequency domain decomposition, with the damping paper's defaults."""

from collections.abc import Sequence

import numpy as np

from vibscan.identification.mode import Mode, mac

RESOLUTION = 0.01  # Hz
MAC_THRESHOLD = 0.95
SKIPPED_PEAKS = 3
FITTED_CYCLES = 15


def efdd(values: np.ndarray, rate: float, peaks: Sequence[float]) -> list[Mode | None]:
    """A mode for each peak (Hz) of `values[sample, channel]`, or None where no decay shows.

    Welch's matrix has Hann windows that overlap by half. A record under 100 s is one segment.
    """
    length = min(round(rate / RESOLUTION), len(values))
    step = rate / length
    segments = np.lib.stride_tricks.sliding_window_view(values, length, axis=0)[:: length // 2]
    window = np.hanning(length + 1)[:-1]
    stop = int(2 * max(peaks) / step) + 2
    lines = np.array(
        [np.fft.rfft((x - x.mean(axis=1, keepdims=True)) * window)[:, :stop] for x in segments]
    ).T
    powers, vectors = np.linalg.eigh(lines @ lines.conj().mT)
    return [_mode(powers[:, -1], vectors[:, :, -1], step, peak, peaks) for peak in peaks]


def _mode(
    power: np.ndarray, vectors: np.ndarray, step: float, peak: float, peaks: Sequence[float]
) -> Mode | None:
    hertz = np.arange(len(power)) * step
    # One channel has one shape everywhere, so a bell also ends halfway to the next peak.
    own = np.abs(hertz - peak) <= np.abs(hertz[:, None] - peaks).min(axis=1)
    own &= np.abs(hertz - peak) < 0.5 * peak
    near = own & (np.abs(hertz - peak) <= max(0.01 * peak, step))
    if not near.any():
        return None
    shape = vectors[np.argmax(power * near)]
    bell = power * (own & (mac(vectors, shape) >= MAC_THRESHOLD))
    samples = 2 ** int(np.ceil(np.log2(32 * peak / step)))
    decay = np.fft.irfft(bell, samples)[: samples // 2]
    crossings = np.flatnonzero(np.diff(decay > 0))
    crossings = crossings[SKIPPED_PEAKS - 1 : SKIPPED_PEAKS + 2 * FITTED_CYCLES]
    if len(crossings) < 5:
        return None
    extremes = np.maximum.reduceat(np.abs(decay), crossings)[:-1]
    times = crossings + decay[crossings] / (decay[crossings] - decay[crossings + 1])
    half_period = np.polyfit(np.arange(len(times)), times, 1)[0] / (samples * step)
    decrement = -2 * np.polyfit(np.arange(len(extremes)), np.log(extremes), 1)[0]
    if decrement <= 0:
        return None
    ratio = decrement / np.hypot(2 * np.pi, decrement)
    return Mode(float(0.5 / half_period / np.sqrt(1 - ratio**2)), float(ratio), shape)
