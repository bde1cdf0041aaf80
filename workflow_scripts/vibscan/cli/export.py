"""Write a study's responses, labels and sets as one Zarr dataset for xarray."""

import argparse

from vibscan.cli.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study", help="a study's file or its folder in results/, after the target full_band"
    )
    parser.add_argument("--out", required=True, metavar="DATA.zarr", help="the folder to write")


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import export

    sizes = export(arguments.study, arguments.out)
    counts = {f"{name}s": size for name, size in sizes.items()}
    row = {name.capitalize(): str(count) for name, count in counts.items()}
    return Result({"out": arguments.out, **counts}, f"Wrote {arguments.out}", [row])
