"""From a record to its modes, by any method."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from vibscan.identification import likelihood
from vibscan.identification.echoes import without_echoes
from vibscan.identification.era import era_next
from vibscan.identification.fit import Fit
from vibscan.identification.mode import Mode
from vibscan.identification.parts import parts_of, pooled
from vibscan.identification.peaks import FEWEST_CYCLES, find_peaks
from vibscan.identification.screening import screen
from vibscan.identification.spectrum import Spectrum, transform
from vibscan.identification.tones import (
    blank_side_bands,
    distinct,
    machine_lines,
    remove_if_wandering,
    remove_steady_tones,
    without_tones,
)
from vibscan.values.errors import InputError
from vibscan.values.time_record import TimeRecord

METHODS = ("likelihood", "efdd", "era-next")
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
    first, *rest = parts_of(len(record.values))
    if not rest:
        return _identify_part(record, band, method)
    series, scales, tones, notes, found = [], [], [], list[str](), None
    for part in (first, *rest):
        place = f"In the part that starts at {part.start / record.rate:.0f} s: "
        try:
            found = _identify_part(replace(record, values=record.values[part]), band, method)
        except InputError as error:
            if found is None and part is rest[-1]:
                raise
            notes.append(f"{place}left out, as {error}")
            continue
        series.append(found.modes)
        scales.append(found.scales)
        tones += found.tones
        notes += [place + note for note in found.notes]
    assert found is not None
    modes, largest = pooled(series, np.array(scales)), np.max(scales, axis=0)
    notes.insert(0, f"The modes are means over {len(series)} parts; a plot shows the last.")
    return replace(found, modes=modes, tones=distinct(tones), notes=notes, scales=largest)


def _identify_part(
    record: TimeRecord, band: tuple[float, float] | None, method: str
) -> Identification:
    screened = screen(record)
    low, high = _checked(band, record)
    spectrum = transform(screened)
    # Modes just outside the band shape the spectrum inside it, so they are fitted too.
    peaks, tones = _peaks_and_tones(spectrum, low / 1.5, high * 1.5)
    sift, gapped = partial(without_echoes, screened=screened, spectrum=spectrum), screened.gapped
    modes, fits = likelihood.estimate(spectrum, peaks, sift, gapped)
    lines = machine_lines(spectrum, modes, tones)
    inside = [mode for mode in modes if low <= mode.frequency_hz <= high]
    doubtful = distinct([mode.frequency_hz for mode in inside if mode in lines])
    modes = [likelihood.unsmeared(spectrum, mode, gapped) for mode in inside if mode not in lines]
    seconds = np.count_nonzero(screened.taper > 0) / record.rate
    notes = screened.notes + _too_short(modes, seconds, low)
    notes += _limits(spectrum, min(high, 0.499 * record.rate))
    if doubtful:
        notes.append(
            f"The peaks at {', '.join(f'{hertz:.4g}' for hertz in doubtful)} Hz are too narrow or "
            "unsteady for modes of this structure, and are listed as tones."
        )
    if method != "likelihood" and modes:
        from vibscan.identification.efdd import efdd  # SciPy's import takes longer than a fit

        for line in lines:
            blank_side_bands(spectrum, line.frequency_hz, line.shape)
        classical = {"efdd": efdd, "era-next": era_next}[method]
        hertz = [mode.frequency_hz for mode in modes]
        found = classical(without_tones(spectrum, len(record.values)), record.rate, hertz)
        notes += [
            f"{method} finds no decay at the peak at {peak:.4g} Hz; the default method does."
            for peak, mode in zip(hertz, found, strict=True)
            if mode is None
        ]
        modes = [mode for mode in found if mode]
    modes = [replace(m, shape=screened.on_all_channels(m.shape * spectrum.scales)) for m in modes]
    scales = np.zeros(len(record.channels))
    scales[screened.used] = spectrum.scales
    tones = distinct([tone for tone in tones if low <= tone <= min(high, spectrum.top)] + doubtful)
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
    if np.mean(spectrum.independence[: int(spectrum.top / spectrum.step)] < 0.2) > 0.25:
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
