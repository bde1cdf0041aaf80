"""List a structure's lowest natural frequencies."""

import argparse
from typing import Any

from vibscan.cli.arguments import add_state, describe_state
from vibscan.cli.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_state(parser)
    parser.add_argument(
        "--count", type=int, default=10, metavar="N", help="modes to list (default: 10)"
    )


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands.simulating import modes, sloshing

    structure, fill, count = arguments.structure, arguments.fill, arguments.count
    found = modes(structure, fill=fill, damage=arguments.damage, count=count)
    listed = {"modes": [mode._asdict() for mode in found]}
    notes: tuple[str, ...] = ()
    if fill and (waves := sloshing(structure, fill=fill, count=count)):
        listed["sloshing"] = [mode._asdict() for mode in waves]
        notes = "", Result(None, "Sloshing", _rows(listed["sloshing"])).text()
    return Result(listed, describe_state(arguments), _rows(listed["modes"]), notes)


def _rows(entries: list[dict[str, Any]]) -> list[dict[str, str]]:
    return [
        {"Mode": str(place), "Frequency (Hz)": f"{mode['frequency_hz']:#.6g}"}
        | ({"Harmonic": str(mode["harmonic"])} if "harmonic" in mode else {})
        for place, mode in enumerate(entries, start=1)
    ]
