"""Peaks of the spectral matrix, as starting points of the fit.

At each frequency and width, a generalised eigenvector gives the mix of channels in which the middle
stands highest over both flanks. That finds a weak mode on a strong one's slope, and two modes at
one frequency, whatever the channels' units.
"""

import numpy as np

from vibscan.identification.mode import Mode
from vibscan.identification.spectrum import Spectrum, proportional_edges

FEWEST_CYCLES = 12
TOWERING = 30  # a contrast that no burst of the forces makes
_SCORE = 3.5  # standard deviations
_CONTRAST = 1.8
_FLOOR = 0.004  # of a channel's power: structure below it is not believed


def find_peaks(spectrum: Spectrum, low: float, high: float) -> list[Mode]:
    """Candidates between two frequencies in Hz, with rough widths and shapes."""
    first = max(2, int(0.4 * low / spectrum.step))
    stop = min(int(spectrum.top / spectrum.step), int(2 * high / spectrum.step) + 64)
    edges = proportional_edges(first, stop, 0.001, least=2)
    peaks: list[Mode] = []
    for peak, reach in _search(spectrum, edges):
        inside = max(low, FEWEST_CYCLES * spectrum.step) <= peak.frequency_hz <= high
        if inside and _is_new(peak, reach, peaks):
            peaks.append(peak)
    return sorted(peaks, key=lambda peak: peak.frequency_hz)


def _is_new(peak: Mode, reach: float, peaks: list[Mode]) -> bool:
    shapes = [
        other.shape
        for other in peaks
        if abs(other.frequency_hz - peak.frequency_hz) < max(reach, 2 * other.half_width)
    ]
    if not shapes:
        return True
    span = np.linalg.qr(np.transpose(shapes))[0]
    return bool(np.linalg.norm(span.conj().T @ peak.shape) ** 2 < 0.7)


def _search(spectrum: Spectrum, edges: np.ndarray) -> list[tuple[Mode, float]]:
    """Peaks with the reach of the window that saw them, the narrowest windows first."""
    bins = spectrum.bins(edges)
    counts, moments = bins.counts, bins.counts * bins.hertz
    sums = bins.matrices
    sums *= counts[:, None, None]
    found = []
    for _ in range(8):
        if len(counts) < 10:
            break
        found += _one_width(sums, counts, moments / counts)
        pairs = np.arange(0, len(counts), 2)
        sums, counts, moments = (np.add.reduceat(x, pairs) for x in (sums, counts, moments))
    return found


def _one_width(sums: np.ndarray, counts: np.ndarray, hertz: np.ndarray) -> list[tuple[Mode, float]]:
    """Windows of ten bins: three of flank, one skipped, two of middle, one skipped, three of flank.

    At an end of the spectrum a flank shrinks to the last bin.
    """
    size, last = sums.shape[1], len(counts) - 1
    parts = ((0, 1), (-4, -3, -2), (3, 4, 5))

    def mean(values: np.ndarray, at: np.ndarray, part: tuple[int, ...]) -> tuple[np.ndarray, ...]:
        index = np.clip(at[:, None] + part, 0, last)
        inside = index == at[:, None] + part
        count = (counts[index] * inside).sum(axis=1)
        total = np.einsum("pb...,pb->p...", values[index], inside)
        return (total.T / count).T, count

    # Only where some channel peaks at all, or the eigenproblems would take most of the time.
    at = np.arange(2, last - 2)
    powers = np.einsum("bii->bi", sums).real
    middle, left, right = (mean(powers, at, part)[0] for part in parts)
    lines = counts[at] + counts[at + 1]
    raised = (middle / (np.maximum(left, right) + 1e-300)).max(axis=1) > 1 + 5 / np.sqrt(lines)
    reach = hertz[at + 1] - hertz[at]
    at = at[(raised | (lines > 12 * size)) & (reach < 0.2 * hertz[at])]
    if not len(at):
        return []

    (middle, lines), (left, below), (right, above) = (mean(sums, at, part) for part in parts)
    floor = _FLOOR * np.einsum("pii->pi", middle + left + right).real + 1e-100
    floor = floor[:, :, None] * np.eye(size)
    # Few lines estimate a matrix badly, so it is drawn toward its diagonal.
    shrink = (size / (size + below + above))[:, None, None] ** 2
    flanks = (left + right) / 2
    root = np.linalg.cholesky(flanks + shrink * flanks * np.eye(size) + floor)
    whiten = np.linalg.inv(root)
    vectors = np.linalg.eigh(whiten @ middle @ whiten.conj().mT)[1][:, :, ::-1][:, :, :3]
    mixes, shapes = whiten.conj().mT @ vectors, root @ vectors
    top, *sides = (
        (mixes.conj() * ((x + floor) @ mixes)).sum(1).real for x in (middle, left, right)
    )
    contrast = top / np.maximum(*sides)
    # The best of many mixes stands out even in white noise (Marchenko and Pastur's edge).
    luck = 2 * np.log1p(np.sqrt((size - 1) / lines)) + np.sqrt((size - 1) / (below + above))
    spread = np.sqrt(1 / lines + 1 / np.minimum(below, above))
    score = (np.log(contrast) - luck[:, None]) / spread[:, None]
    stands = ((score > _SCORE) & (contrast > _CONTRAST)) | (contrast > TOWERING)
    if size > 2:
        # A hump of the forces lifts every mix of channels alike, and a mode lifts one.
        broad = hertz[at + 1] > 1.015 * hertz[at]
        alike = contrast[:, 2] > np.maximum(contrast[:, 0] ** 0.5, 1.0)
        stands[broad & alike] = False
    places, ranks = np.nonzero(stands)
    found = []
    for place, rank in sorted(zip(places, ranks, strict=True), key=lambda i: -score[i]):
        pair = at[place] + np.arange(2)
        mix, shape = mixes[place, :, rank], shapes[place, :, rank]
        power = (mix.conj() @ sums[pair] @ mix).real + 1e-300
        centre, step = float(power @ hertz[pair] / power.sum()), float(np.diff(hertz[pair])[0])
        width = step * min(1.5, 3 / np.sqrt(contrast[place, rank]))
        found.append((Mode(centre, width / centre, shape / np.linalg.norm(shape)), 1.5 * step))
    return found
