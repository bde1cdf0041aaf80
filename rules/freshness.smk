# Which results still hold. Snakemake judges only those in a run's plan, and only by records in
# .snakemake/, which may be lost or be of other files. Each result's own lineage decides here.

import shutil
from functools import cache

from snakemake.iocontainers import Wildcards
from snakemake.settings.types import RerunTrigger

from vibscan.study.provenance import lineage, record_of, recorded_lineage
from vibscan.study.runs import begin_run

JUDGED = set()
HELD = []  # the lock on the results, until this process ends


def maker_of(file):
    return next((step for step in workflow.rules if step.is_producer(str(file))), None)


@cache
def job_lineage(step, named):
    wildcards = Wildcards(fromdict=dict(named))
    given = [value(wildcards) if callable(value) else value for value in step.params]
    return lineage(given, map(due_lineage, step.expand_input(wildcards)[0]))


def due_lineage(file):
    """The lineage that the study would give the file now, if one of its scripts writes it."""
    step = maker_of(file)
    if step and step.script:
        return job_lineage(step, tuple(sorted(step.get_wildcards(str(file)).items())))


def holds(file):
    """Whether the file is as the study would make it. One of the user's own always is."""
    if RerunTrigger.PARAMS not in workflow.rerun_triggers:
        return True
    return recorded_lineage(Path(file), Path(RESULTS)) == due_lineage(file)


def force_if_outdated(step, wildcards):
    """As an input function, it adds no input."""
    for file in set(step.expand_output(wildcards)[0]) - JUDGED:
        JUDGED.add(file)  # since `holds` calls the input functions again
        if Path(file).exists() and not holds(file):
            workflow.dag.forcefiles.add(file)
    return []


def planned(name):
    """Whether this run is for the outputs of the named step, be they due or fresh."""
    return any(job.name == name for job in workflow.dag.jobs)


def begin():
    """Take the results' folder, and withdraw the tables and figures that no longer hold.

    None can then pass as fresh if the run fails or stops short. Gives those that it withdrew.
    """
    HELD.append(checked(begin_run, Path(RESULTS), RUN))
    if workflow.touch:
        return []
    due = {Path(path) for job in workflow.dag.needrun_jobs() for path in job.output}
    patterns = ("*.*", "tables/*", "tables/spot_check/*", "figures/*")
    shown = [path for pattern in patterns for path in Path(RESULTS).glob(pattern)]
    # A user's copy of a store has its record with it, and is still the user's.
    ours = [path for path in shown if path.is_file() or maker_of(path)]
    outdated = [path for path in ours if path in due or not holds(path)]
    for path in outdated:
        record = record_of(path, Path(RESULTS))
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
            record.unlink(missing_ok=True)
    return outdated


onerror:
    print("Mend the cause above, and run the same command again: it resumes.", file=sys.stderr)
