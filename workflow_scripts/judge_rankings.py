"""Score one share of each ranking's top lines by cross-validated networks."""

import pandas as pd

from vibscan.datasets.noise import add_noise, noise_draws
from vibscan.datasets.records import read_records
from vibscan.datasets.store import read_store, write_store
from vibscan.learning.features import log_magnitude
from vibscan.learning.training import NetworkSettings
from vibscan.selection.judging import judge_ranking
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given, records = job.params.settings, read_records(job.input.fine)
    features = log_magnitude(records.response)
    noise = next(noise_draws(records, 1, given["seed"]))
    noisy = log_magnitude(add_noise(records.response, noise, 20))
    table = pd.concat(
        judge_ranking(
            method,
            features,
            records.scenarios.labels[given["attribute"]],
            records.scenarios.groups(given["split_by"]),
            float(given["fraction"]),
            given["folds"],
            NetworkSettings(**given["network"]),
            given["seed"],
            importance=read_store(path, "ranking")[0]["importance"],
            noisy=noisy,
        )
        for method, path in zip(given["rankings"], job.input.rankings, strict=True)
    )
    write_store(job.output[0], "judgement", {}, table.to_dict("list"))
