"""Fitted poles that are no modes."""

from itertools import combinations

import numpy as np

from vibscan.identification.fit import Fit
from vibscan.identification.local_model import fit_local
from vibscan.identification.mode import Mode, mac
from vibscan.identification.peaks import TOWERING
from vibscan.identification.spectrum import Spectrum, proportional_edges

MOST_DAMPING = 0.2
_BROAD = 0.06  # a damping ratio at which a pole can pass for background
_LEAST_SHARE = 0.04  # of the power at a mode's own frequency


def impossible(fit: Fit) -> Mode | None:
    """A pole that models the background, or the second of two that share one peak and shape."""
    for mode, share in zip(fit.modes, fit.shares, strict=True):
        inside = fit.hertz[1] < mode.frequency_hz < fit.hertz[-2]
        if mode.damping_ratio > MOST_DAMPING or share < _LEAST_SHARE or not inside:
            return mode
    for a, b in combinations(fit.modes, 2):
        apart, widths = abs(a.frequency_hz - b.frequency_hz), a.half_width + b.half_width
        # A drifting frequency splits its peak. Only several channels tell that from two modes.
        drift = len(a.shape) > 2 and apart < max(2 * widths, 0.015 * a.frequency_hz)
        if mac(a.shape, b.shape) > (0.9 if apart < widths else 0.97 if drift else 1.1):
            return max(a, b, key=lambda mode: mode.damping_error or 0.0)
    return None


def is_background(mode: Mode, fit: Fit) -> bool:
    """Whether the band shows no flank of a broad pole, or the pole is a sharp peak's pedestal."""
    low, high = mode.frequency_hz + 1.3 * mode.half_width * np.array([-1, 1])
    sharp = (other for other in fit.modes if other.half_width < mode.half_width / 4)
    return mode.damping_ratio > _BROAD and (
        low < fit.hertz[0]
        or high > fit.hertz[-1]
        or any(low < other.frequency_hz < high for other in sharp)
    )


def is_lobe(spectrum: Spectrum, mode: Mode) -> bool:
    """A broad hump between two nulls that all channels share: a side lobe of the forces' pulses.

    No resonance falls ten times below its bell on both sides.
    """
    if mode.damping_ratio < 0.04 or len(mode.shape) < 2:
        return False
    centre = mode.frequency_hz / spectrum.step
    stop = min(round(1.6 * centre), int(spectrum.top / spectrum.step))
    bins = spectrum.bins(proportional_edges(round(0.4 * centre), stop, 0.005, least=16))
    away = (bins.hertz - mode.frequency_hz) / mode.half_width
    power = np.einsum("bii->b", bins.matrices).real * (1 + away**2)
    sides = power[away < -1], power[away > 1]
    height = power[np.abs(away).argmin()]
    return all(side.min(initial=np.inf) < 0.1 * height for side in sides)


def needless(spectrum: Spectrum, fit: Fit) -> Mode | None:
    """A mode without which the likelihood is as high, but for what chance gains on some peak."""
    independence = float(spectrum.independence[round(fit.hertz.mean() / spectrum.step)])
    for mode in sorted(fit.modes, key=lambda mode: -(mode.damping_error or 0.0)):
        if (mode.damping_error or 0.0) < 0.12 and mode.damping_ratio < 0.04 and fit.misfit < 1.3:
            continue  # A narrow peak whose width is this well known is no accident.
        # Chance gains more where the fitted directions were picked from many channels.
        needed = (12 + fit.band.size + 2 * len(mode.shape)) * max(1.0, fit.misfit)
        # The discount for bursts is undone where the residuals do not scatter as it supposes.
        needed *= independence if _towers(mode, fit) else np.clip(2 * fit.misfit, independence, 1)
        goal = fit.state.cost + needed
        others = [other for other in fit.modes if other is not mode]
        if fit_local(fit.band, others, 0.1, goal).state.cost < goal:
            return mode
    return None


def _towers(mode: Mode, fit: Fit) -> bool:
    """Whether a sharp peak stands so high over both its sides that bursts cannot have made it."""
    at = int(np.abs(fit.hertz - mode.frequency_hz).argmin())
    sides = max(fit.largest[: at + 1].min(), fit.largest[at:].min())
    return mode.damping_ratio < 0.02 and fit.largest[at] > TOWERING * sides
