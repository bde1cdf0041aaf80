"""The column of times or frequencies among the others."""

import re
from dataclasses import replace

import numpy as np

from vibscan.measurements.signals import Kind, Signals, letters
from vibscan.values.errors import InputError

_SECONDS = {"ms": 1e-3, "msec": 1e-3, "milliseconds": 1e-3, "millis": 1e-3, "ns": 1e-9}
_SECONDS |= {"us": 1e-6, "μs": 1e-6, "microseconds": 1e-6, "micros": 1e-6, "nanoseconds": 1e-9}
_SECONDS |= {"min": 60, "minutes": 60, "h": 3600, "hours": 3600}
_SECONDS |= dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1)
_HERTZ = {"hz": 1, "hertz": 1, "khz": 1e3, "rads": 0.5 / np.pi, "cpm": 1 / 60, "rpm": 1 / 60}
_AXES: dict[Kind, tuple[str, dict[str, float]]] = {
    "frf": ("frequency|frequencies|freqs?|frequenz|fr[eé]quence|frecuencia|frequenza", _HERTZ),
    "time": ("(?:elapsed|rel|relative|date)?time(?:s|stamp)??|elapsed|zeit|temps|t", _SECONDS),
}
_COUNTER = "index|idx|samples?(no|number|index)?|row|record|no|nr"
SURELY_RISING = 50  # rows: over fewer, a vibration may rise throughout


def axis_named(name: str, unit: str = "") -> tuple[Kind, float] | None:
    """If this is the name of an axis, its kind and the factor to seconds or hertz."""
    name, unit = letters(name), letters(unit)
    for kind, (words, units) in _AXES.items():
        spelt = "|".join(units)
        if found := re.fullmatch(f"(?:{words})(?:in)?({spelt})?", name):
            if not unit or unit in units or found[1]:
                return kind, units.get(unit or found[1], 1)
        elif found := re.fullmatch(f"(?:f|x|w|omega|)({spelt})", name):
            if found[1] not in ("h", "min", "rpm", "ns", "us"):  # likelier a channel's name
                return kind, units[found[1]]
        elif name in ("f", "x", "w", "omega") and unit in units:
            return kind, units[unit]
    return None


def split_axis(path: object, signals: Signals) -> Signals:
    """Move the axis out of the columns: the one so named, or else a first that only rises.

    Columns that count the rows are dropped, and so are repeats of the axis.
    """
    if signals.axis is not None:
        return signals
    values, names = signals.values, signals.names
    meanings = list(map(axis_named, names, signals.units))
    named = [n for n, meaning in enumerate(meanings) if meaning]
    named.sort(key=lambda n: len(letters(names[n])) == 1)  # T may be a temperature
    dropped = {
        n
        for n, name in enumerate(names)
        if (re.fullmatch(_COUNTER, letters(name)) or name == "#" or (n == 0 and not name))
        and len(names) > 1
        and _counts(values[:, n])
        and (name or named or not np.iscomplexobj(values))
    }
    first = min(set(range(len(names))) - dropped, default=0)
    if named and (meaning := meanings[named[0]]):
        column = values[:, named[0]].real
        for n in named:
            if np.array_equal(values[:, n].real, column, equal_nan=True):
                dropped.add(n)
            elif letters(names[n]) == letters(names[named[0]]):
                raise InputError(
                    f"{path}: the columns named {names[n]!r:.60} differ; export the channels "
                    "on one axis"
                )
            elif _rises(values[:, n]):
                dropped.add(n)  # the same axis in another unit
        signals = replace(signals, kind=meaning[0], axis=column.astype(float) * meaning[1])
    elif signals.step is None and len(names) - len(dropped) > 1 and _rises(values[:, first]):
        dropped.add(first)
        signals = replace(signals, axis=values[:, first].real.astype(float))
        signals = signals.noting(f"column {first + 1} only rises, and is taken as the axis")
    if len(dropped) == len(names):
        raise InputError(f"{path}: has an axis but no channel; export the signals too")
    return signals.columns([n for n in range(len(names)) if n not in dropped])


def _counts(column: np.ndarray) -> bool:
    return _rises(column) and column[0].real % 1 == 0 and bool((np.diff(column) == 1).all())


def _rises(column: np.ndarray) -> bool:
    """Judged by the start, so that a fault further down is reported as one of the axis."""
    start = column[:1000]
    steps = np.diff(start.real[np.isfinite(start)].astype(float))
    if not steps.size or start.imag.any() or (steps > 0).mean() < 0.05:
        return False
    if len(start) < SURELY_RISING and not np.iscomplexobj(column):
        return bool(np.ptp(steps) < 0.3 * steps.min())
    return bool((steps < 0).sum() <= len(steps) // 200)
