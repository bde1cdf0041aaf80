# The study, where its results go, and what all kinds of study share.

import os
import shlex
import shutil
import sys
from pathlib import Path

from pydantic_core import to_jsonable_python

from vibscan.study.needs import Need, reading, request, simulating, solving, training
from vibscan.study.provenance import record_of
from vibscan.study.reading import read_study
from vibscan.study.runs import begin_run, describe_run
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
RUN = describe_run(DESCRIBED, [PACKAGE, ROOT / "workflow_scripts"])
HELD = []  # the lock on the results, until this process ends


def code_of(script):
    return source_hash(ROOT / "workflow_scripts" / script)


def needs(*parts):
    """A job's resources, from Needs or from functions of its wildcards that give one."""

    def resource(name):
        return lambda wildcards, attempt: request(
            [part(wildcards) if callable(part) else part for part in parts], attempt
        )[name]

    return {name: resource(name) for name in ("mem_mb", "runtime")}


def planned(name):
    """Whether this run is for the outputs of the named step, be they due or fresh."""
    return any(job.name == name for job in workflow.dag.jobs)


def outputs_of(jobs):
    return {Path(path) for job in jobs for path in job.output}


def is_result(path):
    """Whether this or another form of the study writes the file. Any other is the user's."""
    declared = any(each.is_producer(str(path)) for each in workflow.rules)
    return declared or (path.is_file() and record_of(path, Path(RESULTS)).exists())


def begin(kept=(), apart=None):
    """Take the results' folder, and withdraw the tables and figures that this run outdates.

    None can then pass as fresh if the run fails or stops short. `kept` are judged by their own
    jobs alone, and the stores in the folder `apart` outdate nothing else. Gives what it withdrew.
    """
    HELD.append(checked(begin_run, Path(RESULTS), RUN))
    if workflow.touch:
        return set()
    due = outputs_of(workflow.dag.needrun_jobs())
    patterns = ("*.*", "tables/*", "tables/spot_check/*", "figures/*")
    shown = {path for pattern in patterns for path in Path(RESULTS).glob(pattern)}
    outdated = shown & due
    # Snakemake does not judge what lies outside this run's plan, so a new store puts it in doubt.
    stores = [
        path for path in due if path.suffix in (".zarr", ".npz") and apart not in path.parents
    ]
    if stores or planned("all"):
        unplanned = shown - outputs_of(workflow.dag.jobs) - set(map(Path, kept))
        outdated |= set(filter(is_result, unplanned))
    for path in outdated:
        record_of(path, Path(RESULTS)).unlink(missing_ok=True)
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    return outdated


onerror:
    print("Mend the cause above, and run the same command again: it resumes.", file=sys.stderr)
