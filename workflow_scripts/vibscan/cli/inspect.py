"""Show what a file of time records or frequency responses holds, as every command reads it."""

import argparse
from typing import TYPE_CHECKING

from vibscan.cli.arguments import add_time_record_options, number
from vibscan.cli.result import Result

if TYPE_CHECKING:
    from vibscan.measurements.signals import Signals


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="text, a workbook, UFF 58, MATLAB, TDMS, LVM or NumPy"
    )
    add_time_record_options(parser)
    parser.add_argument(
        "--form",
        type=str.lower,
        metavar="FORM",
        help="what unnamed columns are: time, real-imaginary, magnitude-phase, db-phase, "
        "magnitude or db",
    )
    parser.add_argument(
        "--step", type=number, metavar="HZ", help="between the lines of a file without frequencies"
    )
    parser.add_argument(
        "--quantity",
        type=str.lower,
        metavar="receptance|mobility|accelerance",
        help="what the responses are (default: as the file states)",
    )
    parser.add_argument("--plot", metavar="FILE.png", help="draw the channels into this file")


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import inspect

    options = ("rate", "channels", "variable", "form", "step", "quantity", "plot")
    found = inspect(arguments.file, **{name: getattr(arguments, name) for name in options})
    signals = found.signals
    value = {
        "kind": signals.kind,
        "channels": signals.names,
        "samples": len(signals.values),
        "step": signals.step,
        "rms": found.rms,
        "units": signals.units,
        "missing": found.missing,
        "quantity": signals.quantity,
        "band": None if signals.axis is None else signals.axis[[0, -1]].tolist(),
        "notes": found.notes,
    }
    numbers = arguments.channels or range(1, len(signals.names) + 1)
    rows = [
        {
            "Channel": str(place),
            "Name": name,
            "RMS": "-" if rms is None else f"{rms:.6g}",
            "Unit": unit or "-",
            "Missing": str(missing),
        }
        for place, name, rms, unit, missing in zip(
            numbers, signals.names, found.rms, signals.units, found.missing, strict=True
        )
    ]
    notes = ("", *(f"Note: {note}" for note in found.notes)) if found.notes else ()
    return Result(value, f"{arguments.file}: {_summary(signals)}", rows, notes)


def _summary(signals: "Signals") -> str:
    count, step, axis = len(signals.values), signals.step, signals.axis
    if signals.kind == "time":
        timing = f" at {1 / step:.6g} Hz, {count * step:.6g} s" if step else ""
        return f"a time record, {count} samples{timing}"
    words = f"{signals.quantity or 'frequency responses'}, {count} lines"
    if axis is None:
        return words
    spacing = f"in steps of {step:.6g} Hz" if step else "in uneven steps"
    return f"{words} from {axis[0]:.6g} to {axis[-1]:.6g} Hz {spacing}"
