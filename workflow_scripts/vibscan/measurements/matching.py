"""A file's responses as those of a structure's channels, in SI units."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vibscan.measurements.reading import read_columns
from vibscan.measurements.responses import as_responses, stated_quantity, unit_meaning
from vibscan.measurements.signals import Signals, letters
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel, Frf, Quantity


def read_frf(
    path: str | Path, channels: Sequence[Channel], quantity: Quantity | None = None
) -> tuple[Frf, tuple[Channel, ...]]:
    """The file's responses by ascending frequency, and its channels that are empty or all zero.

    The file may have any of `channels`, and no others. They come in the order given here. If
    neither the file nor `quantity` says otherwise, they are receptances.
    """
    signals = read_columns(path, None, "frf")
    if signals.kind != "frf" or not any(signals.names):
        raise InputError(
            f"{path}: no header; put a row with frequency_hz and the other columns' names on top"
        )
    if signals.blank:
        raise InputError(signals.blank)
    if any("\N{REPLACEMENT CHARACTER}" in name for name in signals.names + signals.units):
        raise InputError(f"{path}: its header has unreadable letters; save the file as UTF-8")
    signals = as_responses(path, signals)
    columns = _columns(path, signals, channels)
    if signals.axis is None or not np.iscomplexobj(signals.values):
        raise InputError(f"{path}: has no phases; give columns like {channels[0]}_re and _im")
    found, silent = {}, []
    for channel in filter(columns.__contains__, channels):
        values, unit = signals.values[:, columns[channel]], signals.units[columns[channel]]
        live = [np.nan_to_num(part).any() for part in (values.real, values.imag)]
        if not any(live):
            silent.append(channel)
        elif not all(live):
            raise InputError(
                f"{path}: column {channel}_{'im' if live[0] else 're'} is missing, empty or all "
                f"zero; give both parts of {channel}, or neither"
            )
        elif not np.isfinite(values).all():
            hertz = signals.axis[np.isfinite(values).argmin()]
            raise InputError(f"{path}: {channel} has no value at {hertz:g} Hz; delete that line")
        elif meaning := unit_meaning(unit):
            found[channel] = values * meaning[1]
        elif unit:
            raise InputError(f"{path}: {channel} is in {unit!r:.40}; give it in m/N, m/s/N or g/N")
        else:
            found[channel] = values * signals.to_si
    if not found:
        raise InputError(f"{path}: no channel has a signal; fill columns like {channels[0]}_re")
    quantity = stated_quantity(path, signals, quantity) or "receptance"
    values = np.column_stack(list(found.values()))
    return Frf(signals.axis, values, tuple(found), quantity), tuple(silent)


def _columns(path: str | Path, signals: Signals, channels: Sequence[Channel]) -> dict[Channel, int]:
    """The place of each channel among the signals."""
    meanings: dict[tuple[int, str], list[Channel]] = {}
    for channel in channels:
        for spelling in _spellings(str(channel)):
            meanings.setdefault(spelling, []).append(channel)
    columns: dict[Channel, int] = {}
    for column, name in enumerate(signals.names + signals.ignored):
        meant = next(filter(None, map(meanings.get, _spellings(name))), [])
        where = f"{path}, column {name!r:.60}"
        if not meant or column >= len(signals.names):
            known = ", ".join(map(str, channels[:8])) + (", …" if channels[8:] else "")
            raise InputError(
                f"{where}: not a channel of this structure; delete it, or name it as one of "
                f"{known}, with _re or _im at the end"
            )
        if meant[1:]:
            raise InputError(f"{where}: may be {meant[0]} or {meant[1]}; spell it as one of them")
        if columns.setdefault(meant[0], column) != column:
            raise InputError(f"{where}: {meant[0]} is given twice; delete or rename one")
    return columns


def _spellings(name: str) -> list[tuple[int, str]]:
    """From the strictest to the loosest: a tank may have channels a and A, or 1_11 and 11_1."""
    return list(enumerate([name, re.sub(r"[\W_]+", "_", name.casefold()), letters(name)]))
