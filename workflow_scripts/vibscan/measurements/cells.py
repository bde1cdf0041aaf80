"""The text of one cell: a number, a time stamp, a missing value, or a name with its unit."""

import re
from contextlib import suppress
from datetime import UTC, datetime

DAY = 86_400
_EPOCH, _EPOCH_UTC = datetime(1970, 1, 1), datetime(1970, 1, 1, tzinfo=UTC)
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_MISSING = re.compile(r"(?i)|[-+]?(nan|inf|infinity|∞)|#?n/?a|null|none|-+")
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?:([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+|([ ']\d{3})+([.,]\d+)?)"
)
_STAMP = re.compile(
    r"(?i)(?:(?:\d+[-./ ]\w+\.?[-./ ]\d+|[a-z]{3,9} \d+,? \d+|\d+ days?)[ T,_]+)?"
    r"(?:(\d\d?):|(?<=T)(\d\d)\.)?(\d\d?)(?::|(?<=T\d\d\.\d\d)\.)(\d\d)(?:[.,](\d+)|:(\d{3}))?"
    r" ?([AP]M)? ?(?:Z|UTC|GMT)?(?:[-+][\d:]+)?"
)
_DURATION = re.compile(r"([-+\d.e]*\d) ?s(?:ec)?")  # as MATLAB writes a timetable
_SYMBOL = (
    r"[kmµμunc]?(?:m|s|g|n|v|hz|pa|ε|strain)|in|lbf|db|re|deg(?:rees?)?|rad(?:ians?)?|gal|min|h|"
    r"(?:milli|micro)?sec(?:ond)?s?|hertz|volts?|newtons?|counts?|rpm|eu|°[cf]?|%"
)
_UNIT = re.compile(rf"(?i)(?=.*[^\d\s])(?:(?:{_SYMBOL})(?![a-z])|[-/^*·()²\d\s\ufffd])+")


def number(cell: str, decimal: str = "") -> complex | None:
    """The value of `1.5`, `1,5`, `1D3` or `1+2i`; NaN if it is missing, and None for other text.

    Beside the other `decimal` sign, 1,200 may be either of two numbers, and is None.
    """
    if _MISSING.fullmatch(cell):
        return float("nan")
    if "_" in cell or (decimal not in cell and THOUSANDS.fullmatch(cell)):
        return None
    if grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1] or grouped[2][0], "")
    cell = cell.replace(",", ".").lower()
    try:
        if re.search(r"\d ?[ij]\)?$", cell):
            return complex(re.sub(r" ?i(?=\)?$)", "j", re.sub(r" *([-+]) *", r"\1", cell)))
        return float(re.sub(r"(?<=\d)d(?=[-+]\d)", "e", cell))
    except ValueError:
        return None


def stamp(cell: str) -> float | None:
    """Seconds since 1970 for an ISO date. Other dates have two readings: seconds since midnight."""
    if cell[4:5] == "-" and cell[13:14] == cell[16:17] == ":":
        with suppress(ValueError):
            moment = datetime.fromisoformat(cell)
            return (moment - (_EPOCH_UTC if moment.tzinfo else _EPOCH)).total_seconds()
    if not (found := _STAMP.fullmatch(cell)):
        value = number(found[1]) if (found := _DURATION.fullmatch(cell)) else None
        return None if value is None else value.real
    hour, dotted, minute, second, fraction, milli, half = found.groups("")
    if not (hour or dotted or fraction):  # 10:30 may be hours and minutes
        return None
    hours = int(hour or dotted or 0)
    hours = hours % 12 + 12 * (half.upper() == "PM") if half else hours
    return 3600 * hours + 60 * int(minute) + float(f"{second}.{fraction or milli}")


def is_text(cell: str) -> bool:
    return number(cell) is None and stamp(cell) is None


def is_unit(cell: str) -> bool:
    """Whether this can be a cell in a row of units."""
    return bool(re.fullmatch(r"(?i)\[.*\]|\(.*\)|units?:?|", cell) or _UNIT.fullmatch(cell[:60]))


def name_and_unit(title: str) -> tuple[str, str]:
    """`Force (N)`, `Force [N]` and `Force / N` give Force and N, but `Re(H)` is all name."""
    found = re.fullmatch(r"(.+?)\s*\[(.*\D.*)\]", title)
    found = found or re.fullmatch(r"(.+?)\s*\((.{1,30})\)", title)
    found = found or re.fullmatch(r"(.+?) / (.{1,30})", title)
    if found and (
        title.endswith("]")
        or (_UNIT.fullmatch(found[2]) and not re.fullmatch(r"[A-Z]\d+|H", found[2]))
    ):
        return found[1], found[2].strip()
    return title, ""


def fault(cell: str, decimal: str) -> str:
    """What is wrong with a cell that gives no finite number, and the cure."""
    if not cell:
        return "the cell is empty; fill it or delete the row"
    if re.fullmatch(r"[-+]?[\d.,' ]*\d([eE][-+]?\d+)?", cell) and re.search("[.,' ]", cell):
        sign = "comma" if decimal == "," else "point"
        return f"write {cell!r:.40} like the others, with a decimal {sign} and no other sign"
    return f"{cell!r:.40} is not a finite number; correct it or delete the row"
