"""Score the predictions that were made elsewhere, under one condition."""

import numpy as np

from vibscan.datasets.records import read_records
from vibscan.study.jobs import running
from vibscan.study.testing import count, write_scores

with running(globals()["snakemake"]) as job:
    records = read_records(job.input, lines=np.arange(0))
    answers = {
        attribute: np.array([by_record[name] for name in records.names])
        for attribute, by_record in job.params.settings["predictions"].items()
    }
    results = count({None: [answers]}, answers, records)
    write_scores(job.output, job.wildcards.method, job.wildcards.condition, results)
