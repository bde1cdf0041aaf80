"""Dataset 58 of the Universal File Format, in ASCII and binary.

The header decides how many values a function has and how they are laid out, and the dataset must
end where it says.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import isclose
from pathlib import Path

import numpy as np

from vibscan.measurements.signals import (
    RIVAL,
    Kind,
    Signals,
    listed,
    matched,
    require_size,
    side_by_side,
)
from vibscan.values.errors import InputError
from vibscan.values.frf import Quantity

_START = re.compile(rb"(?m)^(?:\xef\xbb\xbf)? *-1 *\r?\n *(\d+)([bB]?)(.*)\n")
UFF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s* {4}-1 *\r?\n {1,4}\d{2,4}(?:[bB ].*)?\r?\n")
_END = re.compile(rb"\s* -1 *(?:\r?\n|\Z)")
_TEXT_END = re.compile(rb"\n *-1 *(?:\r?\n|\Z)")
_FUNCTIONS: dict[int, Kind] = {1: "time", 4: "frf"}
_ABSCISSAS: dict[int, Kind] = {17: "time", 18: "frf"}  # for a function of the general type, 0
_QUANTITIES: dict[int, Quantity] = {8: "receptance", 11: "mobility", 12: "accelerance"}
_FORCES = (0, 1, 9, 13)  # unknown, general, reaction and excitation
_DIRECTIONS = ["", "X", "Y", "Z", "RX", "RY", "RZ"]
PER_LINE = 6  # values at most, so padding is shorter


@dataclass(frozen=True, eq=False)
class _Function:
    kind: Kind | None
    names: tuple[str, str]  # the short one, and one with its nodes
    unit: str
    quantity: Quantity | None
    to_si: float
    axis: np.ndarray
    step: float | None
    values: np.ndarray


def read_uff(path: Path, kind: Kind | None, variable: str | None) -> Signals:
    """The file's responses, or its time records if it has none or `kind` asks for them."""
    require_size(path, path.stat().st_size / 8)
    functions = list(_functions(path, path.read_bytes()))
    kinds = {each.kind for each in functions}
    present = [each for each in (kind, "frf", "time") if each and each in kinds]
    if not present:
        raise InputError(
            f"{path}: has no time response or frequency response in a dataset 58; export those"
        )
    every = _joined([each for each in functions if each.kind == present[0]])
    brief, full = zip(*(each.names for each in every), strict=True)
    names = brief if len(set(brief)) == len(brief) else full
    least = RIVAL * max(len(each.values) for each in every) * (present[0] == "time")
    places = [n for n, each in enumerate(every) if len(each.values) > least]
    places = places if variable is None else matched(variable, names)
    cure = f"give --variable, as some of {listed(names)}"
    if not places:
        raise InputError(f"{path}: has no function {variable!r:.60}; {cure}")
    taken = [every[n] for n in places]
    longest = max(taken, key=lambda each: len(each.values))
    for each in taken:
        if not _alike(each, longest):
            raise InputError(
                f"{path}: {each.names[1]} and {longest.names[1]} differ in their axes; "
                f"export them to separate files, or {cure}"
            )
    quantities = {each.quantity for each in taken}
    if present[0] == "frf" and len(quantities - {None}) > 1:
        raise InputError(f"{path}: its responses differ in quantity; export them to separate files")
    signals = Signals(
        side_by_side(path, [each.values for each in taken]),
        tuple(names[n] for n in places),
        tuple(each.unit for each in taken),
        longest.kind,
        None if longest.kind == "time" and longest.step is not None else longest.axis,
        longest.step or None,
        quantity=longest.quantity if longest.kind == "frf" else None,
        to_si=longest.to_si,
    )
    if short := [name for n, name in enumerate(names) if n not in places and variable is None]:
        signals = signals.noting(f"left out, as far shorter: {listed(short)}")
    if others := sum(each.kind != present[0] for each in functions):
        return signals.noting(f"functions of other types are left out: {others}")
    return signals


def _joined(functions: list[_Function]) -> list[_Function]:
    """A time record that starts where the last of its name ended is a further block of that."""
    runs: list[list[_Function]] = []
    latest: dict[tuple[str, str], list[_Function]] = {}
    for each in functions:
        run = latest.get(each.names)
        timed = each.kind == "time" and run and _same_step(each, run[-1])
        # The header gives a start to six digits.
        slack = (each.step or 0) / 2 + 1e-5 * abs(each.axis[0])
        if run and timed and each.step and abs(each.axis[0] - run[-1].axis[-1] - each.step) < slack:
            run.append(each)
        else:
            runs.append([each])
            latest[each.names] = runs[-1]
    return [
        replace(run[0], values=np.concatenate([each.values for each in run])) if run[1:] else run[0]
        for run in runs
    ]


def _same_step(one: _Function, other: _Function) -> bool:
    return isclose(one.step or 0, other.step or 0, rel_tol=1e-4)


def _alike(one: _Function, longest: _Function) -> bool:
    """Whether they share an axis. Channels that are sampled in turn start within one step."""
    if one.kind == "time" and one.step and longest.step:
        return abs(one.axis[0] - longest.axis[0]) < 0.99 * one.step and _same_step(one, longest)
    return np.allclose(one.axis, longest.axis[: len(one.axis)], rtol=1e-5, atol=1e-12)


def _functions(path: Path, content: bytes) -> Iterator[_Function]:
    at, to_si, count = 0, 1.0, 0
    while start := _START.search(content, at):
        at = start.end()
        if start[1] == b"58":
            count += 1
            header = []
            for _ in range(11):
                line = content[at : content.index(b"\n", at) + 1]
                header.append(line.decode(errors="replace").rstrip().ljust(80))
                at += len(line)
            binary = list(map(int, start[3].split()[:4])) if start[2] else None
            table, at = _table(f"{path}, function {count}", content, at, header[6], binary)
            yield _function(header, table, to_si)
        elif end := _TEXT_END.search(content, at - 1):
            if start[1] == b"164":  # the file's units of length and force in one SI unit
                factors = content[at : end.start()].split(b"\n")[1].upper().replace(b"D", b"E")
                length, force = map(float, factors.split()[:2])
                to_si = force / length
            at = end.end()


def _table(
    where: str, content: bytes, at: int, form: str, binary: list[int] | None
) -> tuple[np.ndarray, int]:
    """[point, (abscissa if uneven, real part, imaginary part if any)], and the dataset's end."""
    kind, points, even = map(int, form.split()[:3])
    if kind not in (2, 4, 5, 6) or points < 1:
        raise InputError(f"{where}: its header gives no values of a known type; export it again")
    width = (not even) + 1 + (kind > 4)
    if binary is None:
        if end := _TEXT_END.search(content, at - 1):
            text = content[at : end.start()].upper().replace(b"D", b"E")
            words = text.replace(b"-", b" -").replace(b"E -", b"E-").split()
            if 0 <= len(words) - points * width < PER_LINE:
                return np.array(words[: points * width], float).reshape(points, width), end.end()
    elif binary[1] != 2:
        raise InputError(f"{where}: its numbers are not IEEE 754; export it as ASCII")
    else:
        order = "<" if binary[0] == 1 else ">"
        ordinate = order + ("f4" if kind in (2, 5) else "f8")
        # An uneven abscissa is single by the standard, but some programs write it as the ordinate.
        for abscissa in (order + "f4", ordinate):
            fields = [abscissa] * (not even) + [ordinate] * (1 + (kind > 4))
            point = np.dtype([("", field) for field in fields])
            size = points * point.itemsize
            padded = binary[3] if even and 0 < binary[3] - size < 8 * PER_LINE else size
            if end := _END.match(content, at + size) or _END.match(content, at + padded):
                table = np.frombuffer(content, point, points, at)
                return np.column_stack([table[name] for name in point.names or ()]), end.end()
    raise InputError(
        f"{where}: does not hold the {points} points that its header states; export it again"
    )


def _function(header: list[str], table: np.ndarray, to_si: float) -> _Function:
    ids, (abscissa, ordinate, denominator) = header[5], header[7:10]
    _, points, even, first, step = map(float, header[6].upper().replace("D", "E").split()[:5])
    code = int(ids[:5])
    kind = _FUNCTIONS.get(code) if code else _ABSCISSAS.get(int(abscissa[:10]))
    ends = [ids[55:80], ids[30:55]] if kind == "frf" else [ids[30:55]]
    short = "_".join(_label(end[:11]) or _node(end) for end in ends)
    full = "_".join(f"{_label(end[:11])} {_node(end)}".strip() for end in ends)
    units = [_label(line[46:]) for line in (ordinate, denominator)]
    unit = "/".join(units) if kind == "frf" and all(units) else units[0]
    scale = {"ms": 1e-3, "khz": 1e3, "rad/s": 0.5 / np.pi}.get(abscissa[46:].strip().lower(), 1)
    parts = table[:, 0 if even else 1 :].astype(float)
    axis = first + step * np.arange(points) if even else table[:, 0].astype(float)
    if kind == "time" and not even and axis[-1] > axis[0]:  # listed times have six digits
        grid, spacing = np.linspace(axis[0], axis[-1], len(axis), retstep=True)
        even, step = abs(axis - grid).max() < 1e-5 * abs(axis).max(), float(f"{spacing:.7g}")
    return _Function(
        kind,
        (short.strip("_") or _label(header[0]), full.strip("_") or _label(header[0])),
        unit,
        _QUANTITIES.get(int(ordinate[:10])) if int(denominator[:10]) in _FORCES else None,
        to_si,
        scale * axis,
        scale * step if even else None,
        parts[:, 0] if parts.shape[1] == 1 else parts[:, 0] + 1j * parts[:, 1],
    )


def _label(text: str) -> str:
    return "" if text.strip().upper() == "NONE" else text.strip()


def _node(end: str) -> str:
    """A node and its direction, such as 22+X."""
    node, direction = int(end[11:21].strip() or 0), int(end[21:].strip() or 0)
    sign = "" if not direction else "+" if direction > 0 else "-"
    return f"{node}{sign}{_DIRECTIONS[abs(direction)]}" if node else ""
