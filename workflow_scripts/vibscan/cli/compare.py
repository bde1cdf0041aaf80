"""Say whether measurements have changed since their baselines, with no model."""

import argparse
import sys
from functools import partial
from typing import TYPE_CHECKING

from vibscan.cli.arguments import add_comparison, number
from vibscan.cli.result import CHANGED, Result

if TYPE_CHECKING:
    from vibscan.commands import Comparison


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="responses, a hammer or shaker test, an ambient record or a table of modes",
    )
    add_comparison(parser, needs_baseline=True)
    parser.add_argument(
        "--step", type=number, metavar="HZ", help="between the lines of files without frequencies"
    )
    parser.add_argument("--rate", type=number, metavar="HZ", help="of records without times")
    parser.add_argument("--variable", metavar="NAME", help="the arrays, sheet or group to read")


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import compare

    names = ("mapping", "band", "false_alarm", "step", "rate", "variable")
    found = compare(
        arguments.files,
        arguments.baseline,
        progress=partial(print, file=sys.stderr),
        **{name: getattr(arguments, name) for name in names},
    )
    rows = [
        {"File": each.file, "Changed": CHANGED[each.changed], "Peaks": str(len(each.shifts))}
        for each in found
    ]
    errors = tuple(each.reason for each in found if each.refused)
    title = f"Against {', '.join(arguments.baseline)}"
    return Result(list(map(_entry, found)), title, rows, tuple(map(_note, found)), errors)


def _entry(found: "Comparison") -> dict[str, object]:
    end = "_hz" if found.in_hertz else "_line"
    shifts = [{k.replace("_hz", end): x for k, x in s._asdict().items()} for s in found.shifts]
    return {"file": found.file, "changed": found.changed, "reason": found.reason, "shifts": shifts}


def _note(found: "Comparison") -> str:
    title = found.reason if found.refused else f"{found.file}: {found.reason}"
    unit = "Hz" if found.in_hertz else "line"
    rows = [
        {
            f"Baseline ({unit})": f"{each.baseline_hz:.5g}",
            f"Now ({unit})": f"{each.frequency_hz:.5g}",
            "Shift (%)": f"{100 * each.shift:+.2f}",
            "Error (%)": f"{100 * each.error:.2f}",
            "Moved": "yes" if each.significant else "-",
        }
        for each in found.shifts
    ]
    return "\n" + (Result(None, title, rows).text() if rows else title)
