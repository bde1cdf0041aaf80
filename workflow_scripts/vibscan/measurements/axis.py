"""The column of times or frequencies among the others."""

import re
from dataclasses import replace
from typing import NamedTuple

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
    "time": (
        "(?:elapsed|rel|relative|date|unix)?time(?:s|stamp)??|elapsed|epoch|zeit|temps|ti?empo|tout|t",
        _SECONDS,
    ),
}
_COUNTER = "index|idx|samples?(no|number|index)?|row|record|no|nr|#"
_TIMED = re.compile(r"(?i)(?![fxw][\W_]*(ms|s)\W*$)(\W*\w){3}")
SURELY_RISING = 50  # rows: over fewer, a vibration may rise throughout


class Axis(NamedTuple):
    kind: Kind
    factor: float  # to seconds or hertz
    bare: bool  # no unit is named


def axis_named(name: str, unit: str = "") -> Axis | None:
    """What a column's name and unit say, if they are those of an axis."""
    timed = unit.casefold() in _SECONDS and re.search("(?i)time|epoc|zeit", name)
    # Of all units of time, only µs has a letter that another encoding spoils.
    name, unit = (letters(re.sub("\ufffd(?=s)", "μ", each)) for each in (name, unit))
    for kind, (words, units) in _AXES.items():
        spelt = "|".join(units)
        if found := re.fullmatch(f"(?:{words})(?:in)?({spelt})?", name):
            if not unit or unit in units or found[1]:
                factor = units.get(unit) or units.get(found[1])
                return Axis(kind, factor or 1, factor is None)
        elif found := re.fullmatch(f"(?:f|x|w|omega|)({spelt})(?:elapsed)?", name):
            if found[1] not in ("h", "min", "rpm", "ns", "us"):  # likelier a channel's name
                return Axis(kind, units[found[1]], False)
        elif name in ("f", "x", "w", "omega") and unit in units:
            return Axis(kind, units[unit], False)
    return Axis("time", _SECONDS[unit], False) if timed else None


def split_axis(path: object, signals: Signals) -> Signals:
    """Move the axis out of the columns: the one so named, or else a first that only rises.

    Columns that count the rows are dropped, and so are repeats of the axis.
    """
    if signals.axis is not None:
        return signals
    values, names = signals.values, signals.names
    named = {
        n: axis
        for n, axis in enumerate(map(axis_named, names, signals.units))
        # S may be south, T a temperature, and x_ms a velocity.
        if axis and (axis.kind == "frf" or _TIMED.match(names[n]) or _rises(values[:, n]))
    }
    counters = [n for n, name in enumerate(names) if re.fullmatch(_COUNTER, letters(name) or name)]
    if not names[0] and len(names) > 2 and (any(names) or _rises(values[:, 1].real)):
        counters.append(0)  # as pandas and R write it
    dropped = {n for n in counters if _counts(values[:, n])}
    place = min(set(range(len(names))) - dropped, default=0)
    if np.iscomplexobj(values):  # among responses, a real column that rises can only be the axis
        place = next(
            (n for n in range(len(names)) if n not in dropped and _rises(values[:, n])), place
        )
    if named:
        rising = {n for n in named if _rises(values[:, n])}
        place = min(named, key=lambda n: (n not in rising, named[n].bare))
        kind, factor, bare = named[place]
        axis = values[:, place].real.astype(float) * factor
        signals = replace(signals, kind=kind, axis=axis, bare=bare)
        dropped |= rising
        if kind == "time" and len(values) >= SURELY_RISING:
            dropped |= {n for n in range(len(names)) if _counts(values[:, n])}
    elif signals.step is None and len(names) - len(dropped) > 1 and _rises(values[:, place]):
        signals = replace(signals, axis=values[:, place].real.astype(float), bare=True)
        signals = signals.noting(f"column {place + 1} only rises, and is taken as the axis")
    if signals.axis is not None:
        sample = values[:: 1 + len(values) // 1000]
        for n, name in enumerate(names):
            same = np.array_equal(sample[:, n], sample[:, place], equal_nan=True)
            if same and (n in named or _rises(values[:, n])):
                dropped.add(n)
            elif n in named and name == names[place]:
                raise InputError(
                    f"{path}: the columns named {name!r:.60} differ; give all channels one axis"
                )
    if len(dropped) == len(names):
        raise InputError(f"{path}: has an axis but no channel; export the signals too")
    return signals.columns([n for n in range(len(names)) if n not in dropped])


def _counts(column: np.ndarray) -> bool:
    return _rises(column) and column[0].real % 1 == 0 and bool((np.diff(column) == 1).all())


def _rises(column: np.ndarray) -> bool:
    """Judged by a thousand rows, so that a single fault is reported as one of the axis."""
    sample = column[:: 1 + len(column) // 1000]
    steps = np.diff(sample.real[np.isfinite(sample)].astype(float))
    if len(steps) < 2 or sample.imag.any() or (steps > 0).mean() < 0.05:
        return False
    if len(sample) < SURELY_RISING and not np.iscomplexobj(column):
        return bool(np.ptp(steps) < 0.3 * steps.min())
    return bool((steps < 0).sum() <= len(steps) // 200)
