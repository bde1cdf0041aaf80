"""Run a study, with its results in the current folder."""

import argparse
import os
import subprocess
from collections.abc import Sequence

from vibscan.cli.result import Result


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
    flag = ""  # the last option, which the next word may belong to
    for word in words:
        if word.startswith("--configfile"):
            flag, _, file = word.partition("=")
            studies += [file] if file else []
        elif word.startswith("-"):
            flag = word
            options.append(word)
        elif flag.endswith(("profile", "partition-config")):
            flag = ""
            options.append(word)
        elif _is_study(word, flag, studies):
            studies.append(word)
        elif flag in ("--config", "-C") and "=" not in word:  # a target, not one more setting
            options.insert(0, word)
        else:
            options.append(word)
    return studies, options


def _is_study(word: str, flag: str, found: list[str]) -> bool:
    if flag.startswith("--configfile") and not found:
        return True
    setting = flag in ("--config", "-C") and "=" in word
    return word.lower().endswith((".yaml", ".yml")) and not setting
