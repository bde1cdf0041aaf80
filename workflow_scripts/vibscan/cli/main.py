"""The `vibscan` program.

A command is a module of this package. Its docstring is its help, `add_arguments(parser)` declares
its options, and `run(arguments)` returns a Result. It imports the numerical code inside `run`, so
that help and mistakes of usage come at once.
"""

import argparse
import atexit
import gc
import json
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from vibscan import __version__
from vibscan.cli import compare, diagnose, export, frf, identify, init, inspect, modes, run, track
from vibscan.values.errors import InputError

COMMANDS = {
    "init": init,
    "run": run,
    "modes": modes,
    "frf": frf,
    "inspect": inspect,
    "identify": identify,
    "track": track,
    "diagnose": diagnose,
    "export": export,
    "compare": compare,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status: 0, or 2 for a user's mistake."""
    # Searching the libraries for garbage, while they load and at exit, would cost 0.1 s.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    parser = _Parser(prog="vibscan", description="Find modes and damage from vibration.")
    parser.add_argument("--version", action="version", version=f"vibscan {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", required=True)
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print JSON in place of the table")
    try:
        arguments, unknown = parser.parse_known_args(argv)
        if unknown and "passed_on" not in arguments:
            parser.error(f"unrecognized arguments: {' '.join(unknown)}")
        arguments.passed_on = unknown
        result = COMMANDS[arguments.command].run(arguments)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    try:
        print(json.dumps(result.value) if arguments.json else result.text(), flush=True)
    except BrokenPipeError:  # a reader such as `head` has seen enough; Python flushes again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    for message in result.errors:
        print(f"Error: {message}", file=sys.stderr)
    return 2 if result.errors else 0
