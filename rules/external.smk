# A study of responses from elsewhere: its files, its stages and its targets.

DATASET = f"{RESULTS}/datasets/set{{set}}/{{model}}.zarr"
LEADING_ATTRIBUTE = next(iter(STUDY.sets[1].labels))
FULL_BAND = list(STUDY.datasets)
SPOT_CHECKS = []
RECORDS = {number: len(scenarios) for number, scenarios in STUDY.sets.items()}
# The lines and channels are unknown until the files are read, so one file's size stands for them.
FILE_BYTES = (SETTINGS.labels.parent / STUDY.datasets[1, "fine"][0][0]).stat().st_size
MEGABYTES = {number: 1e-6 * FILE_BYTES * count for number, count in RECORDS.items()}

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
include: "read.smk"
include: "select.smk"
include: "train.smk"
include: "evaluate.smk"
include: "export.smk"


DATASETS = rules.full_band.output
ALL = [*rules.tabulate_scores.output, *DATASETS]
FIGURES = []


onstart:
    begin()


onsuccess:
    print_scores()
