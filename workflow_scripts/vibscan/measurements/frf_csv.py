"""Frequency responses as CSV."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vibscan.measurements.output import whole_file
from vibscan.measurements.table import Table, letters, read_table
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel, Frf, Quantity

FREQUENCY = "frequency_hz"
PARTS = ("re", "im")


def write_frf(path: str | Path, frf: Frf) -> None:
    """A row a line: `frequency_hz`, then each channel's `<reference>_<response>_re` and `_im`."""
    names = [f"{channel}_{part}" for channel in frf.channels for part in PARTS]
    parts = np.ascontiguousarray(frf.values, dtype=complex).view(float)
    with whole_file(path) as draft:
        np.savetxt(
            draft,
            np.column_stack([frf.hertz, parts]),
            fmt=["%.15g", *["%.9g"] * len(names)],
            delimiter=",",
            header=",".join([FREQUENCY, *names]),
            comments="",
            encoding="utf-8",
        )


def read_frf(
    path: str | Path, channels: Sequence[Channel], quantity: Quantity = "receptance"
) -> tuple[Frf, tuple[Channel, ...]]:
    """The file's responses by ascending frequency, and its channels that are empty or all zero.

    The file may have any of `channels`, and no others. They come in the order given here.
    """
    table = read_table(path, FREQUENCY)
    columns = _columns(path, table.names, channels)
    hertz = table.values[:, columns[FREQUENCY]]
    order = _ascending(path, hertz, table)
    signal = np.nan_to_num(table.values).any(axis=0)
    found, silent = {}, []
    for channel in channels:
        pair = [columns.get(f"{channel}_{part}") for part in PARTS]
        live = [column is not None and signal[column] for column in pair]
        if all(live):
            found[channel] = table.values[order, pair[0]] + 1j * table.values[order, pair[1]]
        elif any(live):
            raise InputError(
                f"{path}: column {channel}_{PARTS[live.index(False)]} is missing, empty or all "
                f"zero; give both parts of {channel}, or neither"
            )
        elif pair != [None, None]:
            silent.append(channel)
    if not found:
        raise InputError(f"{path}: no channel has a signal; fill columns like {channels[0]}_re")
    values = np.column_stack(list(found.values()))
    return Frf(hertz[order], values, tuple(found), quantity), tuple(silent)


def _columns(path: str | Path, names: Sequence[str], channels: Sequence[Channel]) -> dict[str, int]:
    """The place of each column in the file, by the name that `write_frf` gives it."""
    proper = [FREQUENCY, *(f"{channel}_{part}" for channel in channels for part in PARTS)]
    meanings: dict[tuple[int, str], list[str]] = {}
    for name in proper:
        for spelling in _spellings(name):
            meanings.setdefault(spelling, []).append(name)
    columns: dict[str, int] = {}
    for column, name in enumerate(names):
        readings = map(meanings.get, _spellings(name))
        meant, *others = next(filter(None, readings), [""])
        where = f"{path}, column {name!r:.60}"
        if "\N{REPLACEMENT CHARACTER}" in name:
            raise InputError(f"{where}: has unreadable letters; save the file as UTF-8")
        if not meant:
            known = ", ".join(map(str, channels[:8])) + (", …" if channels[8:] else "")
            raise InputError(
                f"{where}: not a channel of this structure; delete it, or name it as one of "
                f"{known}, with _re or _im at the end"
            )
        if others:
            raise InputError(f"{where}: may be {meant} or {others[0]}; spell it as one of them")
        if columns.setdefault(meant, column) != column:
            raise InputError(f"{where}: {meant} is given twice; delete or rename one")
    return columns


def _spellings(name: str) -> list[tuple[int, str]]:
    """From the strictest to the loosest: a tank may have channels a and A, or 1_11 and 11_1."""
    return list(enumerate([name, re.sub(r"[\W_]+", "_", name.casefold()), letters(name)]))


def _ascending(path: str | Path, hertz: np.ndarray, table: Table) -> np.ndarray:
    """The order of the rows."""
    if not (hertz >= 0).all():
        line = table.lines[np.argmin(hertz >= 0)]
        raise InputError(f"{path}, line {line}, column '{FREQUENCY}': give 0 Hz or more")
    order = np.argsort(hertz, kind="stable")
    if (repeats := np.flatnonzero(np.diff(hertz[order]) == 0)).size:
        first, second = order[repeats[0] :][:2]
        raise InputError(
            f"{path}, lines {table.lines[first]} and {table.lines[second]}: {hertz[first]:.10g} Hz "
            "is given twice; keep one row, or export the frequencies with more digits"
        )
    return order
