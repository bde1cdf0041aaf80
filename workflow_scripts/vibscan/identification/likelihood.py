"""The default method: from peaks to the modes that the likelihood needs."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vibscan.identification.band import band_of
from vibscan.identification.false_modes import impossible, is_background, is_lobe, needless
from vibscan.identification.fit import Fit
from vibscan.identification.grouping import MOST_TOGETHER, NARROW, WIDE, groups, limits
from vibscan.identification.joint_model import fit_joint
from vibscan.identification.local_model import fit_local
from vibscan.identification.mode import Mode, unit
from vibscan.identification.peaks import prominent
from vibscan.identification.spectrum import Spectrum

_MOST_JOINT = 6


def estimate(
    spectrum: Spectrum, peaks: list[Mode], sift: Callable[[list[Mode]], list[Mode]], gapped: bool
) -> tuple[list[Mode], list[Fit]]:
    """Modes with their apparent widths, and the fits behind them. `sift` drops known artefacts.

    The joint model is the quicker and the more exact, so the local ones serve only where it fails.
    """
    peaks = sift(peaks)
    main = prominent(spectrum, peaks)
    others = [peak for peak in peaks if peak not in main]
    if not gapped and (joint := _fit_jointly(spectrum, main, others)):
        return _modes_of([joint]), [joint]
    fits = _fit_modes(spectrum, peaks)
    modes = sift(_modes_of(fits))
    if gapped:
        return modes, fits
    if joint := _fit_jointly(spectrum, modes):
        return _modes_of([joint]), [joint]
    return _sharpen(spectrum, modes), fits


def _fit_jointly(spectrum: Spectrum, modes: list[Mode], others: Sequence[Mode] = ()) -> Fit | None:
    """The joint model, if it explains the record to within chance and leaves no mode in doubt.

    `others` are peaks that it must explain without a mode of their own.
    """
    if not 0 < len(modes) <= _MOST_JOINT:
        return None
    band = band_of(spectrum, modes, *limits(spectrum, modes, WIDE, 0, spectrum.top), joint=True)
    if band is None:
        return None
    for other in others:
        seen = np.linalg.norm(unit(other.shape / band.scale) @ band.basis) ** 2
        if seen < 0.9 or not band.hertz[2] < other.frequency_hz < band.hertz[-3]:
            return None
    fit = fit_joint(band, modes)
    quietest = np.einsum("bii->b", fit.state.model).real.min()
    clear = (
        fit.misfit < 1 + 4 * np.sqrt(2 / len(band.hertz)) / band.size
        and np.vecdot(fit.shapes, fit.shapes).real.min() > 10 * quietest
        and all((mode.damping_error or 0.0) < 0.4 for mode in fit.modes)
        and not (fit.missing or impossible(fit))
    )
    return fit if clear else None


def _fit_modes(spectrum: Spectrum, peaks: list[Mode]) -> list[Fit]:
    """Fit neighbouring peaks together in narrow bands, and keep those that the data need."""
    # The first round corrects the widths, and so the groups and their bands.
    first = [_settle(spectrum, *group, rough=True) for group in groups(spectrum, peaks, NARROW)]
    second = groups(spectrum, _modes_of([fit for fit in first if fit]), NARROW)
    return [fit for group in second if (fit := _complete(spectrum, *group))]


def _complete(spectrum: Spectrum, modes: list[Mode], low: float, high: float) -> Fit | None:
    """Settle a group, and try a mode more where the residual peaks: close modes show as one."""
    fit = _settle(spectrum, modes, low, high)
    while fit and fit.missing and len(fit.modes) <= MOST_TOGETHER:
        more = _settle(spectrum, [*fit.modes, fit.missing], low, high)
        if more is None or len(more.modes) <= len(fit.modes):
            break
        fit = more
    return fit


def _modes_of(fits: list[Fit]) -> list[Mode]:
    return sorted((mode for fit in fits for mode in fit.modes), key=lambda m: m.frequency_hz)


def _sharpen(spectrum: Spectrum, modes: list[Mode]) -> list[Mode]:
    """Fit again in wide bands, whose flanks hold a third of what is known of the damping.

    Coloured forces can bias a wide band. So its answer is taken only if the model fits, and if it
    differs from the narrow band's by no more than chance allows (Hausman's test).
    """
    result = []
    for group, low, high in groups(spectrum, modes, WIDE):
        band = band_of(spectrum, group, *limits(spectrum, group, WIDE, low, high))
        fit = fit_local(band, group, 0.1) if band else None
        if fit is None or fit.misfit > 1.2:
            result += group
        else:
            result += map(_better, group, fit.modes)
    return sorted(result, key=lambda mode: mode.frequency_hz)


def _better(narrow: Mode, wide: Mode) -> Mode:
    before, after = narrow.damping_error or 0.0, wide.damping_error or 0.0
    allowed = 2 * np.sqrt(max(before**2 - after**2, 0.15 * before**2))
    agrees = (
        after < before
        and abs(np.log(wide.damping_ratio / narrow.damping_ratio)) < allowed
        and abs(np.log(wide.frequency_hz / narrow.frequency_hz)) < 3 * (narrow.frequency_error or 0)
    )
    # The test passes a bias as large as its own scatter, so a part of that stays in the error.
    error = float(np.sqrt((after**2 + before**2) / 2))
    return replace(wide, damping_error=error) if agrees else narrow


def _settle(
    spectrum: Spectrum, modes: list[Mode], low: float, high: float, rough: bool = False
) -> Fit | None:
    """Fit, drop one mode that does not earn its place, and repeat."""
    moves = 0
    while modes:
        band = band_of(spectrum, modes, *limits(spectrum, modes, NARROW, low, high))
        if band is None:
            return None
        fit = fit_local(band, modes, 1.0 if rough else 0.15)
        change = [
            new.half_width / old.half_width for new, old in zip(fit.modes, modes, strict=True)
        ]
        modes = fit.modes
        worst = impossible(fit) or next((m for m in modes if is_lobe(spectrum, m)), None)
        if worst is None and max(change) > 2.5 and moves < 2:
            moves += 1
            continue
        worst = worst or needless(spectrum, fit)
        if worst is None and not rough:  # Until then, a false neighbour may cut a band short.
            broad = sorted(modes, key=lambda mode: -mode.damping_ratio)
            worst = next((mode for mode in broad if is_background(mode, fit)), None)
        if worst is None:
            return fit
        modes = [mode for mode in modes if mode is not worst]
    return None


def unsmeared(spectrum: Spectrum, mode: Mode, gapped: bool) -> Mode:
    """The mode without the width that the record's length adds."""
    ratio = spectrum.unsmeared(mode.half_width) / mode.half_width
    # Short gaps also raise a peak's flanks, by up to three times this correction.
    error = min(np.hypot((mode.damping_error or 0.0) / ratio**0.5, 3 * (1 - ratio) * gapped), 1.5)
    return replace(mode, damping_ratio=mode.damping_ratio * ratio, damping_error=float(error))
