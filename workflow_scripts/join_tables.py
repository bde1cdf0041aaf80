"""Put tables of the same columns one under the other."""

import pandas as pd

from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    tables = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in job.input)
    pd.concat(tables).to_csv(job.output[0], index=False)
