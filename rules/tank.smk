"""A study of a tank: its files, its stages and its targets."""

from vibscan.study.study import LEADING_ATTRIBUTE

SCENARIOS = f"{RESULTS}/scenarios/set{{set}}.zarr"
BAND = f"{RESULTS}/bands/fill{{fill}}.zarr"
DATASET = f"{RESULTS}/datasets/set{{set}}/{{model}}/fill{{fill}}.zarr"
SPOT_CHECK = f"{TABLES}/spot_check/fill{{fill}}.csv"
COMPLETION = f"{RESULTS}/selections/{{selection}}/set2/fill{{fill}}.zarr"


wildcard_constraints:
    fill="[0-9.e-]+",


def each_fill(pattern, **wildcards):
    return expand(pattern, fill=SETTINGS.fills, allow_missing=True, **wildcards)


def training_of(name):
    """The stores of sets 1 and 2. Method 1 has every line of both."""
    method = SETTINGS.methods[name]
    if method.selection == "cart":
        second = each_fill(DATASET, set=2, model=method.mesh)
    else:
        second = each_fill(COMPLETION, selection=method.lines_name)
    return each_fill(DATASET, set=1, model="fine") + second


def other_evaluations(output):
    return each_robust(getattr(rules.score_robust.output, output))


SPOT_CHECKS = each_fill(SPOT_CHECK)


include: "learning.smk"
include: "simulate.smk"
include: "select.smk"
include: "train.smk"
include: "robust.smk"
include: "evaluate.smk"
include: "export.smk"
include: "causes.smk"
include: "figures.smk"
include: "cost.smk"
include: "tables.smk"
include: "report.smk"


ALL = [REPORT, contents]
DATASETS = SPOT_CHECKS
