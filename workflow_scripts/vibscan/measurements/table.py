"""Columns of numbers in delimited text or a workbook, as programs and people save them."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from vibscan.measurements import cells
from vibscan.measurements.axis import axis_named
from vibscan.measurements.layout import (
    SEPARATORS,
    SKIPPED,
    SUMMARY,
    Layout,
    Line,
    find_layout,
    no_numbers,
    split,
)
from vibscan.measurements.signals import MAX_COLUMNS, Signals, require_size
from vibscan.values.errors import InputError

MAX_WORKBOOK_BYTES = 500_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_LINE = 1_000_000  # characters
HEAD = 1100  # lines, among which the numbers must start
BATCH = 4096  # lines
WIDE = 100  # unnamed columns: more than these, and than the rows, are samples
# Typeset spaces and minus signs, and the full-width forms of East Asian keyboards.
_PLAIN = {0xA0: 32, 0x202F: 32, 0x2212: 45} | {0xFEE0 + code: code for code in range(33, 127)}


def read_table(path: Path) -> Signals:
    return parse_table(path, text_lines(path))


def read_workbook(path: Path, sheet: str | None) -> Signals:
    """The named sheet, or the one with ten times as many rows of numbers as any other."""
    from python_calamine import CalamineWorkbook

    if path.stat().st_size > MAX_WORKBOOK_BYTES:
        raise InputError(f"{path}: larger than {MAX_WORKBOOK_BYTES // 10**6} MB; save it as CSV")
    with CalamineWorkbook.from_path(path) as book:
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in book.sheet_names
            if sheet in (None, name)
        }
        sizes = {
            name: len(rows) * sum(float in map(type, row) for row in rows[:HEAD]) / len(rows[:HEAD])
            if rows
            else 0
            for name, rows in sheets.items()
        }
        meant = [name for name in sheets if 10 * sizes[name] >= max(sizes.values())]
        meant = [name for name in meant if sheets[name]] or meant[:1]
        if len(meant) != 1:
            listed = ", ".join(meant or book.sheet_names)
            raise InputError(f"{path}: give --variable, as one of the sheets {listed}")
    texts = (
        "\t".join([repr(cell) if type(cell) is float else _as_text(cell) for cell in row])
        for row in sheets[meant[0]]
    )
    signals = parse_table(path, enumerate(texts, 1), "\t")
    return signals.noting(f"the sheet {meant[0]} is read") if len(sheets) > 1 else signals


def sheet_lines(path: Path) -> Iterator[Line]:
    """The rows of a workbook's first sheet, with tabs between their cells."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            rows = book.get_sheet_by_index(0).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"{path}: cannot be read ({error!s:.120}); save it as CSV") from None
    return enumerate(("\t".join(map(_as_text, row)) for row in rows), 1)


def _as_text(cell: object) -> str:
    return " ".join(str(cell).replace('"', "''").split())


def text_lines(path: Path) -> Iterator[Line]:
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.peek(4)[:4])
        text = io.TextIOWrapper(file, encoding, errors="replace")
        for place, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
            if "\0" in line:
                raise InputError(
                    f"{path}: not a text file; save it as CSV, or end its name as its format does"
                )
            if len(line) == MAX_LINE:
                raise _too_wide(path)
            yield place, line.rstrip("\n\x1a")


def parse_table(path: object, lines: Iterable[Line], separators: str = SEPARATORS) -> Signals:
    """Titles, empty rows, comments and closing words are skipped. A missing value is NaN."""
    lines = ((n, line if line.isascii() else line.translate(_PLAIN)) for n, line in lines)
    head = list(islice(lines, HEAD))
    if any(max(map(line.count, "\t;,")) > MAX_COLUMNS for _, line in head):
        raise _too_wide(path)
    try:
        layout = find_layout(path, head, separators)
        above = [text for _, text in head[: layout.start]]
        timed = layout.stamps or any(map(axis_named, layout.names, layout.units))
        # Only an axis shows whether the rows under a repeated header continue those above it.
        titles = set(above if timed else [])
        return _Parser(path, layout).parse(chain(head[layout.start :], lines), titles)
    except csv.Error as error:
        raise InputError(f"{path}: not a table ({error}); export it again") from None


def _too_wide(path: object) -> InputError:
    return InputError(
        f"{path}: more than {MAX_COLUMNS:,} columns; export a part of it, with a row a sample"
    )


class _Parser:
    """Plain batches of rows go to NumPy, and the others are read cell by cell."""

    def __init__(self, path: object, layout: Layout) -> None:
        self.path, self.layout = path, layout
        self.blanks: dict[int, tuple[int, str]] = {}  # by column, the first line without a value
        self.closing: InputError | None = None  # a row of words, which is a fault if numbers follow

    def parse(self, lines: Iterator[Line], titles: set[str]) -> Signals:
        """Lines among the `titles` are skipped, as a logger may repeat its header."""
        layout, parts, places, count = self.layout, [], [], 0
        rows = (line for line in lines if not SKIPPED.match(line[1]) and line[1] not in titles)
        while batch := list(islice(rows, BATCH)):
            part = self._plain([text for _, text in batch])
            parts.append(self._careful(batch) if part is None else part)
            places.append(np.array([place for place, _ in batch[: len(parts[-1])]], np.int32))
            count += parts[-1].size
            require_size(self.path, count)
        if not count:
            raise no_numbers(self.path)
        width = max(len(layout.names), *(part.shape[1] for part in parts))
        for n, part in enumerate(parts):
            if part.shape[1] < width and len(part):
                self.blanks.setdefault(part.shape[1], (places[n][0], ""))
            parts[n] = np.pad(part, [(0, 0), (0, width - part.shape[1])], constant_values=np.nan)
        return self._named(np.concatenate(parts), np.concatenate(places))

    def _plain(self, texts: list[str]) -> np.ndarray | None:
        layout = self.layout
        if self.closing or any(text.count('"') % 2 for text in texts if '"' in text):
            return None
        if layout.decimal == ",":
            if layout.separator == "," or any("." in text for text in texts):
                return None
            texts = [text.replace(",", ".") for text in texts]
        texts = [text.rstrip(layout.separator) for text in texts]
        width = len(split(texts[0], layout.separator))
        labels = [n for n in layout.labels if n < width]
        converters: dict[Any, Any] = dict.fromkeys(labels, len)
        converters |= {n: lambda cell: cells.stamp(cell.strip()) for n in layout.stamps}
        try:
            values = np.loadtxt(
                texts,
                delimiter=layout.separator.strip(" ") or None,
                comments=None,
                quotechar='"',
                converters=converters,
                ndmin=2,
            )
        except ValueError:
            return None
        if len(values) != len(texts) or not np.isfinite(values).all():
            return None
        values[:, labels] = np.nan
        return values

    def _careful(self, batch: list[Line]) -> np.ndarray:
        layout, rows = self.layout, []
        for place, text in batch:
            if text.count('"') % 2:
                raise InputError(
                    f'{self.path}, line {place}: a quotation mark (") is not closed; delete it'
                )
            row = split(text, layout.separator)
            row += [""] * (len(layout.names) - len(row))
            values = [self._value(place, column, cell) for column, cell in enumerate(row)]
            if None in values:
                column = values.index(None)
                error = InputError(self._message(place, column, row[column]))
                numbered = any(value is not None and value == value for value in values)
                if numbered and not SUMMARY.fullmatch(row[0]):
                    raise self.closing or error
                self.closing = self.closing or error
                self.blanks = {n: blank for n, blank in self.blanks.items() if blank[0] < place}
            elif self.closing:
                raise self.closing
            else:
                rows.append(values)
        width = max(map(len, rows), default=0)
        return np.array([row + [np.nan] * (width - len(row)) for row in rows]).reshape(
            len(rows), width
        )

    def _value(self, place: int, column: int, cell: str) -> complex | None:
        layout = self.layout
        if column in layout.labels:
            return np.nan
        if column in layout.stamps and cell:
            return cells.stamp(cell)
        if layout.decimal == "." and "_" not in cell:
            try:  # most cells, and ten times as fast
                if abs(plain := float(cell)) < np.inf:
                    return plain
            except ValueError:
                pass
        value = cells.number(cell, layout.decimal)
        if value is None or abs(value) < np.inf:
            return value
        self.blanks.setdefault(column, (place, cell))
        return np.nan

    def _message(self, place: int, column: int, cell: str) -> str:
        names = self.layout.names
        name = f"{names[column]!r:.60}" if names[column:] and names[column] else column + 1
        return f"{self.path}, line {place}, column {name}: {cells.fault(cell, self.layout.decimal)}"

    def _named(self, values: np.ndarray, places: np.ndarray) -> Signals:
        layout, width = self.layout, values.shape[1]
        names, units = ((each + [""] * width)[:width] for each in (layout.names, layout.units))
        missing = np.isnan(values)
        filled = ~missing.all(axis=0)
        for n in np.flatnonzero(filled).tolist():
            if layout.names and n >= len(layout.names):
                cure = ", or if the commas are decimal, separate with ';'"
                raise InputError(
                    f"{self.path}, line {places[missing[:, n].argmin()]}: column {n + 1} has no "
                    f"name in the header; name or delete it{cure * (layout.separator == ',')}"
                )
        # Between spaces an empty cell leaves no trace, and those after it move to the left.
        blanks = sorted(
            (place, n, cell)
            for n, (place, cell) in self.blanks.items()
            if filled[n] or cell or layout.separator == " "
        )
        if layout.separator == " " and (short := [each for each in blanks if not each[2]]):
            raise InputError(self._message(*short[0]))
        for n in layout.stamps:
            seen = values[~missing[:, n], n].real
            of_day = seen.max() < cells.DAY
            values[~missing[:, n], n] = np.unwrap(seen, period=cells.DAY) if of_day else seen
            names[n], units[n] = "timestamp", "s"
        signals = Signals(
            values,
            tuple(names),
            tuple(units),
            title_rate=layout.rate,
            lines=places,
            blank=self._message(*blanks[0]) if blanks else "",
            ignored=tuple(names[n] or f"column {n + 1}" for n in sorted(layout.labels)),
        )
        kept = [n for n in range(width) if (filled[n] or names[n]) and n not in layout.labels]
        if not filled.any():
            raise no_numbers(self.path)
        if not layout.names and width > max(len(values), WIDE):
            unnamed = ("",) * len(values)
            signals = Signals(values.T, unnamed, unnamed, title_rate=layout.rate)
            return signals.noting("each row is taken as a channel")
        return signals.columns(kept)
