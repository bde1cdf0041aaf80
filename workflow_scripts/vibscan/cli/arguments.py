"""Arguments that commands share."""

import argparse
import re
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
    parser.add_argument(
        "structure", type=Path, metavar="STRUCTURE", help="the YAML file of a tank or a frame"
    )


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
        "ends at 45 degrees; or 'C1(30)+B2(15)': the percent of stiffness that a frame's members "
        "have lost (default: intact)",
    )


def add_comparison(parser: argparse.ArgumentParser, *, needs_baseline: bool) -> None:
    """Declare the baselines, and how files are set against them."""
    parser.add_argument(
        "--baseline",
        action="append",
        required=needs_baseline,
        metavar="FILE",
        help="a file of the same structure, intact; repeat it for several, whose scatter counts",
    )
    parser.add_argument(
        "--mapping",
        metavar="FILE",
        help="a YAML file that gives the columns or UFF nodes their points, signs and units",
    )
    parser.add_argument(
        "--band",
        type=number,
        nargs=2,
        metavar=("LOW", "HIGH"),
        help="only these lines or modes, in Hz",
    )
    parser.add_argument(
        "--false-alarm",
        type=number,
        metavar="RATE",
        help="the chance that an intact structure is called damaged or changed (default: 0.001)",
    )


def describe_state(arguments: argparse.Namespace) -> str:
    fill = f", fill {arguments.fill:g}" if arguments.fill else ""
    return f"{arguments.structure}{fill}, {arguments.damage}"


def channel_numbers(text: str) -> list[int]:
    """The channels in a list like 1,2,5-8."""
    if not re.fullmatch(r"(\d{1,5}(-\d{1,5})?(,|$))+", spelt := text.replace(" ", "")):
        raise argparse.ArgumentTypeError(f"write numbers like 1,2,5-8, not '{text}'")
    spans = [list(map(int, span.split("-"))) for span in spelt.split(",") if span]
    if any(span[0] > span[-1] for span in spans):
        raise argparse.ArgumentTypeError(f"write a range from low to high, not '{text}'")
    return [channel for span in spans for channel in range(span[0], span[-1] + 1)]


def add_time_record_options(parser: argparse.ArgumentParser) -> None:
    """Declare what a file of samples may leave unsaid."""
    parser.add_argument(
        "--rate", type=number, metavar="HZ", help="samples a second (default: the file's)"
    )
    parser.add_argument(
        "--channels",
        type=channel_numbers,
        metavar="1,2,…",
        help="the channels to use, counted from 1 without the time column (default: all)",
    )
    parser.add_argument(
        "--variable",
        metavar="NAME",
        help="the arrays, sheet, TDMS group or channels, or UFF functions that are meant, as x,y "
        "or 'acc*' (default: the only ones that can be)",
    )
