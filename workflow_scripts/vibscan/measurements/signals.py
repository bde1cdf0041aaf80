"""What a file holds, whatever its format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Literal

import numpy as np

from vibscan.values.errors import InputError
from vibscan.values.frf import Quantity

MAX_VALUES = 500_000_000  # held in memory
MAX_COLUMNS = 10_000
BLOCK = 1 << 20  # values
RIVAL = 0.1  # a series this much shorter than the longest is no rival to it

Kind = Literal["time", "frf"]


@dataclass(frozen=True, eq=False)
class Signals:
    """Real or complex `values[row, column]` in the file's units. None is what it does not say."""

    values: np.ndarray
    names: tuple[str, ...]  # empty where the file names none, as are the units
    units: tuple[str, ...]
    kind: Kind | None = None
    axis: np.ndarray | None = None  # [row]; seconds or hertz
    step: float | None = None
    title_rate: float | None = None  # Hz; as a title or a property mentions it
    bare: bool = False  # whether the axis names no unit
    quantity: Quantity | None = None
    to_si: float = 1.0  # for responses that name no unit
    lines: np.ndarray | None = None  # [row]; its place in a text file, from 1
    blank: str = ""  # the message about its first missing cell, for those who need every one
    ignored: tuple[str, ...] = ()  # the columns that are no signal
    notes: tuple[str, ...] = ()

    def columns(self, kept: Sequence[int]) -> "Signals":
        """These columns, counted from 0. Evenly spaced ones are a view, so a map stays on disk."""
        strides = set(np.diff(kept).tolist()) or {1}
        even = len(kept) > 0 and len(strides) == 1 and min(strides) > 0
        return replace(
            self,
            values=self.values[:, slice(kept[0], kept[-1] + 1, min(strides)) if even else kept],
            names=tuple(self.names[n] for n in kept),
            units=tuple(self.units[n] for n in kept),
        )

    def noting(self, note: str) -> "Signals":
        return replace(self, notes=(*self.notes, note))

    def place(self, row: int) -> str:
        return f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"


def letters(name: str) -> str:
    """A name without letter case, spaces and punctuation: `Time (s)` and `time_s` are equal."""
    return re.sub(r"[\W_]", "", name.casefold())


def blocks(values: np.ndarray) -> Iterator[np.ndarray]:
    """Views of consecutive rows, so that a pass over a long record needs little memory."""
    rows = max(1, BLOCK // values.shape[1])
    return (values[start : start + rows] for start in range(0, len(values), rows))


def require_size(path: object, count: float) -> None:
    if count > MAX_VALUES:
        raise InputError(f"{path}: more than {MAX_VALUES:,} values; export a part of it")


def side_by_side(path: object, series: Sequence[np.ndarray]) -> np.ndarray:
    """[row, column], with NaN after the end of the shorter series."""
    rows = max(map(len, series))
    require_size(path, rows * len(series))
    kind = np.result_type(float, *{each.dtype for each in series})
    values = np.full((rows, len(series)), np.nan, kind)
    for column, each in enumerate(series):
        values[: len(each), column] = each
    return values


def matched(variable: str, names: Sequence[str]) -> list[int]:
    """The places of the names in `x,y,acc*`, in that order. None if any part matches nothing."""
    parts = [variable] if variable in names else [part.strip() for part in variable.split(",")]
    found = [
        [n for n, name in enumerate(names) if name == part or fnmatchcase(name, part)]
        for part in parts
    ]
    return list(dict.fromkeys(n for each in found for n in each)) if all(found) else []


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:20]) + ", …" * (len(names) > 20)


def chosen(path: object, channels: Sequence[int] | None, count: int) -> list[int]:
    """The places, from 0, of `channels`, which count from 1. None chooses all."""
    if channels is None:
        return list(range(count))
    if not len(channels) or len(set(channels) & set(range(1, count + 1))) < len(channels):
        raise InputError(
            f"{path}: --channels: give numbers from 1 to {count}, each once; "
            "a column of times or frequencies is not counted"
        )
    return [channel - 1 for channel in channels]
