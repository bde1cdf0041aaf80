"""Whether files of measurements have changed since their baselines, with no structure's file."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vibscan.commands.ambient import ambient_record, identified
from vibscan.commands.common import as_paths, one_thread, require_band, require_false_alarm
from vibscan.diagnosis.change import Change, Shift, change_of_modes, change_of_responses
from vibscan.measurements.driven import driven_responses, is_force
from vibscan.measurements.mapping import ColumnMap, read_mapping
from vibscan.measurements.mode_table import named_modes
from vibscan.measurements.reading import read_measurement
from vibscan.measurements.signals import Signals
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel, Frf
from vibscan.values.modes import MeasuredModes
from vibscan.values.verdict import FALSE_ALARM

MAX_MODES = 60  # rows: a longer table of frequencies holds responses
NO_AXIS = "the files give no frequencies, so these are lines from 0; give --step for hertz"


@dataclass(frozen=True)
class Comparison:
    """`changed` is None if nothing could be compared. Unless `in_hertz`, frequencies are lines."""

    file: str
    changed: bool | None
    reason: str
    shifts: tuple[Shift, ...] = ()
    in_hertz: bool = True
    refused: bool = False


class _Reading(NamedTuple):
    form: str  # in words; only like forms can be compared
    measured: Any  # an Frf, or MeasuredModes
    names: Sequence[str] = ()  # of the modes' sensors
    notes: Sequence[str] = ()


def compare(
    files: str | Path | Iterable[str | Path],
    baseline: str | Path | Iterable[str | Path],
    *,
    mapping: str | Path | ColumnMap | None = None,
    band: tuple[float, float] | None = None,
    false_alarm: float | None = None,
    progress: Callable[[str], object] = lambda _: None,
    **options: Any,
) -> list[Comparison]:
    """Each file against all the baselines.

    They hold responses or hammer or shaker tests; or else ambient records or tables of modes.
    The `options` `rate`, `step` and `variable` amend the `mapping`. A bad file gives a `refused`
    comparison, and any other mistake raises InputError.
    """
    require_band(band)
    require_false_alarm(false_alarm)
    columns, names = read_mapping(mapping, **options), as_paths(baseline)
    if not names:
        raise InputError("baseline: give a file of the structure as it was")
    before = [_read(name, columns, band) for name in names]
    for name, each in zip(names, before, strict=True):
        _require_alike(name, each, names[0], before[0])
    found = []
    for path in as_paths(files):
        progress(f"Comparing {path}")
        try:
            now = _read(path, columns, band)
            _require_alike(path, now, names[0], before[0])
        except InputError as error:
            found.append(Comparison(path, None, str(error), refused=True))
            continue
        with one_thread():
            changed, reason, shifts = _change(now, before, false_alarm or FALSE_ALARM)
        notes = dict.fromkeys(note for each in (now, *before) for note in each.notes)
        reason = re.sub(r"(\S+) Hz", r"line \1", reason) if NO_AXIS in notes else reason
        reason = "; ".join([reason, *notes])
        found.append(Comparison(path, changed, reason, shifts, NO_AXIS not in notes))
    return found


def _change(now: _Reading, before: list[_Reading], false_alarm: float) -> Change:
    if isinstance(now.measured, Frf):
        return change_of_responses(now.measured, [each.measured for each in before], false_alarm)

    def aligned(reading: _Reading) -> MeasuredModes:
        names, modes = list(map(_plain, reading.names)), reading.measured
        columns = [names.index(x) if x in names else -1 for x in map(_plain, now.names)]
        padded = np.column_stack([modes.shapes, np.full(len(modes.hertz), np.nan)])
        return replace(modes, shapes=padded[:, columns])

    return change_of_modes(now.measured, list(map(aligned, before)), false_alarm)


def _require_alike(path: str, reading: _Reading, first: str, usual: _Reading) -> None:
    if reading.form != usual.form:
        raise InputError(
            f"{path}: holds {reading.form}, and {first} {usual.form}; give files of one kind"
        )


def _read(path: str, mapping: ColumnMap, band: tuple[float, float] | None) -> _Reading:
    reading, (low, high) = _whole(path, mapping, band), band or (0, np.inf)
    whole = reading.measured
    inside = (low <= whole.hertz) & (whole.hertz <= high)
    if band and NO_AXIS in reading.notes:
        raise InputError(f"{path}: has no frequencies for --band; give --step, in Hz")
    if not inside.any():
        raise InputError(f"{path}: has no line or mode{' in the band; widen it' * bool(band)}")
    if isinstance(whole, MeasuredModes):
        return reading._replace(measured=whole.only(inside))
    channels = tuple(Channel("", _plain(str(each))) for each in whole.channels)
    if len(set(channels)) < len(channels):
        raise InputError(f"{path}: two channels share a name; rename one")
    return reading._replace(measured=replace(whole.at(inside), channels=channels))


def _whole(path: str, mapping: ColumnMap, band: tuple[float, float] | None) -> _Reading:
    try:
        table = named_modes(path, (), mapping)
    except InputError:
        if (signals := _signals(path, mapping)).kind == "frf" and len(signals.values) <= MAX_MODES:
            raise
    else:
        if table and len(table[1].hertz) <= MAX_MODES:
            return _Reading("modes", table[1], table[0])
        signals = _signals(path, mapping)
    if signals.kind == "frf":
        return _responses(mapping.of_responses(path, signals))
    named = mapping.of_motion(path, signals)
    if any(map(is_force, named.names, named.units)):
        # A peak's place needs no units, so a channel without one is as good as any.
        usual = mapping if mapping.units[1] else read_mapping(mapping, unit="m/s²/N")
        frf, notes = driven_responses(path, signals, usual, None)
        return _Reading("responses", frf, notes=notes)
    record = ambient_record(path, mapping)
    modes = identified(path, record, band, np.arange(len(record.channels)), 1)[0]
    return _Reading("modes", modes, record.channels)


def _signals(path: str, mapping: ColumnMap) -> Signals:
    """`rate` and `step` serve only the files that lack them."""
    signals = read_measurement(path, variable=mapping.variable)
    if signals.axis is not None or signals.step is not None:
        return signals
    if signals.kind == "time" and mapping.rate:
        return replace(signals, step=1 / mapping.rate)
    if mapping.step:
        return read_measurement(path, variable=mapping.variable, step=mapping.step)
    return signals


def _responses(signals: Signals) -> _Reading:
    values = signals.values.astype(np.result_type(signals.values, float))
    if not np.iscomplexobj(values):
        decibels = np.array([unit.casefold().startswith("db") for unit in signals.units])
        values[:, decibels] = 10 ** (values[:, decibels] / 20)
    live = np.nan_to_num(values).any(axis=0)
    whole = np.isfinite(values[:, live]).all(axis=1) & live.any()
    hertz = np.arange(len(values), dtype=float) if signals.axis is None else signals.axis
    channels = tuple(Channel("", signals.names[n]) for n in np.flatnonzero(live))
    frf = Frf(hertz, values[:, live], channels, signals.quantity or "receptance").at(whole)
    if signals.axis is None:
        return _Reading(f"{len(values)} lines that need --step", frf, notes=[NO_AXIS])
    return _Reading("responses", frf)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name.casefold()).strip()
