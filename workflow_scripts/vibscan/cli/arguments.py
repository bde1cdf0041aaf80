"""Arguments that commands share."""

import argparse
from pathlib import Path


def number(text: str) -> float:
    """A typed number. A comma is refused, since 1,000 has two readings."""
    try:
        return float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"write a number like 0.5, with a decimal point and no unit, not '{text}'"
        ) from None


def add_structure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("structure", type=Path, metavar="STRUCTURE", help="the tank's YAML file")


def add_state(parser: argparse.ArgumentParser) -> None:
    """Declare the structure, its fill and its damage."""
    add_structure(parser)
    parser.add_argument(
        "--fill",
        type=number,
        default=0.0,
        metavar="F",
        help="the liquid's height over the wall's, 0 to 1 (default: 0, empty)",
    )
    parser.add_argument(
        "--damage",
        default="intact",
        metavar="LABEL",
        help="such as 'L4T45(30)': level 4 has lost 30 %% of its thickness in the sector that "
        "ends at 45 degrees (default: intact)",
    )


def describe_state(arguments: argparse.Namespace) -> str:
    return f"{arguments.structure}, fill {arguments.fill:g}, {arguments.damage}"
