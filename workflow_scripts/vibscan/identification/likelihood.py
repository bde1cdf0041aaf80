"""The default method: which peaks are modes, and in which bands they are fitted."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from vibscan.identification.mode import Mode, mac
from vibscan.identification.peaks import TOWERING
from vibscan.identification.spectrum import Spectrum, proportional_edges
from vibscan.identification.whittle import Band, Fit

MOST_DAMPING = 0.2
_NARROW, _WIDE = 10, 50  # half-widths on each side of a mode
_FEWEST_LINES = 30  # on each side
_MOST_TOGETHER = 4
_BROAD = 0.06  # a damping ratio at which a pole can pass for background
_LEAST_SHARE = 0.04  # of the power at a mode's own frequency


def fit_modes(spectrum: Spectrum, peaks: list[Mode]) -> list[Fit]:
    """Fit neighbouring peaks together in narrow bands, and keep those that the data need."""
    # The first round corrects the widths, and so the groups and their bands.
    first = [_settle(spectrum, *group, rough=True) for group in _groups(spectrum, peaks, _NARROW)]
    groups = _groups(spectrum, modes_of([fit for fit in first if fit]), _NARROW)
    return [fit for group in groups if (fit := _complete(spectrum, *group))]


def _complete(spectrum: Spectrum, modes: list[Mode], low: float, high: float) -> Fit | None:
    """Settle a group, and try a mode more where the residual peaks: close modes show as one."""
    fit = _settle(spectrum, modes, low, high)
    while fit and fit.missing and len(fit.modes) <= _MOST_TOGETHER:
        more = _settle(spectrum, [*fit.modes, fit.missing], low, high)
        if more is None or len(more.modes) <= len(fit.modes):
            break
        fit = more
    return fit


def modes_of(fits: list[Fit]) -> list[Mode]:
    return sorted((mode for fit in fits for mode in fit.modes), key=lambda m: m.frequency_hz)


def sharpen(spectrum: Spectrum, modes: list[Mode]) -> list[Mode]:
    """Fit again in wide bands, whose flanks hold a third of what is known of the damping.

    Coloured forces can bias a wide band. So its answer is taken only if the model fits, and if it
    differs from the narrow band's by no more than chance allows (Hausman's test).
    """
    result = []
    for group, low, high in _groups(spectrum, modes, _WIDE):
        band = Band(spectrum, group, *_band(spectrum, group, _WIDE, low, high))
        fit = band.fit(group) if band.enough else None
        if fit is None or fit.misfit > 1.4:
            result += group
        else:
            result += map(_better, group, fit.modes)
    return sorted(result, key=lambda mode: mode.frequency_hz)


def _better(narrow: Mode, wide: Mode) -> Mode:
    before, after = narrow.damping_error or 0.0, wide.damping_error or 0.0
    allowed = 3 * np.sqrt(max(before**2 - after**2, 0.15 * before**2))
    agrees = (
        after < before
        and abs(np.log(wide.damping_ratio / narrow.damping_ratio)) < allowed
        and abs(np.log(wide.frequency_hz / narrow.frequency_hz)) < 3 * (narrow.frequency_error or 0)
    )
    # The test passes a bias as large as its own scatter, so a part of that stays in the error.
    error = float(np.sqrt(0.75 * after**2 + 0.25 * before**2))
    return replace(wide, damping_error=error) if agrees else narrow


def _groups(
    spectrum: Spectrum, modes: list[Mode], reach: float
) -> Iterator[tuple[list[Mode], float, float]]:
    """Runs of modes whose bands overlap, each with the limits that its neighbours set."""
    centres = np.array([mode.frequency_hz for mode in modes])
    reaches = np.array([_reach(spectrum, mode, reach) for mode in modes])
    apart = np.diff(centres) / (reaches[1:] + reaches[:-1])
    runs = [(0, len(modes))] if modes else []
    while runs:
        start, stop = runs.pop()
        gaps = apart[start : stop - 1]
        if len(gaps) and (gaps.max() > 0.7 or stop - start > _MOST_TOGETHER):
            cut = start + 1 + int(gaps.argmax())
            runs += [(cut, stop), (start, cut)]
            continue
        low = 0.6 * centres[start - 1] + 0.4 * centres[start] if start else 0.0
        high = 0.6 * centres[stop] + 0.4 * centres[stop - 1] if stop < len(modes) else spectrum.top
        yield modes[start:stop], float(low), float(high)


def _reach(spectrum: Spectrum, mode: Mode, widths: float) -> float:
    share = 0.5 if widths == _NARROW else 0.75
    wanted = max(widths * mode.half_width, _FEWEST_LINES * spectrum.step)
    return min(wanted, share * mode.frequency_hz)


def _band(
    spectrum: Spectrum, modes: list[Mode], widths: float, low: float, high: float
) -> tuple[float, float]:
    reaches = [(mode.frequency_hz, _reach(spectrum, mode, widths)) for mode in modes]
    return max(low, min(f - r for f, r in reaches)), min(high, max(f + r for f, r in reaches))


def _settle(
    spectrum: Spectrum, modes: list[Mode], low: float, high: float, rough: bool = False
) -> Fit | None:
    """Fit, drop one mode that does not earn its place, and repeat."""
    moves = 0
    while modes:
        band = Band(spectrum, modes, *_band(spectrum, modes, _NARROW, low, high))
        if not band.enough:
            return None
        fit = band.fit(modes, tolerance=1.0 if rough else 0.15)
        change = [
            new.half_width / old.half_width for new, old in zip(fit.modes, modes, strict=True)
        ]
        modes = fit.modes
        worst = _impossible(fit) or next((m for m in modes if _is_lobe(spectrum, m)), None)
        if worst is None and max(change) > 2.5 and moves < 2:
            moves += 1
            continue
        worst = worst or _needless(band, fit)
        if worst is None and not rough:  # Until then, a false neighbour may cut a band short.
            broad = sorted(modes, key=lambda mode: -mode.damping_ratio)
            worst = next((mode for mode in broad if _is_background(mode, fit)), None)
        if worst is None:
            return fit
        modes = [mode for mode in modes if mode is not worst]
    return None


def _impossible(fit: Fit) -> Mode | None:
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


def _is_background(mode: Mode, fit: Fit) -> bool:
    """Whether the band shows no flank of a broad pole, or the pole is a sharp peak's pedestal."""
    low, high = mode.frequency_hz + 1.3 * mode.half_width * np.array([-1, 1])
    sharp = (other for other in fit.modes if other.half_width < mode.half_width / 4)
    return mode.damping_ratio > _BROAD and (
        low < fit.hertz[0]
        or high > fit.hertz[-1]
        or any(low < other.frequency_hz < high for other in sharp)
    )


def _is_lobe(spectrum: Spectrum, mode: Mode) -> bool:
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


def _needless(band: Band, fit: Fit) -> Mode | None:
    """A mode without which the likelihood is as high, but for what chance gains on some peak."""
    for mode in sorted(fit.modes, key=lambda mode: -(mode.damping_error or 0.0)):
        if (mode.damping_error or 0.0) < 0.12 and mode.damping_ratio < 0.04 and fit.misfit < 1.3:
            continue  # A narrow peak whose width is this well known is no accident.
        needed = (12 + 3 * band.size) * max(1.0, fit.misfit)
        # The discount for bursts is undone where the residuals do not scatter as it supposes.
        needed *= (
            band.independence
            if _towers(mode, fit)
            else np.clip(2 * fit.misfit, band.independence, 1)
        )
        others = [other for other in fit.modes if other is not mode]
        if band.fit(others, goal=fit.cost + needed).cost < fit.cost + needed:
            return mode
    return None


def _towers(mode: Mode, fit: Fit) -> bool:
    """Whether a sharp peak stands so high over both its sides that bursts cannot have made it."""
    at = int(np.abs(fit.hertz - mode.frequency_hz).argmin())
    sides = max(fit.largest[: at + 1].min(), fit.largest[at:].min())
    return mode.damping_ratio < 0.02 and fit.largest[at] > TOWERING * sides


def unsmeared(spectrum: Spectrum, mode: Mode, gapped: bool) -> Mode:
    """The mode without the width that the record's length adds."""
    ratio = spectrum.unsmeared(mode.half_width) / mode.half_width
    # Short gaps also raise a peak's flanks, by up to three times this correction.
    error = min(np.hypot((mode.damping_error or 0.0) / ratio**0.5, 3 * (1 - ratio) * gapped), 1.5)
    return replace(mode, damping_ratio=mode.damping_ratio * ratio, damping_error=float(error))
