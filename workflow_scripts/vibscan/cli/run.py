"""Run a study, with its results in the current folder."""

import argparse
import os
import subprocess
from collections.abc import Sequence

from vibscan.cli.result import Result

_TAKE_YAML = ("profile", "partition-config")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [STUDY.yaml] [SNAKEMAKE OPTIONS] [TARGET ...]"
    parser.epilog = (
        "STUDY.yaml is by default config/config.yaml here, or else the packaged default study. "
        "All else goes to Snakemake, as --dry-run, --cores 4, --config seed=7, "
        "--profile config/profiles/slurm, or the targets datasets and figures."
    )
    parser.allow_abbrev = False
    parser.set_defaults(passed_on=[])


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands.launching import snakemake_command

    command = snakemake_command(*_split(arguments.passed_on))
    if not arguments.json:
        os.execv(command[0], command)  # so that a signal to this process reaches Snakemake
    status = subprocess.run(command, stdout=2, check=False).returncode
    return Result({"status": status}, "", [], errors=("the study failed",) if status else ())


def _split(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The study's files, wherever they stand, and the rest. To Snakemake they would be targets."""
    studies: list[str] = []
    options: list[str] = []
    for word in words:
        word = word.removeprefix("--configfile=")
        # As in --profile FILE.yaml, but not --config structure=FILE.yaml.
        claimed = options and options[-1].startswith("--") and options[-1].endswith(_TAKE_YAML)
        if word.lower().endswith((".yaml", ".yml")) and not claimed and "=" not in word:
            studies.append(word)
        elif word not in ("--configfile", "--configfiles"):
            options.append(word)
    return studies, options
