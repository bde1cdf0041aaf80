"""The Fourier transform of a whole record, and spectral matrices averaged from it."""

from dataclasses import dataclass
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
        size = self.lines.shape[1]
        matrices = np.zeros((len(edges) - 1, size, size), complex)
        chunk = max(1, 2**18 // size**2)
        for start in range(edges[0], edges[-1], chunk):
            stop = min(start + chunk, edges[-1])
            lines = self.lines[start:stop].astype(complex) * self.usable[start:stop, None]
            first, last = np.searchsorted(edges, [start, stop - 1], side="right") - 1
            cuts = np.maximum(edges[first : last + 1] - start, 0)
            products = lines[:, :, None] * lines[:, None, :].conj()
            matrices[first : last + 1] += np.add.reduceat(products, cuts)
        usable, cuts = self.usable[edges[0] : edges[-1]], edges[:-1] - edges[0]
        counts = np.add.reduceat(usable, cuts, dtype=int)
        places = np.add.reduceat(usable * np.arange(edges[0], edges[-1]), cuts)
        full = counts > 0
        counts = counts[full]
        return Bins(
            places[full] / counts * self.step,
            matrices[full] / counts[:, None, None],
            counts * self.independence[edges[:-1][full]],
        )

    def unsmeared(self, half_width: float) -> float:
        """A peak's half-width in Hz, less what the record's finite length and its gaps add.

        The expected periodogram transforms the decay times the taper's autocorrelation. This is
        the width of the decay that then has the same area. It stops at a third of the apparent one.
        """
        power = np.abs(np.fft.rfft(self.taper, 2 * len(self.taper))) ** 2
        overlap = np.fft.irfft(power)[: len(self.taper)]
        lag = np.arange(len(overlap)) / len(overlap) / self.step
        width = half_width
        for _ in range(8):
            decay = np.exp(-2 * np.pi * width * lag)
            area = decay @ overlap / overlap[0] * (1 - decay[1])
            width = max(half_width * area, half_width / 3)
        return float(width)


def transform(screened: Screened) -> Spectrum:
    """One channel at a time, into single precision: half the memory of the record."""
    taper, rate = screened.taper, screened.record.rate
    samples = len(taper)
    energy = float(np.sum(taper**2, dtype=float))
    lines = np.empty((samples // 2 + 1, len(screened.used)), np.complex64)
    scales = np.empty(len(screened.used))
    for channel, values in enumerate(screened.signals()):
        scales[channel] = values.std() or 1.0
        values *= taper
        values *= np.sqrt(2 / (rate * energy)) / scales[channel]
        lines[:, channel] = np.fft.rfft(values)
    brief = taper[((np.arange(_TAPER_POINTS) + 0.5) * samples / _TAPER_POINTS).astype(int)]
    independence = energy**2 / float(np.sum(taper**4, dtype=float)) / samples
    worth = np.minimum(independence, _steadiness(lines))
    top = min(_passed(lines), _under_cliff(lines)) * rate / 2
    return Spectrum(
        lines, rate / samples, top, scales, brief.astype(float), worth, np.ones(len(lines), bool)
    )


def _passed(lines: np.ndarray) -> float:
    """The share of the spectrum below an anti-alias filter, whose edge looks like a peak."""
    parts = np.array_split(lines[len(lines) // 2 :], 25)
    levels = np.array(list(map(_level, parts)))
    usual = np.quantile(levels[:14], 0.25)
    if levels[-5:].min() > usual - 12:
        return 1.0
    return 0.5 + 0.02 * float(np.flatnonzero(levels >= usual - 3)[-1])


def _under_cliff(lines: np.ndarray) -> float:
    """The same for a low-pass filter anywhere: a fall for good, steeper than any structure's."""
    edges = proportional_edges(len(lines) // 100, len(lines), 0.02, least=8)
    levels = np.array([_level(lines[start:stop]) for start, stop in pairwise(edges)])
    for at in range(15, len(levels) - 12):
        usual = np.quantile(levels[at - 15 : at], 0.25)
        if levels[at + 12 :].max() < usual - 30:
            knee = np.flatnonzero(levels >= usual - 3)[-1]
            while knee < at + 9 and levels[knee + 3] > levels[knee] - 5:
                knee += 1
            return float(edges[knee] / len(lines))
    return 1.0


def _level(lines: np.ndarray) -> float:
    """In dB, the mean over the channels."""
    return float(20 * np.log10(np.median(np.abs(lines), axis=0) + 1e-30).mean())


def _steadiness(lines: np.ndarray) -> np.ndarray:
    """[line]: below 1 where the forces come in bursts, which make neighbouring lines alike.

    A mean of n lines then scatters like one of n / Σ|ρ|² (over all lags), and makes false peaks.
    The correlation ρ is read from the phases, which peaks do not disturb; they show π/4 of it.
    """
    worth = np.ones(len(lines), np.float32)
    edges = proportional_edges(0, len(lines), 0.5, least=400)
    for start, stop in pairwise(edges):
        phases = lines[max(0, min(start, stop - 400)) : min(stop, start + 4000)]
        phases = phases / (np.abs(phases) + 1e-30)
        lags = range(1, _BURST_LAGS + 1)
        alike = sum(np.mean(np.abs(np.mean(phases[j:] * phases[:-j].conj(), 0)) ** 2) for j in lags)
        chance = (_BURST_LAGS + 2 * np.sqrt(_BURST_LAGS)) / len(phases)
        worth[start:stop] = 1 / min(1 + 2 * max(alike - chance, 0) / (np.pi / 4) ** 2, 8)
    return worth


def proportional_edges(first: int, stop: int, share: float, least: int = 1) -> np.ndarray:
    """Edges of bins that are `share` of their frequency wide, and at least `least` lines."""
    edges = [first]
    while edges[-1] < stop:
        edges.append(min(stop, edges[-1] + max(least, round(share * edges[-1]))))
    return np.array(edges)
