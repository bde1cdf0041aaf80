"""A trained model on a user's record, held to what it was trained on."""

from dataclasses import replace

import numpy as np

from vibscan.identification.identifier import Identification, identify_record
from vibscan.identification.learned.model import Model, Scope
from vibscan.identification.mode import Mode
from vibscan.identification.screening import screen
from vibscan.values.errors import InputError
from vibscan.values.time_record import TimeRecord

SHORTEST = 2 / 3  # of the training records' length: shorter ones read too little damping
_HERTZ_MARGIN = 1.1
_CURE = "leave out --model"


def identify_with(
    model: Model, record: TimeRecord, band: tuple[float, float] | None = None
) -> Identification:
    """The default method's modes in `band` (Hz), each with the model's damping or else refused.

    Frequencies and shapes stay the default's, since the networks learn damping alone.
    """
    values = _unbroken(record, model.scope)
    found = identify_record(record, band=band)
    # Every peak bounds its neighbours' bells, so the band must not hide any.
    whole = found if band is None else identify_record(record)
    outside = [x for x in whole.modes if not found.band[0] <= x.frequency_hz <= found.band[1]]
    peaks = [mode.frequency_hz for mode in (*found.modes, *outside)]
    learned = model.modes(values, record.rate, peaks) if found.modes else []
    modes, notes = [], list(found.notes)
    for mode, estimate in zip(found.modes, learned, strict=False):
        reason = _refusal(model.scope, mode, whole.tones, record.rate)
        if estimate and not reason:
            modes.append(replace(mode, damping_ratio=estimate.damping_ratio, damping_error=None))
        else:
            notes.append(
                f"{model.variant} refuses the mode at {mode.frequency_hz:.4g} Hz, where the "
                f"default method finds {100 * mode.damping_ratio:.3g} % damping: "
                f"{reason or 'its spectrum gives no decay'}."
            )
    return replace(found, modes=modes, notes=notes)


def _unbroken(record: TimeRecord, scope: Scope) -> np.ndarray:
    """The usable channels, each of unit RMS as in training."""
    seconds = len(record.values) / record.rate
    if seconds < SHORTEST * scope.seconds:
        raise InputError(
            f"--model: it was trained on records of {scope.seconds:g} s, and this has "
            f"{seconds:.4g} s; supply {np.ceil(SHORTEST * scope.seconds):g} s or more, train with "
            f"`seconds` set to this length, or {_CURE}"
        )
    screened = screen(record)
    if not screened.taper.all():
        raise InputError(
            f"--model: it was trained on unbroken records, and this has gaps or frozen values; "
            f"supply a stretch without any, or {_CURE}"
        )
    values = np.transpose(list(screened.signals()))
    return values / values.std(axis=0)


def _refusal(scope: Scope, mode: Mode, tones: list[float], rate: float) -> str | None:
    hertz = mode.frequency_hz
    least, most = scope.damping_ratio
    if not least <= mode.damping_ratio <= most:
        return f"the model was trained on {100 * least:.3g} to {100 * most:.3g} %"
    low, high = scope.hertz
    if not low / _HERTZ_MARGIN <= hertz <= high * _HERTZ_MARGIN:
        return f"the model was trained on {low:.3g} to {high:.3g} Hz"
    if rate < 3 * hertz:
        return f"its bell needs a rate of {3 * hertz:.3g} Hz or more"
    if near := [tone for tone in tones if abs(tone - hertz) < hertz / 2]:
        return f"the tone at {near[0]:.4g} Hz lies in its bell"
    return None
