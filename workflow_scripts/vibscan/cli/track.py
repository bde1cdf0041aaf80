"""Follow each mode's frequency and damping through a series of records."""

import argparse
import sys
from functools import partial
from typing import TYPE_CHECKING

from vibscan.cli.identify import add_shared_options, cells, entry
from vibscan.cli.result import Result

if TYPE_CHECKING:
    from vibscan.identification.tracking import Sighting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="time records, oldest first")
    add_shared_options(parser)
    parser.add_argument("--plot", metavar="FILE.png", help="draw each mode over the series")


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import track

    options = ("rate", "channels", "variable", "band", "plot")
    found = track(
        arguments.files,
        **{name: getattr(arguments, name) for name in options},
        progress=partial(print, file=sys.stderr),
    )
    value = {
        "files": found.files,
        "modes": [{"records": list(map(_entry, each))} for each in found.tracks],
        "notes": found.notes,
    }
    rows = [
        {"Mode": str(place), "File": file, **_cells(sighting)}
        for place, each in enumerate(found.tracks, start=1)
        for file, sighting in zip(found.files, each, strict=True)
    ]
    notes = ("", *(f"Note: {note}" for note in found.notes)) if found.notes else ()
    return Result(value, f"{len(found.files)} records", rows or [{"Modes": "none"}], notes)


def _entry(sighting: "Sighting | None") -> dict[str, object] | None:
    if sighting is None:
        return None
    return {
        **entry(sighting.mode),
        "changed_since_previous": sighting.since_previous,
        "changed_since_first": sighting.since_first,
    }


def _cells(sighting: "Sighting | None") -> dict[str, str]:
    if sighting is None:
        others = ("Damping (%)", "95 % interval", "Changed since previous", "Since first")
        return {"Frequency (Hz)": "not found", **dict.fromkeys(others, "-")}
    return {
        **cells(sighting.mode),
        "Changed since previous": ", ".join(sighting.since_previous) or "-",
        "Since first": ", ".join(sighting.since_first) or "-",
    }
