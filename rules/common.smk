"""The study, where its results go, and what all rules share."""

import shutil
import sys
from pathlib import Path

from pydantic_core import to_jsonable_python

from vibscan.study.reading import read_study
from vibscan.study.sources import source_hash
from vibscan.study.study import LEADING_ATTRIBUTE
from vibscan.values.errors import InputError

ROOT = Path(workflow.basedir)

# No `configfile:` directive, since Snakemake would merge the default study into a user's.
try:
    STUDY = read_study(
        [Path(file) for file in workflow.overwrite_configfiles]
        or [ROOT / "config/config.yaml"],
        workflow.config_settings.config,
    )
except InputError as error:
    print(f"Error: {error}", file=sys.stderr)
    sys.exit(2)

SETTINGS = STUDY.settings
RESULTS = f"results/{SETTINGS.name}"
LOGS = f"{RESULTS}/logs"
TABLES = f"{RESULTS}/tables"

SCENARIOS = f"{RESULTS}/scenarios/set{{set}}.zarr"
BAND = f"{RESULTS}/bands/fill{{fill}}.zarr"
DATASET = f"{RESULTS}/datasets/set{{set}}/{{model}}/fill{{fill}}.zarr"
SPOT_CHECK = f"{TABLES}/spot_check/fill{{fill}}.csv"
SELECTED_LINES = f"{RESULTS}/methods/{{method}}/lines.zarr"
COMPLETION = f"{RESULTS}/methods/{{method}}/set2/fill{{fill}}.zarr"
MODEL = f"{RESULTS}/methods/{{method}}/model.zarr"

# The priority of what a model waits for. The rest fills the cores that search and training leave.
TOWARD_MODEL = 1


wildcard_constraints:
    set="[123]",
    fill="[0-9.e-]+",
    fraction="[0-9.e-]+",
    model="[^/]{1,80}",
    method="[^/]{1,80}",
    condition="[^/]{1,80}",
    ranking="[a-z]+",


def each_fill(pattern, **wildcards):
    return expand(pattern, fill=SETTINGS.fills, allow_missing=True, **wildcards)


def method_of(wildcards):
    return SETTINGS.methods[wildcards.method]


def uses(**settings):
    """A rule's own slice of the study, as plain data: Snakemake sees no change in other kinds."""
    return to_jsonable_python(settings)


def code_of(script):
    return source_hash(ROOT / "workflow_scripts" / script)


def withdraw_tables():
    """Remove the tables that this run outdates, so that none passes as fresh if it fails."""
    due = [path for job in workflow.dag.needrun_jobs() for path in job.output]
    outdated = {*rules.tabulate_scores.output, *(path for path in due if path.startswith(TABLES))}
    dropped = set(Path(SPOT_CHECK).parent.glob("fill*.csv")) - set(map(Path, each_fill(SPOT_CHECK)))
    for path in {*map(Path, outdated), *dropped}:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def print_scores():
    """Show the scores, unless this run was for another target and they may be out of date."""
    if any(job.rule.name == "tabulate_scores" for job in workflow.dag.jobs):
        outputs = rules.tabulate_scores.output
        print("", Path(outputs.summary).read_text(encoding="utf-8"), sep="\n")
        print(f"Tables:             {TABLES}/\nConfusion matrices: {outputs.confusion}/")
