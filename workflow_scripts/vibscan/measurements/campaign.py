"""A campaign's table of records: each one's file, time and fill, and whether it is a baseline."""

import csv
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from vibscan.measurements import cells
from vibscan.measurements.layout import split
from vibscan.measurements.signals import letters
from vibscan.measurements.table import WORKBOOKS, sheet_lines, text_lines
from vibscan.values.errors import InputError

MAX_ROWS = 20_000
SPREADSHEET_DAYS = (36_526, 73_050)  # the years 2000 to 2099
_COLUMNS = {
    "file": "file(name|path)?s?|path",
    "date": "date|day",
    "time": "time|(date|time)(time|stamp)|dateandtime",
    "fill": "fill(level|fraction|ratio)?",
    "baseline": "(is)?baselines?",
}
_YES = re.compile(r"y(es)?|true|1([.,]0)?|x|ja|wahr|oui|vrai|s[ií]|baseline|✓")
_NO = re.compile(r"|-|no?|false|0([.,]0)?|nein|falsch|non|faux")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d)\b")


class Entry(NamedTuple):
    """`time` is a date in ISO form, in UTC if it had a zone; or else a number in any unit."""

    file: str
    time: str | float
    fill: float | None
    baseline: bool


def read_campaign(path: Path) -> list[Entry]:
    """By time. Only the column of files is needed, and columns of other names are ignored."""
    rows = _rows(path)
    if not rows:
        raise InputError(f"{path}: lists no record; add a row for each file")
    times = {line: f"{row.get('date', '')} {row.get('time', '')}".strip() for line, row in rows}
    moments = (
        _moments(path, times)
        if any(times.values())
        else dict(zip(times, range(1, len(times) + 1), strict=True))
    )
    entries: dict[str, Entry] = {}
    for line, row in rows:
        where, file = f"{path}, line {line}", row.get("file", "").replace("\\", "/")
        flag = row.get("baseline", "").casefold()
        if not file or file in entries:
            cure = f"{file!r:.60} is listed twice; keep one row" if file else "give a file's name"
            raise InputError(f"{where}, file: {cure}")
        if not (_YES.fullmatch(flag) or _NO.fullmatch(flag)):
            raise InputError(f"{where}, baseline: write yes or no, not {flag!r:.40}")
        fill = _fill(where, row.get("fill", ""))
        entries[file] = Entry(file, moments[line], fill, bool(_YES.fullmatch(flag)))
    return sorted(entries.values(), key=lambda entry: entry.time)


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    """The line and the cells by column of each row under the header."""
    try:
        whole = sheet_lines(path) if path.suffix.lower() in WORKBOOKS else text_lines(path)
        lines = list(islice(whole, MAX_ROWS + 1))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the table of records") from None
    if lines[MAX_ROWS:]:
        raise InputError(f"{path}: has more than {MAX_ROWS:,} lines; split the campaign")
    try:
        headers = [
            (sum(map(bool, columns)), -start, separator, columns)
            for start, (_, text) in enumerate(lines[:100], 1)
            for separator in "\t;|, "
            if "file" in (columns := list(map(_column, split(text.lstrip("#"), separator))))
        ]
        if not headers:
            raise InputError(f"{path}: no header; put the row file,time,fill,baseline on top")
        _, start, separator, columns = max(headers, key=lambda each: each[:2])
        top, header = lines[-start - 1]
        titles = split(header.lstrip("#"), separator)
        rows = [(n, split(x, separator)) for n, x in lines[-start:] if x != header]
    except csv.Error as error:
        raise InputError(f"{path}: not a table ({error}); export it again") from None
    if twice := [name for name in _COLUMNS if columns.count(name) > 1]:
        raise InputError(f"{path}, line {top}: two columns give the {twice[0]}; rename one")
    for title, column in zip(titles, columns, strict=True):
        if not column and re.search("(?i)^(base|ref|fill)", title):
            raise InputError(
                f"{path}, column {title!r:.40}: name it baseline or fill, or delete it"
            )
    percent = "%" * ("fill" in columns and "%" in titles[columns.index("fill")])
    found = []
    for line, row in rows:
        if not any(row) or re.match(r"#(\s|$)", row[0]):
            continue
        if any(row[len(columns) :]) or (separator == " " and len(row) < len(columns)):
            raise InputError(
                f"{path}, line {line}: has {len(row)} cells, and the header {len(columns)}; "
                "separate them with ';' if any holds a comma or a space"
            )
        named = dict(zip(columns, row, strict=False))
        found.append(
            (line, named | ({"fill": named["fill"] + percent} if named.get("fill") else {}))
        )
    return found


def _column(title: str) -> str:
    name = letters(re.sub(r"(?i)\((%|-|utc|s|h|days?|0-1|y(es)?/no?)\)|\[(%|-)\]", "", title))
    return next((key for key, words in _COLUMNS.items() if re.fullmatch(words, name)), "")


def _fill(where: str, cell: str) -> float | None:
    value = cells.number(cell.rstrip("% "))
    if value is not None and value != value:
        return None
    if value is None or value.imag or not 0 <= (fill := value.real / 100 ** ("%" in cell)) <= 1:
        raise InputError(
            f"{where}, fill: give a fraction of the wall's height from 0 to 1, or a percentage "
            f"with its sign, not {cell!r:.40}"
        )
    return fill


def _moments(path: Path, times: dict[int, str]) -> dict[int, str | float]:
    numbers = {line: cells.number(text) for line, text in times.items()}
    if all(x is not None and abs(x) < float("inf") for x in numbers.values()):
        values = pd.Series({line: (x or 0).real for line, x in numbers.items()})
        if values.between(*SPREADSHEET_DAYS).all():
            dates = pd.to_datetime(values, unit="D", origin="1899-12-30").dt.round("s")
            return {line: date.isoformat(" ") for line, date in dates.items()}
        return values.to_dict()
    dated = {n: found for n, text in times.items() if (found := _DAY_AND_MONTH.match(text))}
    days = any(int(x[1]) > 12 or x[2] == "." for x in dated.values())
    months = any(int(x[3]) > 12 for x in dated.values())
    moments: dict[int, str | float] = {}
    for line, text in times.items():
        where = f"{path}, line {line}, time"
        if days == months and line in dated and int(dated[line][1]) != int(dated[line][3]):
            raise InputError(f"{where}: {text!r:.40} has two readings; write it like 2027-03-01")
        moment = pd.to_datetime(
            text, "coerce", dayfirst=days and line in dated, utc=True, format="mixed"
        )
        if pd.isna(moment) or not re.search(r"\d{4}|\d+([-./ ])\w+\1\d\d", text):
            raise InputError(f"{where}: write it like 2027-03-01 14:30, not {text!r:.40}")
        moments[line] = moment.tz_localize(None).isoformat(" ")
    return moments
