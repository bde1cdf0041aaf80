"""Start a folder of your own, with studies, structures and profiles to edit."""

import argparse
import shlex

from vibscan.cli.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="made if need be; no file in it is replaced")


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import init

    files = {str(file): new for file, new in init(arguments.folder).items()}
    start = f"cd {shlex.quote(arguments.folder)} && vibscan run"
    return Result(
        {
            "written": [file for file, new in files.items() if new],
            "kept": [file for file, new in files.items() if not new],
        },
        f"Studies in {arguments.folder}",
        [{"File": file, "State": "written" if new else "kept"} for file, new in files.items()],
        ("", f"Edit config/config.yaml, or run it as it is: {start}"),
    )
