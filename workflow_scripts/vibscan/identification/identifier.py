"""From a record to its modes, by any method."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from vibscan.identification import likelihood
from vibscan.identification.echoes import without_echoes
from vibscan.identification.efdd import efdd
from vibscan.identification.era import era_next
from vibscan.identification.fit import Fit
from vibscan.identification.mode import Mode
from vibscan.identification.peaks import FEWEST_CYCLES, find_peaks
from vibscan.identification.screening import screen
from vibscan.identification.spectrum import Spectrum, transform
from vibscan.identification.tones import is_line, remove_if_wandering, remove_steady_tones
from vibscan.values.errors import InputError
from vibscan.values.time_record import TimeRecord

_CLASSICAL = {"efdd": efdd, "era-next": era_next}
METHODS = ("likelihood", *_CLASSICAL)
_FEWEST_DECAYS = 10  # time constants in the record; with fewer the interval spans a factor of 3


@dataclass(frozen=True, eq=False)
class Identification:
    """Modes by rising frequency, machine tones in Hz, and notes on the record's faults.

    A shape has an entry for each of `channels`, in that channel's unit. `scales` holds their RMS,
    and 0 for a channel that is left out. `spectrum` and `fits` are there to be drawn.
    """

    modes: list[Mode]
    tones: list[float]
    notes: list[str]
    channels: tuple[str, ...]
    scales: np.ndarray
    band: tuple[float, float]
    spectrum: Spectrum
    fits: list[Fit]


def identify_record(
    record: TimeRecord, *, band: tuple[float, float] | None = None, method: str = "likelihood"
) -> Identification:
    """The modes in `band` (Hz). The classical methods take the default's modes as their peaks."""
    screened = screen(record)
    low, high = _checked(band, record)
    spectrum = transform(screened)
    # Modes just outside the band shape the spectrum inside it, so they are fitted too.
    peaks, tones = _peaks_and_tones(spectrum, low / 1.5, high * 1.5)
    sift, gapped = partial(without_echoes, screened=screened, spectrum=spectrum), screened.gapped
    modes, fits = likelihood.estimate(spectrum, peaks, sift, gapped)
    tones += [mode.frequency_hz for mode in modes if is_line(spectrum, mode)]
    modes = [
        replace(likelihood.unsmeared(spectrum, mode, gapped), shape=mode.shape * spectrum.scales)
        for mode in modes
        if low <= mode.frequency_hz <= high and not is_line(spectrum, mode)
    ]
    seconds = np.count_nonzero(screened.taper) / record.rate
    notes = screened.notes + _too_short(modes, seconds, low)
    notes += _limits(spectrum, min(high, 0.499 * record.rate))
    if method in _CLASSICAL and modes:
        values = np.transpose(list(screened.signals())) / spectrum.scales
        hertz = [mode.frequency_hz for mode in modes]
        found = _CLASSICAL[method](values, record.rate, hertz)
        notes += [
            f"{method} finds no decay at the peak at {peak:.4g} Hz; the default method does."
            for peak, mode in zip(hertz, found, strict=True)
            if mode is None
        ]
        modes = [replace(mode, shape=mode.shape * spectrum.scales) for mode in found if mode]
    modes = [replace(mode, shape=screened.on_all_channels(mode.shape)) for mode in modes]
    scales = np.zeros(len(record.channels))
    scales[screened.used] = spectrum.scales
    tones = sorted(tone for tone in tones if low <= tone <= high)
    return Identification(modes, tones, notes, record.channels, scales, (low, high), spectrum, fits)


def _peaks_and_tones(spectrum: Spectrum, low: float, high: float) -> tuple[list[Mode], list[float]]:
    steady = remove_steady_tones(spectrum)
    peaks, wandering = [], list[float]()
    for peak in find_peaks(spectrum, low, high):
        if any(abs(peak.frequency_hz - tone) < peak.half_width for tone in wandering):
            continue
        if remove_if_wandering(spectrum, peak):
            wandering.append(peak.frequency_hz)
        else:
            peaks.append(peak)
    return peaks, steady + wandering


def _limits(spectrum: Spectrum, high: float) -> list[str]:
    notes = []
    if spectrum.top < high:
        notes.append(
            f"The spectrum falls away above {spectrum.top:.3g} Hz, as under a low-pass filter: no "
            "mode is sought there."
        )
    if np.quantile(spectrum.independence[: int(spectrum.top / spectrum.step)], 0.25) < 0.2:
        notes.append(
            "Most of the vibration lies in a few bursts or decays, so modes may be missed and "
            "intervals are wide; a longer record of steady vibration is better."
        )
    return notes


def _checked(band: tuple[float, float] | None, record: TimeRecord) -> tuple[float, float]:
    top, seconds = record.rate / 2, len(record.values) / record.rate
    low, high = band or (0.0, top)
    if not 0 <= low < min(high, top):
        raise InputError(
            f"band: give LOW under HIGH, from 0 to half the rate ({top:g} Hz), not {low:g} {high:g}"
        )
    if high * seconds < FEWEST_CYCLES:
        raise InputError(
            f"band: {seconds:.4g} s are too short a record for a mode under {high:g} Hz; supply "
            f"some hundred cycles ({100 / high:.4g} s or more)"
        )
    return low, min(high, top)


def _too_short(modes: list[Mode], seconds: float, low: float) -> list[str]:
    notes = [
        f"The record is too short for the damping at {mode.frequency_hz:.4g} Hz: it has "
        f"{seconds:.4g} s, and about {_rounded(25 / (2 * np.pi * mode.half_width))} s would give a "
        "standard error of 20 %."
        for mode in modes
        if 2 * np.pi * mode.half_width * seconds < _FEWEST_DECAYS
    ]
    lowest = 2 * FEWEST_CYCLES / seconds
    if not modes or 0 < low < lowest:
        notes.append(
            f"The record is too short for any mode under about {lowest:.2g} Hz; supply some "
            "hundred cycles of the lowest mode."
        )
    return notes


def _rounded(value: float) -> str:
    return f"{float(f'{value:.2g}'):g}"
