"""Write a structure's frequency responses, as receptance in m/N, to a CSV file."""

import argparse
from pathlib import Path

from vibscan.cli.arguments import add_state, describe_state, number
from vibscan.cli.result import Result
from vibscan.values.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_state(parser)
    parser.add_argument(
        "--hertz",
        type=number,
        nargs=2,
        required=True,
        metavar=("LOW", "HIGH"),
        help="the first and the last frequency",
    )
    parser.add_argument(
        "--lines", type=int, required=True, metavar="N", help="evenly spaced frequencies"
    )
    parser.add_argument(
        "--solver",
        type=str.lower,
        default="reanalysis",
        metavar="direct|reanalysis",
        help="direct factors the whole model at each line (default: reanalysis)",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE.csv", help="the file to write or replace"
    )


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import frf
    from vibscan.measurements.frf_csv import write_frf
    from vibscan.measurements.output import require_writable

    out = arguments.out
    # Which also keeps a slip of the shell's completion from replacing the structure's own file.
    if out.suffix.lower() != ".csv":
        raise InputError(f"{out}: --out: give the name of a file that ends in .csv")
    require_writable(out)
    response = frf(
        arguments.structure,
        hertz=arguments.hertz,
        lines=arguments.lines,
        fill=arguments.fill,
        damage=arguments.damage,
        solver=arguments.solver,
    )
    write_frf(out, response)

    channels = list(map(str, response.channels))
    rows = [
        {
            "Channel": channel,
            f"Largest ({response.unit})": f"{magnitude.max():.3e}",
            "At (Hz)": f"{response.hertz[magnitude.argmax()]:#.6g}",
        }
        for channel, magnitude in zip(channels, abs(response.values).T, strict=True)
    ]
    written = {
        "file": str(out),
        "quantity": response.quantity,
        "unit": response.unit,
        "lines": arguments.lines,
        "channels": channels,
    }
    return Result(written, f"{describe_state(arguments)}: {arguments.lines} lines in {out}", rows)
