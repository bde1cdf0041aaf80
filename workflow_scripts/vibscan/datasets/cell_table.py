"""Tables of words, such as labels and predictions, as people and spreadsheets save them."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vibscan.measurements.cells import number
from vibscan.measurements.layout import SKIPPED
from vibscan.measurements.table import WORKBOOKS, text_lines
from vibscan.values.errors import InputError

MAX_BYTES = 50_000_000
MAX_TITLE_LINES = 50
_SKIPPED_COLUMN = re.compile(r"|unnamed: \d+|(comment|remark|note)s?")

Rows = list[tuple[int, list[str]]]


class CellTable(NamedTuple):
    """The cells under each name of the header, in lower case, and each row's line in the file."""

    columns: dict[str, list[str]]
    lines: list[int]


def read_cells(path: Path, key: str) -> CellTable:
    """The table whose header has a column `key`. Titles, remarks and row numbers are skipped."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than {MAX_BYTES // 10**6} MB; is it the right file?")
        readings = _sheets(path) if path.suffix.lower() in WORKBOOKS else _separated(path)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the name of a readable file") from None
    except Exception as error:  # each library has errors of its own for a damaged file
        raise InputError(f"{path}: not a table ({error!s:.120}); save it again as CSV") from None
    for rows in readings:
        for start, (_, cells) in enumerate(rows[:MAX_TITLE_LINES]):
            names = [cell.casefold() for cell in cells]
            if key in names and sum(map(bool, names)) > 1:
                return _table(path, names, rows[start + 1 :])
    raise InputError(
        f"{path}: no header with '{key}' and another column; add one, "
        "and separate the cells with commas, semicolons or tabs"
    )


def class_of(cell: str) -> str:
    """A class's plain spelling: 3, 3.0 and 3,0 are one class."""
    cell = unicodedata.normalize("NFKC", cell).removesuffix(".")
    value = number(cell, "." if "." in cell else ",")
    return f"{value:.12g}" if isinstance(value, float) and abs(value) < 1e12 else cell


def some(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    more = f" and {len(names) - 5} more" if names[5:] else ""
    return ", ".join(f"{name!r:.80}" for name in names[:5]) + more


def _separated(path: Path) -> list[Rows]:
    lines = [f"{text}\n" for _, text in text_lines(path)]
    readers = (csv.reader(lines, delimiter=each, skipinitialspace=True) for each in "\t;,|")
    return [[(each.line_num, list(map(_trimmed, row))) for row in each] for each in readers]


def _sheets(path: Path) -> list[Rows]:
    from python_calamine import CalamineWorkbook

    with CalamineWorkbook.from_path(path) as book:
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    return [[(n, list(map(_trimmed, row))) for n, row in enumerate(rows, 1)] for rows in sheets]


def _trimmed(cell: object) -> str:
    return f"{cell:.12g}" if isinstance(cell, float) else str(cell).strip()


def _table(path: Path, names: list[str], rows: Rows) -> CellTable:
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path}: the column {some(twice[:1])} is given twice; keep one")
    rows = [
        (line, cells)
        for line, cells in rows
        # A remark has one cell, but a file's name may start as a remark does.
        if sum(map(bool, cells)) > bool(SKIPPED.match("".join(cells)))
        and [cell.casefold() for cell in cells] != names
    ]
    if not rows:
        raise InputError(f"{path}: has no rows under its header; add one for each record")
    for line, cells in rows:
        if any(cells[len(names) :]):
            raise InputError(
                f"{path}, line {line}: has more cells than the header; "
                "put a cell that holds the separator in quotation marks"
            )
        if "\N{REPLACEMENT CHARACTER}" in "".join(names + cells):
            raise InputError(f"{path}, line {line}: has unreadable letters; save it as UTF-8")
        cells += [""] * (len(names) - len(cells))
    columns = {
        name: [cells[place] for _, cells in rows]
        for place, name in enumerate(names)
        if not _SKIPPED_COLUMN.fullmatch(name)
    }
    return CellTable(columns, [line for line, _ in rows])
