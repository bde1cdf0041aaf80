"""Start a folder of your own, with studies, structures and profiles to edit."""

import argparse
import shlex

from vibscan.cli.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="made if need be; no file in it is replaced")


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import init

    files = init(arguments.folder)
    states = {str(file): "written" if new else "kept" for file, new in files.items()}
    return Result(
        {
            state: [file for file in states if states[file] == state]
            for state in ("written", "kept")
        },
        f"Studies in {arguments.folder}",
        [{"File": file, "State": state} for file, state in states.items()],
        (
            "",
            f"Edit config/config.yaml, or run it as it is: cd {shlex.quote(arguments.folder)} && vibscan run",
        ),
    )
