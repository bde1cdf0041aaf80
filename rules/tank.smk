# A study of a tank: its files, its stages and its targets.

from math import ceil

from vibscan.datasets.catalogue import scenario_count
from vibscan.study.study import LEADING_ATTRIBUTE

SCENARIOS = f"{RESULTS}/scenarios/set{{set}}.zarr"
BAND = f"{RESULTS}/bands/fill{{fill}}.zarr"
DATASET = f"{RESULTS}/datasets/set{{set}}/{{model}}/fill{{fill}}.zarr"
SPOT_CHECK = f"{TABLES}/spot_check/fill{{fill}}.csv"
COMPLETION = f"{RESULTS}/selections/{{selection}}/set2/fill{{fill}}.zarr"

FINE_TANK = STUDY.tank.changed(mesh=STUDY.meshes["fine"])
LINES = SETTINGS.band.lines
SCENARIO_COUNT = scenario_count(STUDY.tank.damage_grid, SETTINGS.losses)
RECORDS = {
    number: share * SCENARIO_COUNT * len(SETTINGS.fills)
    for number, share in enumerate(SETTINGS.split.sets, 1)
}
MEGABYTES = {
    number: 8e-6 * RECORDS[number] * LINES * len(STUDY.tank.channels) for number in RECORDS
}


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


def records_at_a_fill(wildcards):
    if wildcards.scope == "all":
        return sys.maxsize
    return ceil(SETTINGS.robust.records / len(SETTINGS.fills))


def each_robust(pattern, scope="sample"):
    return expand(pattern, scope=scope, condition=ROBUST_CONDITIONS)


def experiment(split_by):
    return uses(
        tank=STUDY.tank,
        losses=SETTINGS.losses,
        split=dict(SETTINGS.split, by=split_by),
        network=SETTINGS.network,
        attribute=LEADING_ATTRIBUTE,
        repeats=CAUSE_REPEATS,
        seed=SETTINGS.seed,
    )


def simulating_set(number, model):
    return simulating(STUDY.simulation(model), RECORDS[int(number)] / len(SETTINGS.fills), LINES)


def solving_fine(records):
    return solving(FINE_TANK, "reanalysis", records, LINES)


def diagnosing(records):
    """The need of the robust method, whose library grows with the patches."""
    grid = STUDY.tank.damage_grid
    return Need(0.02 * records * grid.levels * grid.sectors, 200 + 5 * grid.levels * grid.sectors)


SPOT_CHECKS = each_fill(SPOT_CHECK)


include: "learning.smk"
include: "simulate.smk"
include: "select.smk"
include: "train.smk"
include: "robust.smk"
include: "evaluate.smk"
include: "export.smk"
include: "causes.smk"
include: "showing.smk"
include: "figures.smk"
include: "cost.smk"
include: "tables.smk"
include: "report.smk"


ALL = [REPORT, contents]
DATASETS = SPOT_CHECKS
