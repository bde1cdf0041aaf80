"""Peaks of the spectral matrix, as starting points of the fit.

At each frequency and width, a generalised eigenvector gives the mix of channels in which the middle
stands highest over both flanks. That finds a weak mode on a strong one's slope, and two modes at
one frequency, whatever the channels' units.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vibscan.identification.mode import Mode, unit
from vibscan.identification.spectrum import Spectrum, proportional_edges

FEWEST_CYCLES = 12
TOWERING = 30  # a contrast that no burst of the forces makes
_SCORE = 3.5  # standard deviations
_CONTRAST = 1.8
_SEEN = 0.7  # the share of a shape that earlier peaks nearby must hold, for it to be no new one
_ROWS_AT_ONCE = 8  # of a spectral matrix, so that many channels take little memory
_FLOOR = 0.004  # of a channel's power: structure below it is not believed


def find_peaks(spectrum: Spectrum, low: float, high: float) -> list[Mode]:
    """Candidates between two frequencies in Hz, with rough widths and shapes."""
    first = max(2, int(0.4 * low / spectrum.step))
    stop = min(int(spectrum.top / spectrum.step), int(2 * high / spectrum.step) + 64)
    edges = proportional_edges(first, stop, 0.001, least=2)
    centres, widths, reaches, shapes = _search(spectrum, edges)
    left = (max(low, FEWEST_CYCLES * spectrum.step) <= centres) & (centres <= high)
    peaks, near = list[Mode](), np.zeros((len(centres), 0), bool)
    for at in range(len(centres)):
        if left[at] and _is_new(shapes[at], [peaks[i].shape for i in np.flatnonzero(near[at])]):
            peaks.append(Mode(float(centres[at]), float(widths[at] / centres[at]), shapes[at]))
            close = np.abs(centres - centres[at]) < np.maximum(reaches, 2 * widths[at])
            left &= ~close | (np.abs(shapes @ shapes[at].conj()) ** 2 < _SEEN)
            near = np.column_stack([near, close])
    return sorted(peaks, key=lambda peak: peak.frequency_hz)


def prominent(spectrum: Spectrum, peaks: list[Mode]) -> list[Mode]:
    """The peaks whose own shape gains power there. Beside coherent modes, a shape only turns."""
    kept: list[Mode] = []
    for peak in sorted(peaks, key=lambda peak: peak.damping_ratio):
        offsets = np.array([-3, -1, 1, 3]) * max(peak.half_width / spectrum.step, 4)
        edges = np.maximum(peak.frequency_hz / spectrum.step + offsets, 0).astype(int)
        parts = (spectrum.lines[start:stop] @ peak.shape.conj() for start, stop in pairwise(edges))
        left, middle, right = (np.vdot(part, part).real / max(len(part), 1) for part in parts)
        if middle > max(left, right) and not any(
            abs(peak.frequency_hz - other.frequency_hz) < 1.5 * (peak.half_width + other.half_width)
            and abs(np.vdot(peak.shape, other.shape)) ** 2 > 0.5
            for other in kept
        ):
            kept.append(peak)
    return kept


def _is_new(shape: np.ndarray, others: list[np.ndarray]) -> bool:
    if len(others) < 2:
        return True
    return bool(np.linalg.norm(shape.conj() @ np.linalg.qr(np.transpose(others)).Q) ** 2 < _SEEN)


class _Windows(NamedTuple):
    """Ten bins: three of flank, one skipped, two of middle, one skipped, three of flank."""

    means: np.ndarray  # [window, (middle, left, right), channel, channel]
    counts: np.ndarray  # [window, (middle, left, right)]
    pair: np.ndarray  # [window, 2, channel, channel]; the sums of the middle's bins
    hertz: np.ndarray  # [window, 2]; their frequencies
    level: np.ndarray  # [window]; how often the bins have been doubled


def _search(spectrum: Spectrum, edges: np.ndarray) -> tuple[np.ndarray, ...]:
    """Frequencies, half-widths, windows' reaches and shapes, the narrowest windows first."""
    hertz, sums, counts = spectrum.sums(edges)
    worth = spectrum.independence[np.rint(hertz / spectrum.step).astype(int)]
    sums *= worth
    counts = (counts * worth).astype(np.float32)
    moments, levels = counts * hertz, list[_Windows]()
    while len(levels) < 8 and len(counts) >= 10:
        levels.append(_raised(sums, counts, moments / counts, len(levels)))
        sums, counts, moments = (x[..., :-1:2] + x[..., 1::2] for x in (sums, counts, moments))
    if not levels:
        return (np.empty(0),) * 4
    return _peaks(_Windows(*map(np.concatenate, zip(*levels, strict=True))))


def _parts(values: np.ndarray) -> np.ndarray:
    """[(middle, left, right), …, window] from `values[…, bin]`. At an end a flank is shorter."""
    parts = np.empty((3, *values.shape[:-1], values.shape[-1] - 5), values.dtype)
    pairs = values[..., :-1] + values[..., 1:]
    parts[0] = pairs[..., 2:-2]
    parts[1, ..., 0], parts[1, ..., 1] = values[..., 0], pairs[..., 0]
    parts[2, ..., -1], parts[2, ..., -2] = values[..., -1], pairs[..., -1]
    threes = pairs[..., :-1] + values[..., 2:]
    parts[1, ..., 2:], parts[2, ..., :-2] = threes[..., :-5], threes[..., 5:]
    return parts


def _chance(counts: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the spread of the logarithm of the best mix's contrast, in white noise."""
    lines, below, above = counts
    # Marchenko and Pastur's edge.
    luck = 2 * np.log1p(np.sqrt((size - 1) / lines)) + np.sqrt((size - 1) / (below + above))
    return luck, np.sqrt(1 / lines + 1 / np.minimum(below, above))


def _raised(sums: np.ndarray, counts: np.ndarray, hertz: np.ndarray, level: int) -> _Windows:
    """The few windows that can hold a peak, so that only they cost an eigenproblem."""
    size, counts = len(sums), _parts(counts)
    powers = _parts(np.einsum("iib->ib", sums).real) / counts[:, None]
    # A matrix of few lines is believed only if some channel peaks by itself.
    alone = powers[0] > (1 + 5 / np.sqrt(counts[0])) * np.maximum(powers[1], powers[2])
    believed = alone.any(axis=0) | (counts[0] > 12 * size)
    at = np.flatnonzero(believed & (hertz[3:-2] < 1.2 * hertz[2:-3]))
    rows = np.array_split(sums, size // _ROWS_AT_ONCE + 1)
    means = np.concatenate([_parts(each).take(at, axis=-1) for each in rows], axis=1)
    means *= 1 / counts[:, None, None, at]
    luck, spread = _chance(counts[:, at], size)
    least = np.exp(np.clip(luck + _SCORE * spread, math.log(_CONTRAST), math.log(TOWERING)))
    # In the others, the flanks times the least contrast exceed the middle in every mix of channels.
    margin = least / 2 * (means[1] + means[2]) - means[0]
    margin[range(size), range(size)] += (least - 1) * _FLOOR * powers[..., at].sum(axis=0)
    possible = ~_positive_definite(margin)
    at, means = at[possible], means[..., possible].transpose(3, 0, 1, 2)
    pair = at[:, None] + np.arange(2, 4)
    sums = sums[..., pair].transpose(2, 3, 0, 1)
    return _Windows(means, counts.T[at], sums, hertz[pair], np.full(len(at), level))


def _positive_definite(rest: np.ndarray) -> np.ndarray:
    """Of each of `rest[row, column, window]`: Gauss's elimination meets no negative pivot."""
    definite = np.ones(rest.shape[2], bool)
    while len(rest):
        definite &= rest[0, 0].real > 0
        inverse = 1 / np.where(definite, rest[0, 0].real, np.inf)
        rest = rest[1:, 1:] - rest[1:, :1] * (rest[:1, 1:] * inverse)
    return definite


def _peaks(windows: _Windows) -> tuple[np.ndarray, ...]:
    middle, left, right = windows.means.astype(complex).swapaxes(0, 1)
    size, hertz = middle.shape[1], windows.hertz
    floor = _FLOOR * np.einsum("pii->pi", middle + left + right).real + 1e-100
    floor = floor[:, :, None] * np.eye(size)
    # Few lines estimate a matrix badly, so it is drawn toward its diagonal.
    shrink = (size / (size + windows.counts[:, 1:].sum(axis=1)))[:, None, None] ** 2
    flanks = (left + right) / 2
    root = np.linalg.cholesky(flanks + shrink * flanks * np.eye(size) + floor)
    whiten = np.linalg.inv(root)
    vectors = np.linalg.eigh(whiten @ middle @ whiten.conj().mT)[1][:, :, ::-1][:, :, :3]
    mixes, shapes = whiten.conj().mT @ vectors, root @ vectors
    top, *sides = (
        (mixes.conj() * ((x + floor) @ mixes)).sum(1).real for x in (middle, left, right)
    )
    contrast = top / np.maximum(*sides)
    luck, spread = _chance(windows.counts.T, size)
    score = (np.log(contrast) - luck[:, None]) / spread[:, None]
    stands = (score > _SCORE) & (contrast > _CONTRAST)
    stands |= contrast > TOWERING * np.maximum(np.exp(luck) / 8, 1)[:, None]
    if size > 2:
        # A hump of the forces lifts every mix of channels alike, and a mode lifts one.
        broad = hertz[:, 1] > 1.015 * hertz[:, 0]
        alike = contrast[:, 2] > np.maximum(contrast[:, 0] ** 0.5, 1.0)
        stands[broad & alike] = False
    places, ranks = np.nonzero(stands)
    order = np.lexsort([-score[stands], windows.level[places]])
    places, ranks = places[order], ranks[order]
    mixes, shapes, hertz = mixes[places, :, ranks], shapes[places, :, ranks], hertz[places]
    power = np.einsum("pi,pbij,pj->pb", mixes.conj(), windows.pair[places], mixes).real + 1e-300
    centres, steps = (power * hertz).sum(axis=1) / power.sum(axis=1), hertz[:, 1] - hertz[:, 0]
    widths = steps * np.minimum(1.5, 3 / np.sqrt(contrast[places, ranks]))
    return centres, widths, 1.5 * steps, unit(shapes)
