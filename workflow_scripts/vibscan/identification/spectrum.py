"""The Fourier transform of a whole record, and spectral matrices averaged from it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vibscan.identification.screening import Screened

_TAPER_POINTS = 2048
_BURST_LAGS = 16


class Bins(NamedTuple):
    """Mean spectral matrices, and the number of independent lines in each."""

    hertz: np.ndarray  # [bin]
    matrices: np.ndarray  # [bin, channel, channel]
    counts: np.ndarray  # [bin]


@dataclass(frozen=True, eq=False)
class Spectrum:
    """`|lines * scales|²` is a one-sided density, in each channel's unit squared a hertz."""

    lines: np.ndarray  # [line, channel], each channel of unit RMS
    step: float  # Hz
    top: float  # Hz; half the rate, or where an anti-alias filter sets in
    scales: np.ndarray  # [channel]
    taper: np.ndarray  # the record's taper in brief
    independence: np.ndarray  # [line]; what it is worth after taper, gaps and bursts, up to 1
    usable: np.ndarray  # [line]; false under a tone

    def bins(self, edges: np.ndarray) -> Bins:
        """Averages between rising line numbers. A bin with no usable line is left out."""
        hertz, sums, counts = self.sums(edges)
        worth = self.independence[np.rint(hertz / self.step).astype(int)]
        return Bins(hertz, np.ascontiguousarray(np.moveaxis(sums / counts, 2, 0)), counts * worth)

    def sums(self, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each bin's frequency, sum of products [channel, channel, bin] and number of lines."""
        usable, cuts = self.usable[edges[0] : edges[-1]], edges[:-1] - edges[0]
        lines = self.lines[edges[0] : edges[-1]].T
        counts, hertz = np.diff(edges), (edges[:-1] + edges[1:] - 1) / 2 * self.step
        if not usable.all():
            lines, counts = lines * usable, np.add.reduceat(usable, cuts, dtype=int)
            places = np.add.reduceat(usable * np.arange(edges[0], edges[-1]), cuts)
            cuts, places, counts = (x[counts > 0] for x in (cuts, places, counts))
            hertz = places / counts * self.step
        sums = np.empty((len(lines), len(lines), len(cuts)), np.complex64)
        for row, line in enumerate(lines):
            sums[row:, row] = np.add.reduceat(lines[row:] * line.conj(), cuts, axis=1)
            sums[row, row:] = sums[row:, row].conj()
        return hertz, sums, counts

    def unsmeared(self, half_width: float) -> float:
        """A peak's half-width in Hz, less what the record's finite length and its gaps add.

        The expected periodogram transforms the decay times the taper's autocorrelation. This is
        the width of the decay that then has the same area. It stops at a third of the apparent one.
        """
        lag = np.arange(len(self.taper)) / len(self.taper) / self.step
        width = half_width
        for _ in range(8):
            decay = np.exp(-2 * np.pi * width * lag)
            area = decay @ self._overlap * (1 - decay[1])
            before, width = width, max(half_width * area, half_width / 3)
            if width > 0.99 * before:
                break
        return float(width)

    @cached_property
    def _overlap(self) -> np.ndarray:
        overlap = np.fft.irfft(np.abs(np.fft.rfft(self.taper, 2 * len(self.taper))) ** 2)
        return overlap[: len(self.taper)] / overlap[0]


def transform(screened: Screened) -> Spectrum:
    """One channel at a time, in single precision."""
    taper, rate = screened.taper, screened.record.rate
    samples, squares = len(taper), taper**2
    energy = float(squares.sum())
    lines = np.empty((len(screened.used), samples // 2 + 1), np.complex64)
    scales, logs = np.empty(len(lines)), np.zeros(lines.shape[1], np.float32)
    for channel, values in enumerate(screened.signals()):
        scales[channel] = np.sqrt(values @ values / samples) or 1.0
        values *= math.sqrt(2 * samples / (rate * energy)) / scales[channel]
        # Without a norm, NumPy would work in double precision.
        np.fft.rfft(values.astype(np.float32) * taper, norm="ortho", out=lines[channel])
        logs += np.log(np.abs(lines[channel]) + 1e-30)
    brief = taper[((np.arange(_TAPER_POINTS) + 0.5) * samples / _TAPER_POINTS).astype(int)]
    worth = np.minimum(energy**2 / float(squares @ squares) / samples, _steadiness(lines))
    decibels = logs * (20 / math.log(10) / len(lines))
    top = min(_passed(decibels), _under_cliff(decibels)) * rate / 2
    usable = np.ones(len(logs), bool)
    return Spectrum(lines.T, rate / samples, top, scales, brief.astype(float), worth, usable)


def _passed(decibels: np.ndarray) -> float:
    """The share of the spectrum below an anti-alias filter, whose edge looks like a peak."""
    levels = _means(decibels, np.linspace(len(decibels) // 2, len(decibels), 26).astype(int))
    usual = np.sort(levels[:14])[3]
    if levels[-5:].min() > usual - 12:
        return 1.0
    return 0.5 + 0.02 * float(np.flatnonzero(levels >= usual - 3)[-1])


def _under_cliff(decibels: np.ndarray) -> float:
    """The same for a low-pass filter anywhere: a fall for good, steeper than any structure's."""
    edges = proportional_edges(len(decibels) // 100, len(decibels), 0.02, least=8)
    levels = _means(decibels, edges)
    places = np.arange(15, len(levels) - 12)
    usual = np.sort(levels[places[:, None] - np.arange(1, 16)])[:, 3:5].mean(axis=1)
    fallen = np.maximum.accumulate(levels[::-1])[::-1][places + 12] < usual - 30
    if not fallen.any():
        return 1.0
    knee = np.flatnonzero(levels >= usual[fallen][0] - 3)[-1]
    while knee < places[fallen][0] + 9 and levels[knee + 3] > levels[knee] - 5:
        knee += 1
    return float(edges[knee] / len(decibels))


def _means(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values, edges[:-1]) / np.diff(edges)


def _steadiness(lines: np.ndarray) -> np.ndarray:
    """[line]: below 1 where the forces come in bursts, which make neighbouring lines alike.

    A mean of n lines then scatters like one of n / Σ|ρ|² (over all lags), and makes false peaks.
    The correlation ρ is read from the phases, which peaks do not disturb; they show π/4 of it.
    """
    worth = np.ones(lines.shape[1], np.float32)
    for start, stop in pairwise(proportional_edges(0, len(worth), 0.5, least=400)):
        phases = lines[:, max(0, min(start, stop - 400)) : min(stop, start + 2000)]
        phases = phases * (1 / (np.abs(phases) + 1e-30))
        length = phases.shape[1] - _BURST_LAGS
        shifted = np.lib.stride_tricks.sliding_window_view(phases, length, axis=1)
        sums = np.vecdot(shifted[:, :1], shifted[:, 1:])
        alike = np.vdot(sums, sums).real / length**2 / len(lines)
        chance = (_BURST_LAGS + 2 * math.sqrt(_BURST_LAGS)) / length
        worth[start:stop] = 1 / min(1 + 2 * max(alike - chance, 0) / (np.pi / 4) ** 2, 8)
    return worth


def proportional_edges(first: int, stop: int, share: float, least: int = 1) -> np.ndarray:
    """Edges of bins that are `share` of their frequency wide, and at least `least` lines."""
    even = np.arange(first, max(first, min(stop, math.ceil(least / share))) + least, least)
    count = math.ceil(math.log(max(stop / even[-1], 1)) / math.log1p(share))
    growing = np.rint(even[-1] * (1 + share) ** np.arange(1, count + 1)).astype(int)
    edges = np.concatenate([even, growing])
    return np.append(edges[edges < stop], stop)
