"""How a table is laid out, judged by its first lines."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from vibscan.measurements.axis import axis_named
from vibscan.measurements.cells import THOUSANDS, is_text, is_unit, name_and_unit, number, stamp
from vibscan.values.errors import InputError

SEPARATORS = "\t;|, "
# An empty row or a comment, but not a spreadsheet's #N/A, #DIV/0! or ####.
SKIPPED = re.compile(r'[\s";,|]*($|%|//|#(?![A-Z][A-Z/]|#+["\t;,|]))')
_REMARKS = re.compile("(?i)(comment|remark|note|event|marker)s?")
# The first cell of a row that has a number for each channel, but is no sample.
SUMMARY = re.compile(
    r"(?i)(sensitivity|gain|offset|range|scale|calibration|total|sum|mean|average|rms|std|"
    r"m(in|ax)(imum)?)\b[^\d]*"
)
_RATE = re.compile(
    r"(?im)(?:^|[,;\t])[#%/\"\s]*(?:(?P<rate>fs|(?:sampl(?:e|ing)|scan)[ _]?(?:rate|freq[a-z]*))|"
    r"dt|delta[ _]?t|sampl(?:e|ing)[ _]?(?:interval|period))"
    r" ?(?:[(\[](?P<before>\w+)[)\]])?[\s\":=,;]+(?P<value>\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)"
    r"(?:[ ,;\t]*(?P<after>[a-zµμ/]+))?[ \"]*(?:$|[,;\t])"
)
_RATE_UNITS = {"": 1, "hz": 1, "khz": 1e3, "sps": 1, "s/s": 1, "ks/s": 1e3, "samples/s": 1}
_STEP_UNITS = {"": 1, "s": 1, "sec": 1, "ms": 1e-3, "us": 1e-6, "μs": 1e-6}
_BOOKKEEPING = re.compile(r"\(\d+[.,]\d+\)|\d+[.,]\d+-")  # refused as numbers, but no names
JUDGED_ROWS = 40

Line = tuple[int, str]  # its place in the file, from 1, and its text
Row = list[str]


@dataclass(frozen=True)
class Layout:
    """Columns count from 0, and `start` is the first row of numbers among the lines."""

    separator: str
    decimal: str
    start: int
    names: Row  # none without a header, as with the units
    units: Row
    labels: set[int]  # columns of text
    stamps: set[int]  # columns of clock times
    rate: float | None  # Hz, if the titles state it


def split(line: str, separator: str) -> Row:
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator.strip(" ") or None)]
    line = " ".join(line.split()) if separator == " " else line
    [row] = csv.reader([line], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in row]


def no_numbers(path: object) -> InputError:
    return InputError(f"{path}: has no rows of numbers; give a table with one number in each cell")


def find_layout(path: object, lines: Sequence[Line], separators: str = SEPARATORS) -> Layout:
    """The later lines show what a row of numbers is like, and the header stands above the first."""
    texts = [text for _, text in lines]
    numeric = [text for text in texts if re.search(r"(?<!\w)\d", text) and not SKIPPED.match(text)]
    judged = numeric[len(numeric) // 2 :][:: -1 - len(numeric) // (2 * JUDGED_ROWS)][::-1]
    separator = max(separators, key=lambda each: sum(_score(text[:500], each) for text in judged))
    judged = [text for text in judged if _has_number(split(text, separator))]
    if not judged:
        raise no_numbers(path)
    rows = [split(text, separator) for text in judged]
    columns = [[row[n] for row in rows if row[n:] and row[n]] for n in range(max(map(len, rows)))]
    filled = {n: column for n, column in enumerate(columns) if column}
    labels = {n for n in filled if filled[n][1:] and all(map(_is_label, filled[n]))}
    stamps = {n for n in filled if stamp(filled[n][0]) is not None}
    width, full = max(filled) + 1, min(len(_cells(row, labels)) for row in rows)

    start = _start(path, texts, separator, labels, stamps, full)
    top = _cells(split(texts[start], separator), set())
    names, units = _header(texts[:start], separator, width, full)
    if separator == " " and 0 in labels and 1 in stamps:  # one name over the date and the time
        fewer = _header(texts[:start], separator, width - 1, full)
        if len(fewer[0]) == width - 1:
            names, units = ["date", *fewer[0]], ["", *fewer[1]]
    if not names and top[1:] and top == list(map(str, range(len(top)))) and "." in judged[-1]:
        start += 1  # the names that pandas gives to an array's columns
    if separator == "," and len(names) < 2 and _one_column(judged):
        if all(map(SKIPPED.match, texts[:start])):
            raise InputError(
                f"{path}, line {lines[start][0]}: {texts[start]!r:.40} may be one number or two; "
                "put a row of names on top"
            )
        return find_layout(path, lines, ";")
    if len(names) == width - 1 > 0 and all(re.match(r'"\d+"', text) for text in judged):
        names, units = ["", *names], ["", *units]  # R gives its row numbers no cell in the header
    labels |= {n for n, name in enumerate(names) if _REMARKS.fullmatch(name)}
    sample = [cell for row in rows for cell in _cells(row, labels | stamps)]
    decimal = _decimal(sample)
    rate = _stated_rate("\n".join(text[:500] for text in texts[:start]), separator, decimal)
    return Layout(separator, decimal, start, names, units, labels, stamps, rate)


def _stated_rate(titles: str, separator: str, decimal: str) -> float | None:
    """The one rate that lines such as `Sample rate: 100 Hz` or `dt = 10 ms` agree on."""
    rates = set()
    for found in _RATE.finditer(titles):
        unit = (found["before"] or found["after"] or "").casefold()
        factor = (_RATE_UNITS if found["rate"] else _STEP_UNITS).get(unit)
        value = (number(found["value"], decimal) or 0).real
        # Without a unit, a step of 10 may be in milliseconds.
        doubtful = separator in found["value"] or not (found["rate"] or unit or value < 1)
        if not factor or not value or doubtful:
            return None
        rates.add(float(f"{value * factor if found['rate'] else 1 / (value * factor):.10g}"))
    return rates.pop() if len(rates) == 1 else None


def _cells(row: Row, without: set[int]) -> Row:
    return [cell for n, cell in enumerate(row) if cell and n not in without]


def _has_number(row: Row) -> bool:
    return any(cell and not is_text(cell) for cell in row)


def _is_label(cell: str) -> bool:
    """Words or a date, and not a number that is badly written."""
    return is_text(cell) and bool(re.match(r"[^\W\d]|\d+([-./])\w+\1\d+$", cell))


def _names_all(row: Row, count: int) -> bool:
    """Whether this row has so many names, that of an axis among them."""
    names = _cells(row, set())
    worded = len(names) >= max(count, 2) and not _has_number(names)
    return worded and any(axis_named(*name_and_unit(name)) for name in names)


def _score(text: str, separator: str) -> float:
    return sum(-0.5 if is_text(cell) else 1 for cell in split(text, separator) if cell)


def _start(
    path: object, texts: list[str], separator: str, labels: set[int], stamps: set[int], full: int
) -> int:
    """A title may hold numbers too, though fewer than the `full` count of a row."""
    run: list[int] = []
    worded = False
    # Further down, a header starts a block of its own, under which most of the lines follow.
    tops = (n for n in range(len(texts)) if n < 10 or (n < len(texts) / 4 and not texts[n - 1]))
    first = next((n for n in tops if _names_all(split(texts[n], separator), full)), 0)
    for place, text in enumerate(texts[first:], first):
        if SKIPPED.match(text):
            continue
        every = split(text, separator)
        row = _cells(every, labels)
        dates = {n for n, cell in enumerate(every) if n not in stamps and stamp(cell) is not None}
        numbers = [cell for cell in _cells(every, labels | dates) if not is_text(cell)]
        numbers += filter(_BOOKKEEPING.fullmatch, row if row and not is_text(row[0]) else [])
        if set(row) <= {"-"} or 2 * len(numbers) < len(row) or SUMMARY.fullmatch(row[0]):
            run = []
        elif not is_text(row[0]):
            run.append(place)
            if len(row) >= full:
                return run[0]
        elif len(row) == full and not axis_named(*name_and_unit(row[0])):
            # Either a header that numbers its channels, or a row whose first cell is spoilt.
            spoilt = worded or any(re.search(r"[.,]\d*[1-9]", cell) for cell in numbers)
            run = [place] if spoilt else []
        else:
            run = []
        worded = not numbers and len(row) == full
    last = next(text for text in reversed(texts) if _has_number(split(text, separator)))
    raise InputError(
        f"{path}: has no rows of numbers alone, but such as {last!r:.60}; "
        "give one number in each cell, and the units in the header"
    )


def _header(above: list[str], separator: str, width: int, full: int) -> tuple[Row, Row]:
    """The names and the units in the lines above the numbers."""
    rows = []
    for text in above:
        bare = re.sub(r"^\s*(#+|%+|//)(?![,;\t|])\s*|^;Headers, *", "", text)
        row = split(bare, separator)
        if row and SUMMARY.fullmatch(row[0]) and _has_number(row):
            continue
        if separator == " ":
            with_units = re.findall(r"\S+(?: [(\[].*?[)\]](?!\S))?", bare)
            ways = (row, with_units, re.split(r"\s{2,}|\t", bare.strip()), split(bare, ","))
            row = next((way for way in ways if len(way) == width), row)
        count = sum(map(bool, row))
        fits = count == width if separator == " " else count >= full
        if re.search(r"[^\W_]", bare) and (bare == text or fits):
            rows.append(row)
    # Loggers put several rows under the names, of which the first may be the units.
    for names, under in pairwise(rows if rows and not _names_all(rows[-1], 2) else []):
        united = names[width:] == under[width:] and 2 * sum(map(is_unit, under)) >= len(under)
        timed = any(map(axis_named, names, under)) and not _has_number(names)
        if united and sum(map(bool, names)) >= width and (timed or _names_all(names, width)):
            rows = [names, [cell if is_unit(cell) else "" for cell in under]]
            break
    counts = [sum(map(bool, row)) for row in rows]
    stated: Row = []
    if rows[1:] and all(map(is_unit, rows[-1])) and counts[-2] >= max(full - 1, counts[-1]):
        wrapped = r"(?i)^(?:\[(.*)\]|\(([^()]*)\)|-|units?:?)$"
        stated = [re.sub(wrapped, r"\1\2", cell) for cell in rows.pop()]
    elif not rows or (counts[-1] < min(2, width) and len(rows[-1]) != width):
        return [], []
    titles = list(map(name_and_unit, rows[-1]))
    stated += [""] * len(titles)
    return [name for name, _ in titles], [own or stated[n] for n, (_, own) in enumerate(titles)]


def _one_column(texts: list[str]) -> bool:
    """Whether the lines may be numbers with a decimal comma, and not a counter and a signal."""
    if not all(re.fullmatch(r" *[-+]?\d+,\d+([eE].*)? *", text) for text in texts):
        return False
    wholes = [int(text.split(",")[0]) for text in texts]
    return wholes != sorted(set(wholes))


def _decimal(sample: Row) -> str:
    """The commoner sign, unless every comma may group the thousands of a whole number."""
    commas = [cell for cell in sample if cell.rfind(",") > cell.rfind(".")]
    points = sum(cell.rfind(".") > cell.rfind(",") for cell in sample)
    grouping = all(map(THOUSANDS.fullmatch, commas)) and any(map(str.isdigit, sample))
    return "," if len(commas) > points and not grouping else "."
