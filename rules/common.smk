"""The study, where its results go, and what all rules share."""

import sys
from pathlib import Path

from pydantic_core import to_jsonable_python

from vibscan.study.reading import read_study
from vibscan.study.sources import source_hash
from vibscan.values.errors import InputError

ROOT = Path(workflow.basedir)

# No `configfile:` directive, since Snakemake would merge the default study into a user's.
FILES = [Path(file) for file in workflow.overwrite_configfiles] or [ROOT / "config/config.yaml"]


def checked(function, *arguments, **named):
    """Call the function, and end the run with one line if it finds a user's mistake."""
    try:
        return function(*arguments, **named)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)


STUDY = checked(read_study, FILES, workflow.config_settings.config)
SETTINGS = STUDY.settings
RESULTS = f"results/{SETTINGS.name}"
LOGS = f"{RESULTS}/logs"
TABLES = f"{RESULTS}/tables"


def uses(**settings):
    """A rule's own slice of the study, as plain data: Snakemake sees no change in other kinds."""
    return to_jsonable_python(settings)


def code_of(script):
    return source_hash(ROOT / "workflow_scripts" / script)


def withdraw_due():
    """Remove the tables and figures that this run outdates, so that none passes as fresh if it fails."""
    for job in workflow.dag.needrun_jobs():
        for path in map(Path, job.output):
            if path.parent in (Path(TABLES), Path(RESULTS, "figures")) and path.is_file():
                path.unlink()
