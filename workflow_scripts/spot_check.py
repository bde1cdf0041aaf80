"""Compare one fill's datasets with the direct solver, and fail if they disagree."""

import pandas as pd

from vibscan.datasets.conditions import Simulation
from vibscan.datasets.records import read_records
from vibscan.datasets.spot_check import SpotCheckSettings, require_agreement, spot_check
from vibscan.fem.sparse_solver import BACKEND
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    settings = SpotCheckSettings(**given["spot_check"])
    rows = []
    for path, (dataset, simulation) in zip(job.input, given["datasets"].items(), strict=True):
        rows += spot_check(read_records([path]), Simulation(**simulation), settings, dataset)
    table = pd.DataFrame(rows)
    # In the log too, since Snakemake removes the output of a job that fails.
    print(f"Sparse solver: {BACKEND}\n{table.to_string(index=False)}")
    require_agreement(rows)
    table.to_csv(job.output[0], index=False)
