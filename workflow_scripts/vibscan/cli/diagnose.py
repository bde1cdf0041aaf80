"""Say whether and where a tank or a frame is damaged, from measurements of its vibration."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from vibscan.cli.arguments import add_structure, add_time_record_options, number
from vibscan.cli.result import Result

if TYPE_CHECKING:
    from vibscan.commands import Finding, MemberLoss, Patch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_structure(parser)
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a tank's responses, named as `vibscan frf` names them; "
        "or a frame's time record or table of modes",
    )
    parser.add_argument("--baseline", metavar="FILE", help="a file of the same structure, intact")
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
        "(default: as each file states, or receptance)",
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
        help="the chance that a healthy record is called damaged (default: 0.001)",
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

    findings = diagnose(
        arguments.structure,
        arguments.files,
        baseline=arguments.baseline,
        fill=arguments.fill,
        quantity=arguments.quantity,
        band=arguments.band,
        false_alarm=arguments.false_alarm,
        model=arguments.model,
        rate=arguments.rate,
        channels=arguments.channels,
        variable=arguments.variable,
        plot=arguments.plot,
        progress=partial(print, file=sys.stderr),
    )
    tank = any(each.fill is not None for each in findings)
    rows = [
        {"File": each.file, "Verdict": each.verdict}
        | ({"Fill": "-" if each.fill is None else f"{each.fill:.3f}"} if tank else {})
        | {"Thickness lost" if tank else "Stiffness lost": _words(each.damage)}
        for each in findings
    ]
    title = str(arguments.structure)
    if arguments.baseline:
        title += f", against {arguments.baseline}"
    notes = tuple(map(_note, findings))
    errors = tuple(each.reason for each in findings if each.refused)
    return Result(list(map(_entry, findings)), title, rows, notes, errors)


def _entry(finding: "Finding") -> dict[str, object]:
    modes = [mode._asdict() for mode in finding.frequencies]
    return {
        "file": finding.file,
        "verdict": finding.verdict,
        "reason": finding.reason,
        "damage": [patch._asdict() for patch in finding.damage],
        "alternatives": [[patch._asdict() for patch in other] for other in finding.alternatives],
        "fill": finding.fill,
    } | ({"frequencies_hz": modes} if modes else {})


def _note(finding: "Finding") -> str:
    lines = [finding.reason if finding.refused else f"{finding.file}: {finding.reason}"]
    lines += [f"  Alternative: {_words(other)}" for other in finding.alternatives]
    if finding.picture:
        lines.append(f"  Picture: {finding.picture}")
    return "\n".join(["", *lines])


def _words(damage: Sequence["Patch | MemberLoss"]) -> str:
    places = {1: "in {}", 2: "at level {}, sector {}"}
    parts = (f"{100 * loss:.0f} % {places[len(at)].format(*at)}" for *at, loss in damage)
    return "; ".join(parts) or "-"
