"""A study of a tank: its files, its stages and its targets."""

from vibscan.study.study import LEADING_ATTRIBUTE

SCENARIOS = f"{RESULTS}/scenarios/set{{set}}.zarr"
BAND = f"{RESULTS}/bands/fill{{fill}}.zarr"
DATASET = f"{RESULTS}/datasets/set{{set}}/{{model}}/fill{{fill}}.zarr"
SPOT_CHECK = f"{TABLES}/spot_check/fill{{fill}}.csv"
BEST_RANKING = f"{RESULTS}/rankings/best.zarr"
SELECTED_LINES = f"{RESULTS}/selections/{{selection}}/lines.zarr"
COMPLETION = f"{RESULTS}/selections/{{selection}}/set2/fill{{fill}}.zarr"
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
    selection="[a-z-]+",


def each_fill(pattern, **wildcards):
    return expand(pattern, fill=SETTINGS.fills, allow_missing=True, **wildcards)


def method_of(wildcards):
    return SETTINGS.methods[wildcards.method]


def selector_of(wildcards):
    """The name of a method that uses this selection of lines."""
    return next(n for n, m in SETTINGS.methods.items() if m.lines_name == wildcards.selection)


def lines_of(name):
    method = SETTINGS.methods[name]
    if method.selection == "ranking":
        return BEST_RANKING
    return SELECTED_LINES.format(selection=method.lines_name)


def training_of(name):
    """The stores of sets 1 and 2. Method 1 has every line of both."""
    method = SETTINGS.methods[name]
    if method.selection == "cart":
        second = each_fill(DATASET, set=2, model=method.mesh)
    else:
        second = each_fill(COMPLETION, selection=method.lines_name)
    return each_fill(DATASET, set=1, model="fine") + second


include: "simulate.smk"
include: "select.smk"
include: "train.smk"
include: "robust.smk"
include: "evaluate.smk"
include: "causes.smk"
include: "figures.smk"
include: "cost.smk"
include: "tables.smk"
include: "report.smk"


ALL = [REPORT, contents]
DATASETS = each_fill(SPOT_CHECK)
