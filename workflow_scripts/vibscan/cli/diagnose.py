"""Say whether and where a tank is damaged, from files of its frequency responses."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from vibscan.cli.arguments import add_structure, number
from vibscan.cli.result import Result

if TYPE_CHECKING:
    from vibscan.commands import Finding, Patch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_structure(parser)
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="responses, named as `vibscan frf` names them"
    )
    parser.add_argument("--baseline", metavar="FILE", help="a record of the same tank, intact")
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
        help="what the files and the baseline hold, in SI units unless they name others "
        "(default: as each file states, or receptance)",
    )
    parser.add_argument(
        "--band", type=number, nargs=2, metavar=("LOW", "HIGH"), help="use only these lines, in Hz"
    )
    parser.add_argument(
        "--false-alarm",
        type=number,
        metavar="RATE",
        help="the chance that a healthy record is called damaged (default: 0.001)",
    )
    parser.add_argument("--model", metavar="DIR", help="apply a study's model in place of the fit")
    parser.add_argument("--plot", metavar="DIR", help="draw a PNG for each file in this folder")


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import diagnose

    findings = diagnose(
        arguments.structure,
        arguments.files,
        baseline=arguments.baseline,
        fill=arguments.fill,
        quantity=arguments.quantity,
        band=arguments.band,
        false_alarm=arguments.false_alarm,
        model=arguments.model,
        plot=arguments.plot,
        progress=partial(print, file=sys.stderr),
    )
    rows = [
        {
            "File": each.file,
            "Verdict": each.verdict,
            "Fill": "-" if each.fill is None else f"{each.fill:.3f}",
            "Thickness lost": _words(each.damage),
        }
        for each in findings
    ]
    title = str(arguments.structure)
    if arguments.baseline:
        title += f", against {arguments.baseline}"
    notes = tuple(map(_note, findings))
    errors = tuple(each.reason for each in findings if each.refused)
    return Result(list(map(_entry, findings)), title, rows, notes, errors)


def _entry(finding: "Finding") -> dict[str, object]:
    return {
        "file": finding.file,
        "verdict": finding.verdict,
        "reason": finding.reason,
        "damage": [patch._asdict() for patch in finding.damage],
        "alternatives": [[patch._asdict() for patch in other] for other in finding.alternatives],
        "fill": finding.fill,
    }


def _note(finding: "Finding") -> str:
    lines = [finding.reason if finding.refused else f"{finding.file}: {finding.reason}"]
    lines += [f"  Alternative: {_words(other)}" for other in finding.alternatives]
    if finding.picture:
        lines.append(f"  Picture: {finding.picture}")
    return "\n".join(["", *lines])


def _words(damage: Sequence["Patch"]) -> str:
    parts = (f"{100 * loss:.0f} % at level {level}, sector {n}" for level, n, loss in damage)
    return "; ".join(parts) or "-"
