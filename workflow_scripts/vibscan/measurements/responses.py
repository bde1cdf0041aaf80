"""Complex responses from the columns of their parts."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vibscan.measurements.signals import Signals, letters
from vibscan.values.errors import InputError
from vibscan.values.frf import UNITS, Quantity

# The parts that each form has for a channel, in their order.
FORMS = {
    "real-imaginary": ("re", "im"),
    "magnitude-phase": ("magnitude", "phase"),
    "db-phase": ("db", "phase"),
    "magnitude": ("magnitude",),
    "db": ("db",),
}
_WORDS = {
    "re": r"re(?:al)?(?:[\W_]?part)?",
    "im": r"im(?:ag|aginary)?(?:[\W_]?part)?",
    "phase": r"(?:phase|angle|arg|pha?)(?:[\W_]+(?:deg|rad)[a-z]*)?|deg|rad",
    "db": r"(?:(?:mag|magnitude|amp|amplitude|gain)[\W_]*)?d ?b",
    "magnitude": r"mag|magnitude|ampl?|amplitude|abs|modulus|gain",
}
_LENGTHS = {"m": 1, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "μm": 1e-6, "nm": 1e-9, "in": 0.0254}
_FORCES = {"n": 1, "kn": 1e3, "lbf": 4.4482216152605}
GRAVITY = 9.80665
EVEN = 0.05  # steps: how far a rounded frequency may lie from an even grid


class _Column(NamedTuple):
    place: int
    channel: str
    part: str  # a key of _WORDS, or empty


def as_responses(
    path: object, signals: Signals, form: str | None = None, step: float | None = None
) -> Signals:
    """A column a channel, by ascending frequency. It is complex unless the file has no phase.

    `form` says what the columns are, in place of their names. `step`, in Hz, gives a file without
    frequencies an axis from 0.
    """
    signals = _joined(path, replace(signals, kind="frf"), form)
    if step is not None and not 0 < step < np.inf:
        raise InputError(f"{path}: --step: give the hertz between lines, above 0, not {step:g}")
    if step is not None and (signals.axis is not None or signals.step is not None):
        raise InputError(f"{path}: has its own frequencies; leave out --step")
    if signals.axis is not None:
        return _ascending(path, signals, signals.axis)
    step = step or signals.step
    return replace(signals, step=step, axis=step * np.arange(len(signals.values)) if step else None)


def column_parts(signals: Signals) -> set[str]:
    """The parts of responses that the columns are named as, and "" if any is named as none."""
    return {_column(n, signals).part for n in range(len(signals.names))}


def has_parts(signals: Signals) -> bool:
    """Whether the columns are named as the parts of responses."""
    parts = column_parts(signals)
    return {"re", "im"} <= parts or "db" in parts or {"magnitude", "phase"} <= parts


def unit_meaning(unit: str) -> tuple[Quantity, float] | None:
    """The quantity of a unit such as g/N or (mm/s)/N, and its factor to SI."""
    unit = re.sub(r"[\s()^*·]", "", unit.casefold()).replace("²", "2")
    unit = re.sub("/s/s|/?s-2", "/s2", unit.replace("sec", "s").replace("1/kg", "m/s2/n"))
    motion, _, force = unit.rpartition("/")
    length, _, seconds = motion.partition("/")
    if force in _FORCES and motion == "g":
        return "accelerance", GRAVITY / _FORCES[force]
    if force in _FORCES and length in _LENGTHS and seconds in ("", "s", "s2"):
        return list(UNITS)[len(seconds)], _LENGTHS[length] / _FORCES[force]
    return None


def stated_quantity(path: object, signals: Signals, given: Quantity | None) -> Quantity | None:
    """What the units, the header and the user agree on."""
    if given is not None and given not in UNITS:
        raise InputError(f"quantity: use one of {', '.join(UNITS)}, not '{given}'")
    stated = {meaning[0] for meaning in map(unit_meaning, signals.units) if meaning}
    stated |= {signals.quantity} if signals.quantity else set()
    if len(stated) > 1:
        raise InputError(f"{path}: states both {' and '.join(sorted(stated))}; keep to one")
    if given is not None and stated - {given}:
        raise InputError(f"{path}: holds {min(stated)}, not {given}; leave out --quantity")
    return min(stated, default=given)


def _column(place: int, signals: Signals) -> _Column:
    name, unit = signals.names[place], signals.units[place].lower().replace(" ", "")
    channel, part = name, ""
    # A word at the end, one at the start, and last re or im without a break before it.
    patterns = [(p, rf"(.*?)(?:^|[\W_]+)(?:{words})\W*") for p, words in _WORDS.items()]
    patterns += [(p, rf"(?:{words})(?:[\W_]+|(?=\d))(.*?)\)?") for p, words in _WORDS.items()]
    patterns += [("re", "(.*)re"), ("im", "(.*)im"), ("magnitude", r"\|(.*)\|")]
    for meant, pattern in patterns:
        if found := re.fullmatch(pattern, name, re.IGNORECASE):
            channel, part = found[1], meant
            break
    if unit.startswith("db"):
        part = "db"
    elif re.fullmatch("deg.*|rad|radians?|°", unit):
        part = "phase"
    return _Column(place, channel, part)


def _joined(path: object, signals: Signals, form: str | None) -> Signals:
    values, count = signals.values, len(signals.names)
    columns = [_column(n, signals) for n in range(count)]
    if np.iscomplexobj(values):
        if form is not None:
            raise InputError(f"{path}: holds complex numbers; leave out --form")
        return signals
    if form is not None:
        parts = FORMS[form]
        if count % len(parts):
            raise InputError(
                f"{path}: --form {form} needs two columns a channel, and it has {count}"
            )
        leads = [each._replace(part=parts[0]) for each in columns[:: len(parts)]]
        pairs = [(each, columns[each.place + 1] if parts[1:] else None) for each in leads]
    else:
        pairs = _pairs(path, columns)
    series, units = [], []
    for lead, mate in pairs:
        first, unit = values[:, lead.place].astype(float), signals.units[lead.place]
        if mate is None:
            series.append(first)
            units.append(unit or "dB" * (lead.part == "db"))
            continue
        second = values[:, mate.place].astype(float)
        if lead.part == "re":
            series.append(np.column_stack([first, second]).view(complex)[:, 0])
        else:
            if lead.part == "db":
                first, unit = 10 ** (first / 20), re.sub(r"(?i)^db\W*(re\W*(1\s+)?)?", "", unit)
            elif (first < 0).any():
                raise InputError(
                    f"{path}, {signals.place(int((first < 0).argmax()))}: a magnitude is negative; "
                    "if it is in decibels, add (dB) to its column's name"
                )
            said = signals.names[mate.place].replace(mate.channel, "") + signals.units[mate.place]
            series.append(first * np.exp(1j * _radians(path, second, said)))
        units.append(unit)
    used = {each.place for pair in pairs for each in pair if each}
    return replace(
        signals,
        values=np.column_stack(series),
        names=tuple(lead.channel for lead, _ in pairs),
        units=tuple(units),
        ignored=(*signals.ignored, *(signals.names[n] for n in range(count) if n not in used)),
    )


def _pairs(path: object, columns: list[_Column]) -> list[tuple[_Column, _Column | None]]:
    """Each channel's first part with its second, or the magnitudes of a file without phases."""
    mates = [each for each in columns if each.part in ("im", "phase")]
    if not mates and all(each.part != "re" for each in columns):
        return [(each, None) for each in columns]
    pairs: list[tuple[_Column, _Column | None]] = []
    for lead in [each for each in columns if each not in mates]:
        wanted = "im" if lead.part == "re" else "phase"
        free = [each for each in mates if each.part == wanted]
        suited = [each for each in free if each.channel == lead.channel]
        suited += [each for each in free if letters(each.channel) == letters(lead.channel)]
        suited += [each for each in free if not each.channel and each.place == lead.place + 1]
        if suited:
            pairs.append((lead, suited[0]))
            mates.remove(suited[0])
        elif lead.part:
            raise _lacking(path, lead, wanted)
    if mates:
        raise _lacking(path, mates[0], "re" if mates[0].part == "im" else "magnitude")
    return pairs


def _lacking(path: object, column: _Column, part: str) -> InputError:
    name = f"{column.channel}_{part}".lstrip("_")
    return InputError(f"{path}: column {name} is missing; give both parts of a channel, or neither")


def _radians(path: object, phase: np.ndarray, said: str) -> np.ndarray:
    """A response's phase turns by 180° at each mode, so its size tells an unnamed unit."""
    largest = np.abs(np.nan_to_num(phase)).max()
    if re.search("(?i)deg|°|grad", said):
        return np.radians(phase)
    if re.search("(?i)rad", said) or largest <= 6.3:
        return phase
    if largest >= 90 and (largest <= 360 or np.nanmax(abs(np.diff(phase))) > 6.3):
        return np.radians(phase)
    raise InputError(
        f"{path}: a phase of up to {largest:.3g} may be in degrees or in radians; "
        "add (deg) or (rad) to its column's name"
    )


def _ascending(path: object, signals: Signals, hertz: np.ndarray) -> Signals:
    if not (hertz >= 0).all():
        place = signals.place(int(np.argmin(hertz >= 0)))
        raise InputError(f"{path}, {place}, the frequency: give a number, of 0 Hz or more")
    order = np.argsort(hertz, kind="stable")
    if (repeats := np.flatnonzero(np.diff(hertz[order]) == 0)).size:
        first, second = order[repeats[0] :][:2]
        raise InputError(
            f"{path}, {signals.place(first)} and {signals.place(second)}: {hertz[first]:.10g} Hz "
            "is given twice; keep one row, or export the frequencies with more digits"
        )
    hertz = hertz[order]
    grid, step = np.linspace(hertz[0], hertz[-1], len(hertz), retstep=True)
    even = abs(hertz - grid).max() <= EVEN * step
    return replace(
        signals,
        values=signals.values[order],
        axis=hertz,
        step=float(f"{step:.10g}") if even else None,
        lines=None,
    )
