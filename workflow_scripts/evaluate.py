"""Test one method on set 3 under one condition, without noise and with it."""

from vibscan.datasets.records import read_records
from vibscan.learning.model import read_model
from vibscan.study.jobs import running
from vibscan.study.testing import evaluate, write_scores

with running(globals()["snakemake"]) as job:
    model = read_model(job.input.model)
    records = read_records(job.input.records, model.lines)
    results = evaluate(model, records, **job.params.settings)
    write_scores(job.output, job.wildcards.method, job.wildcards.condition, results)
