"""Say whether and where a tank or a frame is damaged, from measurements of its vibration."""

import argparse
import sys
from functools import partial
from typing import TYPE_CHECKING

from vibscan.cli.arguments import add_comparison, add_structure, add_time_record_options, number
from vibscan.cli.result import CHANGED, Result

if TYPE_CHECKING:
    from vibscan.commands import Finding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_structure(parser)
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a tank's responses, or its hammer or shaker test; "
        "or a frame's time record or table of modes",
    )
    add_comparison(parser, needs_baseline=False)
    parser.add_argument(
        "--baseline-fill",
        action="append",
        type=number,
        metavar="F",
        help="once for all baselines, or once for each (default: as --fill)",
    )
    parser.add_argument(
        "--fill",
        type=number,
        metavar="F",
        help="the liquid's height over the wall's, 0 to 1, which is refined (default: estimated)",
    )
    parser.add_argument(
        "--quantity",
        type=str.lower,
        metavar="receptance|mobility|accelerance",
        help="what a tank's files and baseline hold, in SI units unless they name others "
        "(default: as each file states; receptance in a table like those of `vibscan frf`)",
    )
    add_time_record_options(parser)
    parser.add_argument(
        "--model",
        metavar="DIR",
        help="a study's model: in place of a tank's fit, or as a start for a frame's",
    )
    parser.add_argument("--plot", metavar="DIR", help="draw a PNG for each file in this folder")


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import diagnose

    names = ["baseline", "baseline_fill", "mapping", "fill", "quantity", "band", "false_alarm"]
    names += ["model", "rate", "channels", "variable", "plot"]
    findings = diagnose(
        arguments.structure,
        arguments.files,
        progress=partial(print, file=sys.stderr),
        **{name: getattr(arguments, name) for name in names},
    )
    tank = any(each.fill is not None for each in findings)
    frame = any(each.frequencies for each in findings)
    lost = "Thickness lost" if tank else "Stiffness lost" if frame else "Damage"
    rows = [
        {"File": each.file, "Verdict": each.verdict}
        | ({"Changed": CHANGED[each.changed]} if arguments.baseline else {})
        | ({"Fill": "-" if each.fill is None else f"{each.fill:.3f}"} if tank else {})
        | {lost: each.in_words(each.damage) or "-"}
        for each in findings
    ]
    title = str(arguments.structure)
    if arguments.baseline:
        title += f", against {', '.join(arguments.baseline)}"
    notes = tuple(map(_note, findings))
    errors = tuple(each.reason for each in findings if each.refused)
    return Result([each.entry() for each in findings], title, rows, notes, errors)


def _note(finding: "Finding") -> str:
    lines = [finding.reason if finding.refused else f"{finding.file}: {finding.reason}"]
    if smallest := finding.smallest_loss:
        worst, typical = ("none" if x is None else f"{100 * x:.0f} %" for x in smallest)
        lines.append(f"  Smallest loss seen: {typical} in a typical patch, {worst} in the worst")
    lines += [f"  Alternative: {finding.in_words(x) or '-'}" for x in finding.alternatives]
    if finding.verdict == "unknown" and finding.changed:
        moved = (f"{x.baseline_hz:.4g} Hz by {100 * x.shift:+.2f} %" for x in finding.shifts)
        lines.append(f"  Shifts: {', '.join(moved) or '-'}")
    if finding.picture:
        lines.append(f"  Picture: {finding.picture}")
    return "\n".join(["", *lines])
