"""Count the outcomes of each case."""

import pandas as pd

from vibscan.reporting.tables import read_table, write_table
from vibscan.study.jobs import running
from vibscan.study.robustness import outcomes

with running(globals()["snakemake"]) as job:
    write_table(job.output[0], outcomes(pd.concat(map(read_table, job.input))))
