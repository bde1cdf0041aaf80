"""A file's responses as those of a structure's channels, in SI units."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vibscan.measurements.clock import evenly_sampled
from vibscan.measurements.driven import driven_responses
from vibscan.measurements.mapping import ColumnMap
from vibscan.measurements.reading import numbered, read_columns
from vibscan.measurements.responses import (
    as_responses,
    column_parts,
    has_parts,
    stated_quantity,
    unit_meaning,
)
from vibscan.measurements.signals import Signals, letters
from vibscan.values.errors import InputError
from vibscan.values.frf import UNITS, Channel, Frf


def read_frf(
    path: str | Path, channels: Sequence[Channel], mapping: ColumnMap | None = None
) -> tuple[Frf, list[str]]:
    """The responses in a file, or averaged from its time record, and notes on what is left out.

    The file may have any of `channels`, and no others. They come in the order given here, but
    for a roving hammer's, and by ascending frequency.
    """
    mapping = mapping or ColumnMap()
    signals = read_columns(path, mapping.variable, "frf")
    if not any(signals.names) and not mapping.columns:
        raise InputError(
            f"{path}: no header; put a row with frequency_hz, or time, and the other columns' "
            "names on top, or name the columns in a mapping"
        )
    spectral = signals.kind == "frf" or np.iscomplexobj(signals.values) or has_parts(signals)
    if signals.kind == "time" or not spectral:
        signals = evenly_sampled(path, numbered(signals), mapping.rate)
        return driven_responses(path, signals, mapping, channels)
    if signals.blank:
        raise InputError(signals.blank)
    if any("\N{REPLACEMENT CHARACTER}" in name for name in signals.names + signals.units):
        raise InputError(f"{path}: its header has unreadable letters; save the file as UTF-8")
    # Only a table as `vibscan frf` writes it is known to hold receptances without saying so.
    own = column_parts(signals) == {"re", "im"} and not mapping.columns
    signals = as_responses(path, signals, step=mapping.step if signals.axis is None else None)
    signals = mapping.of_responses(path, numbered(signals))
    columns = _columns(path, signals, channels)
    if not np.iscomplexobj(signals.values):
        raise InputError(f"{path}: has no phases; give columns like {channels[0]}_re and _im")
    if signals.axis is None:
        raise InputError(f"{path}: has no frequencies; add frequency_hz, or a mapping's step")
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
    quantity = stated_quantity(path, signals, mapping.quantity)
    if quantity is None and not own:
        raise InputError(
            f"{path}: does not say what it holds; give --quantity as one of {', '.join(UNITS)}, "
            "or a unit like g/N in its header or in a mapping"
        )
    values, names = np.column_stack(list(found.values())), ", ".join(map(str, silent))
    notes = [f"left out of {path}, as empty or all zero: {names}"] if silent else []
    return Frf(signals.axis, values, tuple(found), quantity or "receptance"), notes


def _columns(path: str | Path, signals: Signals, channels: Sequence[Channel]) -> dict[Channel, int]:
    """The place of each channel among the signals."""
    meanings: dict[tuple[int, str], list[Channel]] = {}
    for channel in channels:
        for spelling in _spellings(str(channel)):
            meanings.setdefault(spelling, []).append(channel)
    # By reciprocity, a roving hammer's point may be written as the response.
    for channel in channels:
        for spelling in _spellings(f"{channel.response}_{channel.reference}"):
            meanings.setdefault((spelling[0] + 3, spelling[1]), [channel])
    columns: dict[Channel, int] = {}
    for column, name in enumerate(signals.names + signals.ignored):
        spellings = [(n + turn, text) for turn in (0, 3) for n, text in _spellings(name)]
        meant = next(filter(None, map(meanings.get, spellings)), [])
        where = f"{path}, column {name!r:.60}"
        if not meant or column >= len(signals.names):
            known = ", ".join(map(str, channels[:8])) + (", …" if channels[8:] else "")
            raise InputError(
                f"{where}: not a channel of this structure; delete it, or name it as one of "
                f"{known}, with _re or _im at the end, or give its points in a mapping"
            )
        if meant[1:]:
            raise InputError(f"{where}: may be {meant[0]} or {meant[1]}; spell it as one of them")
        if columns.setdefault(meant[0], column) != column:
            raise InputError(f"{where}: {meant[0]} is given twice; delete or rename one")
    return columns


def _spellings(name: str) -> list[tuple[int, str]]:
    """From the strictest to the loosest: a tank may have channels a and A, or 1_11 and 11_1."""
    return list(enumerate([name, re.sub(r"[\W_]+", "_", name.casefold()), letters(name)]))
