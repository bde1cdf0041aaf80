"""The peaks of frequency responses, each placed between the lines by a fit of one pole.

A pole depends neither on a sensor's gain or sign, nor on the grid, nor on a smooth background.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage, optimize, signal

from vibscan.values.frf import Frf

LEAST_LINES = 20
FAINT, CLEAR, SURE = 1.3, 4, 20  # a peak's power over that of the higher trough beside it
NOISE_PEAK = 30  # times the noise's power: the prominence that one channel's noise cannot reach
MAX_WIDTH = 0.15  # half a peak's width over its frequency: a broader hump is a drift
MAX_PEAKS = 200
REACH = 0.05  # a mode that is further from its like may be another, which one record missed
BLUR = 0.07  # of half its width: a peak may hold two modes, which no fit shows


class Peaks(NamedTuple):
    """Each field is by peak. A faint one may be missing from a repeat of the record."""

    hertz: np.ndarray
    errors: np.ndarray  # of the frequency's logarithm
    sizes: np.ndarray  # [peak, channel], of any scale; NaN where not measured
    clear: np.ndarray
    reach: np.ndarray  # how far in log frequency it can be followed without doubt


def peaks_of(frf: Frf) -> Peaks:
    """Of complex responses, or of their magnitudes."""
    hertz, found = frf.hertz, []
    if len(hertz) >= LEAST_LINES:
        values = frf.values / np.quantile(np.abs(frf.values), 0.75, axis=0).clip(1e-150)
        power = np.square(np.abs(values)).mean(axis=1) + 1e-300
        lines, shape = signal.find_peaks(power, prominence=0, width=0, rel_height=0.5)
        heights = power[lines] / np.maximum(power[lines] - shape["prominences"], 1e-300)
        lag = int(min(2 * frf.smear / np.median(np.diff(hertz)), len(hertz) // 8)) + 1
        noise = _noise(values, lag)[lines]
        margins = shape["prominences"] / noise / NOISE_PEAK
        margins *= np.sqrt(values.shape[1])
        clarity = np.minimum(heights / CLEAR, margins)
        taken = np.flatnonzero((heights > FAINT) & (margins > FAINT / CLEAR))
        for n in np.sort(taken[np.argsort(-clarity[taken])[:MAX_PEAKS]]):
            reach = max(round(1.5 * shape["widths"][n]), 4)
            near = slice(max(lines[n] - reach, 0), lines[n] + reach + 1)
            if pole := _pole(hertz[near], values[near], hertz[lines[n]], noise[n], lag):
                # Each channel more makes it likelier that two peaks of one shape are one mode.
                far = REACH * values.shape[1] * (clarity[n] >= 1 and heights[n] > SURE)
                found.append((*pole, np.abs(values[lines[n]]), clarity[n] >= 1, far))
    if not found:
        none = np.zeros(0)
        return Peaks(none, none, np.zeros((0, len(frf.channels))), none > 0, none)
    return Peaks(*map(np.array, zip(*found, strict=True)))


def _noise(values: np.ndarray, lag: int) -> np.ndarray:
    """[line]: its power, from second differences over lines too far apart to share their errors."""
    bends = values[2 * lag :] - 2 * values[lag:-lag] + values[: -2 * lag]
    rough = np.square(np.abs(bends)).mean(axis=1) / (6 * np.log(2))
    noise = ndimage.median_filter(rough, min(100 * lag + 1, len(rough)), mode="reflect")
    return np.pad(noise, lag, "edge") + 1e-300


def _pole(
    hertz: np.ndarray, values: np.ndarray, top: float, noise: float, lag: int
) -> tuple[float, float] | None:
    """The frequency and its relative error, if the lines hold a resonance.

    Noise averages out over the lines. What else the fit leaves over may not, and counts as the
    shift that would change the responses by as much.
    """
    span, phased = np.ptp(hertz) / 6, np.iscomplexobj(values)
    x, values = (hertz - top) / span, values if phased else np.square(values)
    background = np.linalg.qr(np.vander(x, 2 if phased else 1))[0]
    values = values - background @ (background.T @ values)

    def left(pole: np.ndarray) -> np.ndarray:
        line = 1 / (x - pole[0] - 1j * pole[1])[:, None]
        basis = line if phased else line.view(float)
        basis = np.linalg.qr(basis - background @ (background.T @ basis))[0]
        rest = values - basis @ (basis.conj().T @ values)
        return np.ascontiguousarray(rest).view(float).ravel() / np.linalg.norm(values)

    # Some analysers write motion as exp(−iωt).
    start = min(([0, 1.0], [0, -1.0]), key=lambda pole: np.linalg.norm(left(np.array(pole))))
    fit = optimize.least_squares(left, start, method="lm", xtol=1e-3, ftol=1e-4)
    centre, width = top + span * fit.x[0], span * abs(fit.x[1])
    misfit = 2 * fit.cost * len(x) / max(len(x) - 4, 1)
    if not (hertz[0] < centre < hertz[-1] and width < MAX_WIDTH * centre and misfit < 0.7):
        return None
    noisy = min(noise * values.size / np.linalg.norm(values) ** 2, misfit) if phased else 0
    doubt = (misfit - noisy * max(1 - 12 * lag / values.size, 0)) / (1 - misfit) + BLUR**2
    return centre, max(width, span / 4) / centre * np.sqrt(doubt)
