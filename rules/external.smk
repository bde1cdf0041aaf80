"""A study of responses from elsewhere: its files, its stages and its targets."""

import shutil

DATASET = f"{RESULTS}/datasets/set{{set}}/{{model}}.zarr"
LEADING_ATTRIBUTE = next(iter(STUDY.sets[1].labels))
FULL_BAND = list(STUDY.datasets)
SPOT_CHECKS = []

# No parameter, since moving the study must not count as a change.
config["responses_folder"] = str(SETTINGS.labels.parent)


def each_fill(pattern, **wildcards):
    """These records have no fills, so a dataset is one store."""
    return expand(pattern, allow_missing=True, **wildcards)


def training_of(name):
    second = DATASET.format(set=2, model=SETTINGS.methods[name].mesh)
    return [DATASET.format(set=1, model="fine"), second]


def other_evaluations(output):
    return []


def rows_of(wildcards):
    columns = STUDY.sets[int(wildcards.set)].columns()
    return [(name, column.tolist()) for name, column in columns.items()]


include: "learning.smk"


rule read_responses:
    """Gather one set's fine or coarse files. They count by their content, as do their labels."""
    output:
        directory(DATASET),
    log:
        f"{LOGS}/read_responses/set{{set}}/{{model}}.log",
    conda:
        "../envs/vibscan.yaml"
    threads: 1
    params:
        settings=lambda wildcards: uses(
            files=STUDY.datasets[int(wildcards.set), wildcards.model],
            rows=rows_of(wildcards),
            reference=STUDY.datasets[1, "fine"][0],
            responses=SETTINGS.responses,
        ),
        code=code_of("read_responses.py"),
    script:
        "../workflow_scripts/read_responses.py"


include: "select.smk"
include: "train.smk"
include: "evaluate.smk"
include: "export.smk"


DATASETS = rules.full_band.output
ALL = [*rules.tabulate_scores.output, *DATASETS]
FIGURES = []


def withdraw():
    """Remove the scores that this run outdates, even if it stops short of making them again."""
    planned = {job.rule.name for job in workflow.dag.jobs}
    due = {job.rule.name for job in workflow.dag.needrun_jobs() if job.output}
    withdraw_due()
    if "tabulate_scores" in due or (due and "tabulate_scores" not in planned):
        shutil.rmtree(rules.tabulate_scores.output.confusion, ignore_errors=True)
        for path in rules.tabulate_scores.output:
            Path(path).unlink(missing_ok=True)


def summarise():
    if any(job.rule.name == "tabulate_scores" for job in workflow.dag.jobs):
        summary = Path(rules.tabulate_scores.output.summary).read_text(encoding="utf-8")
        print(f"\n{summary}\nTables: {TABLES}/")
