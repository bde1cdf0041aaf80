"""List a structure's lowest natural frequencies."""

import argparse

from vibscan.cli.arguments import add_state, describe_state
from vibscan.cli.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_state(parser)
    parser.add_argument(
        "--count", type=int, default=10, metavar="N", help="modes to list (default: 10)"
    )


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import modes

    found = modes(
        arguments.structure, fill=arguments.fill, damage=arguments.damage, count=arguments.count
    )
    entries = [mode._asdict() for mode in found]
    rows = [
        {"Mode": str(place), "Frequency (Hz)": f"{mode['frequency_hz']:#.6g}"}
        | ({"Harmonic": str(mode["harmonic"])} if "harmonic" in mode else {})
        for place, mode in enumerate(entries, start=1)
    ]
    return Result({"modes": entries}, describe_state(arguments), rows)
