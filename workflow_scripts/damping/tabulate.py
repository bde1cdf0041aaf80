"""Join all estimates, score them, and list each network's losses."""

from pathlib import Path

import pandas as pd

from vibscan.identification.learned.model import read_model
from vibscan.reporting.damping_tables import KEYS, loss_table, score_table
from vibscan.reporting.tables import read_table, write_table
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    estimates = pd.concat(map(read_table, job.input.estimates)).set_index(KEYS).reset_index()
    heads = {
        (Path(path).parent.name, head): trained
        for path in job.input.models
        for head, trained in read_model(path).heads.items()
    }
    write_table(job.output.estimates, estimates)
    write_table(job.output.scores, score_table(estimates))
    write_table(job.output.losses, loss_table(heads))
