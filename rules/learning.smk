"""What the stages select, train and evaluate share, for a tank and for responses from elsewhere.

The kind of study gives DATASET, LEADING_ATTRIBUTE, FULL_BAND, SPOT_CHECKS, `each_fill`,
`training_of` and `other_evaluations`.
"""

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
