"""The one way into a file of measurements."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vibscan.measurements.arrays import read_mat, read_npy, read_npz
from vibscan.measurements.axis import split_axis
from vibscan.measurements.clock import evenly_sampled
from vibscan.measurements.labview import LVM_TITLE, read_lvm, read_tdms
from vibscan.measurements.responses import FORMS, as_responses, has_parts, stated_quantity
from vibscan.measurements.signals import Kind, Signals, chosen
from vibscan.measurements.table import WORKBOOKS, read_table, read_workbook
from vibscan.measurements.uff import UFF_START, read_uff
from vibscan.values.errors import InputError
from vibscan.values.frf import Quantity
from vibscan.values.time_record import TimeRecord

_WITH_PARTS: dict[str, Callable[[Path, str | None], Signals]]
_WITH_PARTS = {".mat": read_mat, ".npz": read_npz, ".tdms": read_tdms}
_WITH_PARTS |= dict.fromkeys(WORKBOOKS, read_workbook)
_WHOLE = {".npy": read_npy, ".lvm": read_lvm}
_UNIVERSAL = (".uff", ".unv", ".ufb", ".uf", ".buff", ".bunv")


def read_time_record(
    path: str | Path,
    *,
    rate: float | None = None,
    channels: Sequence[int] | None = None,
    variable: str | None = None,
) -> TimeRecord:
    """The record in a file, with the options of `read_measurement`.

    What was assumed or left out is logged as a warning, which by default goes to standard error.
    """
    signals = read_measurement(path, rate=rate, channels=channels, variable=variable, form="time")
    if signals.step is None:
        raise InputError(f"{path}: the file gives no sampling rate; give --rate, in Hz")
    for note in signals.notes:
        logging.getLogger(__name__).warning("Note: %s: %s", path, note)
    rate = rate or float(f"{1 / signals.step:.12g}")
    return TimeRecord(signals.values, rate, signals.names, signals.units)


def read_measurement(
    path: str | Path,
    *,
    rate: float | None = None,
    channels: Sequence[int] | None = None,
    variable: str | None = None,
    form: str | None = None,
    step: float | None = None,
    quantity: Quantity | None = None,
) -> Signals:
    """The time record or the responses in a file, in its own units.

    The options supply what the file does not say: the `rate` of a record; the `step` in Hz and the
    `quantity` of responses; the `form` of the columns, "time" or one of FORMS; and the array, sheet
    or group that is meant, as `variable`. `channels` count from 1.
    """
    if form not in (None, "time", *FORMS):
        raise InputError(f"form: use one of time, {', '.join(FORMS)}, not '{form}'")
    timed = form == "time" or rate is not None
    spectral = form in FORMS or step is not None or quantity is not None
    if timed and spectral:
        raise InputError(
            f"{path}: --rate is for a time record, and --step and --quantity for responses; "
            "give only those that suit the file and --form"
        )
    asked: Kind | None = "time" if timed else "frf" if spectral else None
    signals = read_columns(path, variable, asked)
    kind = signals.kind or ("frf" if np.iscomplexobj(signals.values) else None)
    if kind == "frf" and timed:
        raise InputError(f"{path}: holds frequency responses; give a time record")
    if kind == "time" and spectral:
        raise InputError(f"{path}: holds a time record; leave out --step, --quantity and --form")
    kind = kind or asked or ("frf" if has_parts(signals) else None)
    if kind is None and _looks_spectral(signals):
        kind, form = "frf", "db" if np.nanmin(signals.values) < 0 else "magnitude"
        signals = signals.noting(
            f"the file does not say what it holds; it looks like --form {form}, and is read so"
        )
    if kind == "frf":
        signals = as_responses(path, signals, form, step)
        signals = replace(signals, quantity=stated_quantity(path, signals, quantity))
    if signals.ignored:
        signals = signals.noting(f"left out, as no signal: {', '.join(signals.ignored)}")
    signals = numbered(signals).columns(chosen(path, channels, len(signals.names)))
    return signals if kind == "frf" else evenly_sampled(path, signals, rate)


def numbered(signals: Signals) -> Signals:
    """With its number, from 1, as the name of each column that has none."""
    return replace(signals, names=tuple(name or str(n) for n, name in enumerate(signals.names, 1)))


def read_columns(path: str | Path, variable: str | None, kind: Kind | None) -> Signals:
    """The file's axis and its other columns.

    UFF and LVM are known by their first lines, and the other formats by the name's ending.
    """
    file, suffix = Path(path), Path(path).suffix.lower()
    try:
        with file.open("rb") as opened:
            start = opened.read(200)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the name of a readable file") from None
    suffix = ".uff" if UFF_START.match(start) else suffix
    suffix = ".lvm" if start.startswith(LVM_TITLE.encode()) else suffix
    if variable is not None and suffix not in (*_WITH_PARTS, *_UNIVERSAL):
        raise InputError(f"{path}: has no arrays, sheets or groups; leave out --variable")
    try:
        if suffix in _WITH_PARTS:
            signals = _WITH_PARTS[suffix](file, variable)
        elif suffix in _UNIVERSAL:
            signals = read_uff(file, kind, variable)
        else:
            signals = _WHOLE.get(suffix, read_table)(file)
    except InputError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        raise InputError(
            f"{path}: cannot be read as a {suffix or 'text'} file ({error!s:.120}); "
            "export it again, or end its name as its format does"
        ) from error
    return split_axis(path, signals)


def _looks_spectral(signals: Signals) -> bool:
    """Whether every column is a slow curve over what may be hertz, where a vibration would swing.

    Such a curve has most of its variance in its first eight cycles, but unlike a sine not all.
    """
    axis, values = signals.axis, signals.values
    if axis is None or not 100 <= len(axis) <= 100_000 or not 0 <= axis[0] < axis[-1] - 10:
        return False
    power = abs(np.fft.rfft(values - values.mean(axis=0), axis=0)) ** 2
    slow, total = power[:9].sum(axis=0), power.sum(axis=0)
    return bool(((0.5 * total < slow) & (slow < 0.99 * total)).all())
