"""The workflow, from wherever the package is installed."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from vibscan.measurements.output import make_folder, whole_file
from vibscan.study.sources import WORKFLOW
from vibscan.values.settings import read_yaml

DEFAULT_STUDY = Path("config/config.yaml")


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
    """With no study, it runs the working folder's config/config.yaml, or else the package's."""
    default = DEFAULT_STUDY if DEFAULT_STUDY.exists() else WORKFLOW / DEFAULT_STUDY
    files = [Path(study) for study in studies] or [default]
    for file in files:
        read_yaml(file)  # Snakemake would answer a mistake with a traceback
    chosen = os.environ.get("SNAKEMAKE_PROFILE") or any(
        option.partition("=")[0] in ("--profile", "--executor", "-e") for option in options
    )
    profile = [] if chosen else ["--profile", WORKFLOW / "config/profiles/workstation"]
    command = [sys.executable, "-m", "snakemake", *profile, "--configfile"]
    command += [*map(Path.absolute, files), "--snakefile", WORKFLOW / "Snakefile", *options]
    return list(map(str, command))
