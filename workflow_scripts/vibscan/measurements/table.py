"""Named columns of numbers in delimited text, as analysers, scripts and spreadsheets save them."""

import csv
import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vibscan.values.errors import InputError

MAX_BYTES = 50_000_000
MAX_CELLS = 5_000_000
MAX_COLUMNS = 10_000
MAX_TITLE_LINES = 1000
SEPARATORS = "\t;,| "
# An empty row or a comment, but not a spreadsheet's #N/A, #DIV/0! or ####.
_SKIPPED = re.compile(r'[\s";,|]*($|#(?![A-Z][A-Z/]|#+["\t;,|]))')
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True, eq=False)
class Table:
    """Finite `values[row, column]`, but for a wholly empty column, which is NaN."""

    names: tuple[str, ...]
    values: np.ndarray
    lines: np.ndarray  # [row]; its place in the file, from 1


def letters(name: str) -> str:
    """A name without letter case, spaces and punctuation: `Time (s)` and `time_s` are equal."""
    return re.sub(r"[\W_]", "", name.casefold())


def read_table(path: str | Path, key: str) -> Table:
    """The table whose header names the column `key`.

    What stands above the header is skipped, and so are empty rows and those that start with #.
    """
    lines = _read_lines(path)
    start, separator, header = _find_header(path, lines, key)
    rows = {
        place: line.strip() if separator == " " else line
        for place, line in enumerate(lines[start:], start + 1)
        if not _SKIPPED.match(line)
    }
    if not rows:
        raise InputError(f"{path}: no rows under the header on line {start}; export it again")
    places, cells = np.array(list(rows)), _split(path, rows.values(), separator, len(header))
    names = np.array(header + [""] * (cells.shape[1] - len(header)), object)
    filled, named = cells != "", names != ""
    if not named[0] and np.strings.isdigit(cells[:, 0]).all():
        filled[:, 0] = False  # the row numbers that pandas and R write
    if (stray := np.argwhere(filled & ~named)).size:
        row, column = stray[0]
        cure = ", or if the commas are decimal, separate with ';'" if separator == "," else ""
        raise InputError(
            f"{path}, line {places[row]}: column {column + 1} has no name in the header; "
            f"name or delete it{cure}"
        )
    values, decimal = _numbers(cells)
    # Between spaces an empty cell leaves no trace, and those after it move to the left.
    needed = named & (filled.any(axis=0) | (separator == " "))
    if (wrong := np.argwhere(needed & ~np.isfinite(values))).size:
        row, column = wrong[0]
        raise InputError(
            f"{path}, line {places[row]}, column {names[column]!r:.60}: "
            f"{_fault(cells[row, column], decimal)}"
        )
    return Table(tuple(names[named]), values[:, named], places)


def _read_lines(path: str | Path) -> list[str]:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the name of a readable file") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES // 10**6} MB; export a part of it")
    text = content.decode(json.detect_encoding(content), errors="replace")
    if "\0" in text:
        raise InputError(f"{path}: not a text file; save it as CSV")
    return text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{MINUS SIGN}", "-").splitlines()


def _find_header(path: str | Path, lines: list[str], key: str) -> tuple[int, str, list[str]]:
    """Its line, counted from 1, the separator, and its names."""
    for place, line in enumerate(lines[: MAX_TITLE_LINES + 1], start=1):
        if len(line) > csv.field_size_limit() or not _heads(lines, place, key):
            continue
        for separator in SEPARATORS:
            [cells] = csv.reader([line.lstrip("# ")], delimiter=separator, skipinitialspace=True)
            names = [cell.strip() for cell in cells]
            if len(names) > 1 and letters(key) in map(letters, names):
                return place, separator, names
    raise InputError(f"{path}: no header; put a row with {key} and the other columns' names on top")


def _heads(lines: list[str], place: int, key: str) -> bool:
    """Whether this is the last line to mention the key before a row of numbers."""
    if letters(key) not in letters(lines[place - 1]):
        return False
    for line in lines[place : place + MAX_TITLE_LINES]:
        if re.match(r"[^\w#]*\d", line):
            break
        if letters(key) in letters(line):
            return False
    return True


def _split(path: str | Path, rows: Iterable[str], separator: str, least: int) -> np.ndarray:
    """Text [row, column], with at least `least` columns."""
    import pandas as pd

    lines = [" ".join(row.split()) for row in rows] if separator == " " else list(rows)
    width = max(least, 1 + max(line.count(separator) for line in lines))
    if width > MAX_COLUMNS or width * len(lines) > MAX_CELLS:
        raise InputError(
            f"{path}: more than {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns; export a part of it"
        )
    try:
        cells = pd.read_csv(
            io.StringIO("\n".join(lines)),
            sep=separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError:
        cells = pd.DataFrame()
    if len(cells) != len(lines):
        raise InputError(f'{path}: a quotation mark (") is not closed on its line; delete it')
    return np.strings.strip(cells.to_numpy().astype(np.dtypes.StringDType()))


def _numbers(cells: np.ndarray) -> tuple[np.ndarray, str]:
    """The values, NaN where there is none, and the decimal sign, which is the commoner one.

    Where the other sign may group thousands, as in 1,200, the cell is no number.
    """
    import pandas as pd

    points, commas = (np.strings.find(cells, sign) >= 0 for sign in ".,")
    decimal, other = ("comma", points) if commas.sum() > points.sum() else ("point", commas)
    other[other] = [bool(_THOUSANDS.fullmatch(cell)) for cell in cells[other]]
    texts = np.strings.replace(cells, ",", ".").astype(object).ravel()
    values = pd.to_numeric(texts, errors="coerce").astype(float).reshape(cells.shape)
    return np.where(other, np.nan, values), decimal


def _fault(cell: str, decimal: str) -> str:
    if not cell:
        return "the cell is empty; fill it or delete the row"
    if re.fullmatch(r"[-+]?[\d.,' ]*\d([eE][-+]?\d+)?", cell) and re.search("[.,' ]", cell):
        return f"write {cell!r:.40} like the others, with a decimal {decimal} and no other sign"
    return f"{cell!r:.40} is not a finite number; correct it or delete the row"
