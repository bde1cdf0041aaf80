"""The workflow, from wherever the package is installed."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from vibscan.measurements.output import make_folder, whole_file
from vibscan.study.sources import WORKFLOW
from vibscan.values.errors import InputError
from vibscan.values.settings import read_yaml

STUDY = Path("config/config.yaml")
PROFILE = Path("config/profiles/workstation")


def init(folder: str | Path) -> dict[Path, bool]:
    """Copy the studies, structures and profiles to `folder`/config, and say of each if it is new.

    A file that is already there stays as it is.
    """
    written = {}
    for source in sorted((WORKFLOW / "config").rglob("*.yaml")):
        target = Path(folder, source.relative_to(WORKFLOW))
        written[target] = not os.path.lexists(target)
        if written[target]:
            make_folder(target.parent)
            with whole_file(target) as draft:
                shutil.copyfile(source, draft)
    return written


def run(study: str | Path | None = None, options: Sequence[str] = ()) -> None:
    """Run a study with these options of Snakemake, into results/ of the working folder.

    Snakemake prints on standard error. If it fails, this raises subprocess.CalledProcessError.
    """
    subprocess.run(snakemake_command([study] if study else [], options), stdout=2, check=True)


def snakemake_command(studies: Sequence[str | Path], options: Sequence[str]) -> list[str]:
    """The working folder's default study and profile come before the package's."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    parser.add_argument("--profile", "--executor", "-e", default=os.getenv("SNAKEMAKE_PROFILE"))
    given, _ = parser.parse_known_args(options)
    files = [Path(study) for study in studies] or [_default_study(given.directory)]
    for file in files:
        read_yaml(file)  # Snakemake would answer a mistake with a traceback
    own = given.directory / PROFILE
    profile = [] if given.profile else ["--profile", own if own.exists() else WORKFLOW / PROFILE]
    command = [sys.executable, "-m", "snakemake", *profile, "--configfile"]
    command += [*map(Path.absolute, files), "--snakefile", WORKFLOW / "Snakefile", *options]
    return list(map(str, command))


def _default_study(folder: Path) -> Path:
    if (folder / STUDY).exists():
        return folder / STUDY
    # The package's study would overwrite the results of any of these.
    if near := [*folder.glob("config.y*ml"), *folder.glob("config/config.yml")]:
        raise InputError(f"{near[0]}: is not where the default study is, {STUDY}; give it by name")
    return WORKFLOW / STUDY
