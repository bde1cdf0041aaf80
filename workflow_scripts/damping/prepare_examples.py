"""Reduce the training records to what one variant learns from."""

from dataclasses import asdict

from vibscan.datasets.store import write_store
from vibscan.study.damping_records import records
from vibscan.study.damping_settings import Records
from vibscan.study.damping_training import stacked_examples
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    some = records(Records(**given["records"]), job.wildcards.excitation, "training", given["seed"])
    examples, scope = stacked_examples(job.wildcards.variant, some)
    write_store(job.output[0], "examples", examples, asdict(scope))
