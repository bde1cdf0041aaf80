"""Fit a user's classifier on sets 1 and 2, and only then read set 3 and test it."""

import numpy as np

from vibscan.datasets.records import read_records
from vibscan.datasets.store import read_store
from vibscan.learning.features import log_magnitude
from vibscan.study.jobs import running
from vibscan.study.own_code import own_classifier
from vibscan.study.testing import score, write_scores
from vibscan.study.training import examples

with running(globals()["snakemake"]) as job:
    given, method = job.params.settings, job.wildcards.method
    lines = read_store(job.input.lines, "lines")[0]["lines"]
    features, labels, _ = examples(read_records(job.input.records, lines), **given["learnt"])
    named = f"methods.{method}.classifier", given["classifier"], job.config["code_folders"]
    fitted = {
        attribute: own_classifier(*named, given["options"], features, column, given["seed"])
        for attribute, column in labels.items()
    }

    def predicted(response: np.ndarray) -> dict[str, np.ndarray]:
        unseen = log_magnitude(response)
        return {attribute: predict(unseen) for attribute, predict in fitted.items()}

    for place, (condition, stores) in enumerate(given["tests"]):
        results = score(predicted, labels, read_records(stores, lines), **given["noise"])
        paths = job.output.every[place], job.output.single_patch[place]
        write_scores(paths, method, condition, results)
