"""A table of modes: a row for each, with its frequency and, if known, a column for each sensor."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vibscan.measurements.axis import axis_named
from vibscan.measurements.responses import has_parts
from vibscan.measurements.sensors import columns_of, common_gains, sensors_meant
from vibscan.measurements.signals import Signals, letters
from vibscan.measurements.table import read_table, read_workbook
from vibscan.values.errors import InputError
from vibscan.values.modes import MeasuredModes

MAX_BYTES, MAX_ROWS = 2_000_000, 200
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_BESIDE = re.compile(
    r"|(mode|no|nr|n|index|idx|id|order|row)(no|nr|number|index|id)?|(damping|period).*|zeta|xi|ζ"
)


def read_mode_table(
    path: str | Path, sensors: Sequence[str], sheet: str | None = None
) -> MeasuredModes | None:
    """The modes, with NaN for a blank cell; or None if the file is no table with frequencies."""
    file = Path(path)
    try:
        if file.stat().st_size > MAX_BYTES:
            return None
        workbook = file.suffix.lower() in _WORKBOOKS
        table = read_workbook(file, sheet) if workbook else read_table(file)
    except Exception:  # The reader of records takes it, or says what is wrong with it.
        return None
    others = [n for n, name in enumerate(table.names) if not sensors_meant(name, sensors)]
    axes = {n: axis_named(table.names[n], table.units[n]) for n in others}
    factors = {n: axis.factor for n, axis in axes.items() if axis and axis.kind == "frf"}
    if not factors:
        return None
    if len(table.values) > MAX_ROWS or has_parts(table):
        raise InputError(
            f"{path}: looks like frequency responses; for a frame give a time record, or a table "
            f"of up to {MAX_ROWS} modes with frequency_hz and one column for each sensor"
        )
    (place, factor), *again = factors.items()
    if again:
        raise InputError(f"{path}: has several columns of frequencies; keep one")
    beside = {n for n in others if _BESIDE.fullmatch(letters(table.names[n]))}
    shapes = table.columns([n for n in range(len(table.names)) if n not in {place, *beside}])
    hertz = _hertz(path, table, table.values[:, place] * factor)
    return MeasuredModes.of(hertz, _shapes(path, shapes, sensors))


def _hertz(path: object, table: Signals, hertz: np.ndarray) -> np.ndarray:
    if (faulty := ~(hertz.real > 0) | (hertz.imag != 0)).any():
        raise InputError(
            f"{path}, {table.place(int(faulty.argmax()))}: the frequency is missing or not above "
            "0 Hz; correct it or delete the row"
        )
    return hertz.real


def _shapes(path: object, table: Signals, sensors: Sequence[str]) -> np.ndarray:
    for name in table.ignored:
        if sensors_meant(name, sensors):
            raise InputError(f"{path}, column {name!r:.60}: holds words; give numbers or blanks")
    columns = columns_of(path, table.names, sensors)
    values = table.values * common_gains(path, table.names, table.units)
    if np.iscomplexobj(values):
        squares = np.nansum(np.square(values), axis=1, keepdims=True)
        values = (values * np.exp(-0.5j * np.angle(squares))).real
    return np.column_stack([values, np.full(len(values), np.nan)])[:, columns]
