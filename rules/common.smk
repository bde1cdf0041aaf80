# The study, where its results go, and what all kinds of study share.

import os
import shlex
import sys
from pathlib import Path

from pydantic_core import to_jsonable_python

from vibscan.study.needs import Need, reading, request, simulating, solving, training
from vibscan.study.reading import read_study
from vibscan.study.sources import PACKAGE, source_hash
from vibscan.values.errors import InputError

ROOT = Path(workflow.basedir)

# No `configfile:` directive, since Snakemake would merge the default study into a user's.
FILES = [Path(file) for file in workflow.overwrite_configfiles] or [ROOT / "config/config.yaml"]

# Snakemake puts this path in its commands without quotes.
if os.name == "posix" and shlex.quote(sys.executable) != sys.executable:
    folder, sys.executable = os.path.split(sys.executable)
    os.environ.update(PATH=os.pathsep.join([folder, *os.get_exec_path()]))


def checked(function, *arguments, **named):
    """Call the function, and end the run with one line if it finds a user's mistake."""
    try:
        return function(*arguments, **named)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)


def uses(**settings):
    """A rule's own slice of the study, as plain data: Snakemake sees no change in other kinds."""
    return to_jsonable_python(settings)


RUNS_HERE = workflow.is_main_process and workflow.resource_settings.nodes is None
STUDY = checked(read_study, FILES, workflow.config_settings.config, RUNS_HERE)
SETTINGS = STUDY.settings
RESULTS = config["results"] = f"results/{SETTINGS.name}"
LOGS = f"{RESULTS}/logs"
TABLES = f"{RESULTS}/tables"

# The settings, and the content of the structures' files under whichever name this kind has for it.
PARTS_OF_STUDY = sorted(vars(STUDY).keys() & {"settings", "tank", "frames", "structure"})
DESCRIBED = uses(**{part: getattr(STUDY, part) for part in PARTS_OF_STUDY})


def code_of(script):
    return source_hash(ROOT / "workflow_scripts" / script)


def needs(*parts):
    """A job's resources, from Needs or from functions of its wildcards that give one."""

    def resource(name):
        return lambda wildcards, attempt: request(
            [part(wildcards) if callable(part) else part for part in parts], attempt
        )[name]

    return {name: resource(name) for name in ("mem_mb", "runtime")}
