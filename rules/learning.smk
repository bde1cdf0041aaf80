# What the stages select, train and evaluate share, for a tank and for responses from elsewhere.
#
# The kind of study gives DATASET, LEADING_ATTRIBUTE, FULL_BAND, SPOT_CHECKS, each set's RECORDS and
# MEGABYTES, `each_fill`, `training_of` and `other_evaluations`.

from vibscan.study.own_code import fingerprint

BEST_RANKING = f"{RESULTS}/rankings/best.zarr"
SELECTED_LINES = f"{RESULTS}/selections/{{selection}}/lines.zarr"
MODEL = f"{RESULTS}/methods/{{method}}/model.zarr"

# The priority of what a model waits for. The rest fills the cores that search and training leave.
TOWARD_MODEL = 1

# Where a user's modules are. No parameter, since moving the study must not count as a change.
config["code_folders"] = [str(file.absolute().parent) for file in reversed(FILES)]


wildcard_constraints:
    set="[123]",
    fraction="[0-9.e-]+",
    model="[^/]{1,80}",
    method="[^/]{1,80}",
    condition="[^/]{1,80}",
    ranking="[^/]+",
    selection="[a-z-]+",


def own_code(field, name, arguments=(), options={}):
    """The hash of a user's callable, which must exist and take these arguments."""
    field = f"{', '.join(map(str, FILES))}: {field}"
    return checked(fingerprint, field, name, config["code_folders"], arguments, options)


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


def judging(rankings, fraction):
    return uses(
        rankings=rankings,
        fraction=fraction,
        folds=SETTINGS.ranking.folds,
        network=SETTINGS.network,
        split_by=SETTINGS.split.by,
        attribute=LEADING_ATTRIBUTE,
        seed=SETTINGS.seed,
    )


def search_inputs(mesh):
    """On the fine mesh alone, the search has no fine-coarse constraint."""
    cheap = [] if mesh == "fine" else [mesh]
    return {
        "fine": each_fill(DATASET, set=1, model="fine"),
        "cheap": each_fill(DATASET, set=1, model=cheap),
        "rankings": [BEST_RANKING, *expand(rules.rank_agreement.output, model=cheap)],
    }


def search_of(wildcards):
    guidance = SETTINGS.methods[selector_of(wildcards)].guidance
    return dict(SETTINGS.search, guidance=guidance or SETTINGS.search.guidance)


def scored(folder, conditions="{condition}"):
    """The stores of all test records, and of those with a single patch."""
    stem = f"{RESULTS}/{folder}/{{method}}"
    paths = {"every": f"{stem}/evaluations", "single_patch": f"{stem}/single_patch"}
    return {
        name: (
            directory(f"{path}/{conditions}.zarr")
            if isinstance(conditions, str)
            else [directory(f"{path}/{each}.zarr") for each in conditions]
        )
        for name, path in paths.items()
    }


def each_evaluation(output):
    tests = [
        ("classifiers" if name in OWN_CLASSIFIERS else "methods", name, CONDITIONS)
        for name in SETTINGS.methods
    ]
    tests += [("predictions", name, list(table)) for name, table in STUDY.predictions.items()]
    return [
        str(path).format(method=name)
        for folder, name, conditions in tests
        for path in scored(folder, conditions)[output]
    ] + other_evaluations(output)


def holding(*sets, copies=3):
    """The need of a job that reads these sets at every line and fill."""
    return reading(sum(MEGABYTES[number] for number in sets), copies)


def learning(share, records, networks):
    """The need of networks that read this share of the band."""
    inputs, network = share * 1e6 * MEGABYTES[1] / (8 * RECORDS[1]), SETTINGS.network
    return training(
        network, network.neurons * (inputs + network.layers * network.neurons), records, networks
    )


def judging_need(rankings, fraction):
    return learning(float(fraction), RECORDS[1], rankings * SETTINGS.ranking.folds)


def searching(searches):
    """The need of these searches, which fit a tree for each chromosome."""
    trees = sum(each.population * (1 + each.generations) for each in searches)
    return Need(4e-6 * RECORDS[1] * trees)


def print_scores():
    """Unless this run was for another target, and they may be out of date."""
    if planned("tabulate_scores"):
        outputs = rules.tabulate_scores.output
        print("", Path(outputs.summary).read_text(encoding="utf-8"), sep="\n")
        print(f"Tables:             {TABLES}/\nConfusion matrices: {outputs.confusion}/")
