"""A table of modes: a row for each, with its frequency and, if known, a column for each sensor.

It may have one row, or few of its cells, so its layout is read from the header and not guessed.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from vibscan.measurements import cells
from vibscan.measurements.axis import axis_named
from vibscan.measurements.layout import SEPARATORS, SKIPPED, Line, split
from vibscan.measurements.mapping import ColumnMap
from vibscan.measurements.sensors import columns_of, common_gains, sensors_meant
from vibscan.measurements.signals import Signals, letters
from vibscan.measurements.table import WORKBOOKS, read_workbook, text_lines
from vibscan.values.errors import InputError
from vibscan.values.modes import MeasuredModes

MAX_LINES, MAX_WORKBOOK_BYTES = 500, 1_000_000
# The columns that say something else of a mode.
_BESIDE = re.compile(
    r"|(mode|no|nr|n|index|idx|id|order|row)(no|nr|number|index|id|name)?|zeta|xi|ζ|unnamed0|"
    r"(damping|period|comment|remark|note|description|label|name|type).*"
)


def read_mode_table(
    path: str | Path, sensors: Sequence[str], mapping: ColumnMap | None = None
) -> MeasuredModes | None:
    """The modes, with NaN for a blank cell; or None if the file is no short table of them."""
    if not (table := named_modes(path, sensors, mapping or ColumnMap(), strict=True)):
        return None
    names, modes = table
    shapes = np.column_stack([modes.shapes, np.full(len(modes.hertz), np.nan)])
    return replace(modes, shapes=shapes[:, columns_of(path, names, sensors)])


def named_modes(
    path: str | Path, sensors: Sequence[str], mapping: ColumnMap, strict: bool = False
) -> tuple[Sequence[str], MeasuredModes] | None:
    """The names of the shapes' columns, and the modes. If `strict`, each name is a sensor's."""
    file = Path(path)
    try:
        if file.suffix.lower() not in WORKBOOKS:
            lines = list(islice(text_lines(file), MAX_LINES))
        elif file.stat().st_size < MAX_WORKBOOK_BYTES:
            lines = _as_lines(read_workbook(file, mapping.variable))
        else:
            return None
        header = _header(lines) if len(lines) < MAX_LINES else None
    except Exception:  # The reader of records takes it, or says what is wrong with it.
        return None
    if header is None:
        return None
    start, separator, titles = header
    rows = [(n, split(text, separator)) for n, text in lines[start:] if not SKIPPED.match(text)]
    names, units = map(list, zip(*map(cells.name_and_unit, titles), strict=True))
    if rows and all(map(cells.is_unit, rows[0][1])):
        under = [unit.strip("[]()-") for unit in rows.pop(0)[1]] + [""] * len(names)
        units = [own or under[n] for n, own in enumerate(units)]
    sources = list(map(mapping.source, names, units))
    points = [source.point[0] if source else "" for source in sources]
    others = [n for n, point in enumerate(points) if not sensors_meant(point, sensors)]
    factors = {n: factor for n in others if (factor := _to_hertz(names[n], units[n]))}
    if len(factors) != 1 or not rows:
        raise InputError(f"{path}: give one column of frequencies in Hz, and a row for each mode")
    beside = {n for n in others if _BESIDE.fullmatch(letters(points[n]))}
    kept = [*factors, *(n for n in range(len(names)) if n not in {*factors, *beside})]
    shown = [(points[n], x.unit or units[n], x.factor) for n in kept[1:] if (x := sources[n])]
    shown_names, shown_units, signs = zip(*shown, strict=True) if shown else ((), (), ())
    if any(re.search(r"(?i)_(re|im)$", names[n]) for n in others):
        raise InputError(f"{path}: holds frequency responses; give a time record, or its modes")
    if strict:
        columns_of(path, shown_names, sensors)
    values = _numbers(path, rows, names, kept, separator)
    shapes = values[:, 1:] * signs * common_gains(path, shown_names, shown_units)
    shapes *= np.exp(-0.5j * np.angle(np.nansum(np.square(shapes), axis=1, keepdims=True)))
    return shown_names, MeasuredModes.of(values[:, 0].real * factors[kept[0]], shapes.real)


def _to_hertz(name: str, unit: str) -> float | None:
    axis = axis_named(re.sub(r"(?i)^(natural|eigen|modal|measured)", "", name), unit)
    return axis.factor if axis and axis.kind == "frf" else None


def _header(lines: list[Line]) -> tuple[int, str, list[str]] | None:
    """The last line to name frequencies before any is given: its number, separator and titles."""
    header: tuple[int, str, list[str]] | None = None
    column = 0
    for start, (_, text) in enumerate(lines, 1):
        if header and any(abs(cells.number(x) or 0) > 0 for x in split(text, header[1])[column:]):
            break
        bare = re.sub(r"^\s*[#%]+\s*(?=[^\W\d])", "", text)
        spaced = re.findall(r"\S+(?: [(\[].*?[)\]])?", bare)
        # A header of one title takes ';', so that a comma under it is a decimal one.
        for separator in [*(x for x in SEPARATORS.strip(" ") if x in bare), ";", " "]:
            titles = spaced if separator == " " else split(bare, separator)
            named = [n for n, x in enumerate(titles) if _to_hertz(*cells.name_and_unit(x))]
            if named:
                if not (header and all(map(cells.is_unit, titles))):
                    header, column = (start, separator, titles), named[0]
                break
    return header


def _numbers(
    path: object,
    rows: list[tuple[int, list[str]]],
    names: list[str],
    kept: list[int],
    separator: str,
) -> np.ndarray:
    """[row, kept column], complex. The first holds the frequencies."""
    written = "".join(row[n] for _, row in rows for n in kept if n < len(row))
    decimal = "," if written.count(",") > written.count(".") else "."
    values = []
    for line, row in rows:
        if any(row[len(names) :]) or (separator == " " and len(row) < len(names)):
            raise InputError(
                f"{path}, line {line}: has {len(row)} cells, and the header {len(names)}; "
                "give as many, and separate them with ';' if any is blank or has a decimal comma"
            )
        texts = [(row + [""] * len(names))[n].replace("\N{MINUS SIGN}", "-") for n in kept]
        numbers = [cells.number(text, decimal) for text in texts]
        for n, text, number in zip(kept, texts, numbers, strict=True):
            if number is None or np.isinf(number):
                fault = cells.fault(text, decimal)
                raise InputError(f"{path}, line {line}, column {names[n]!r:.60}: {fault}")
        values.append(np.array(numbers, complex))
        if not values[-1][0].real > 0:
            raise InputError(
                f"{path}, line {line}: the frequency is missing or not above 0 Hz; "
                "correct it or delete the row"
            )
    return np.array(values)


def _as_lines(sheet: Signals) -> list[Line]:
    titles = map("{} [{}]".format, sheet.names, sheet.units)
    rows = ["\t".join(map(str, row)) for row in sheet.values[:MAX_LINES].tolist()]
    places = range(1, len(rows) + 1) if sheet.lines is None else sheet.lines.tolist()
    return [(0, "\t".join(titles).replace(" []", "")), *zip(places, rows, strict=False)]
