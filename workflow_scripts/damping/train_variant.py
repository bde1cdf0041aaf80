"""Train one variant's networks."""

from vibscan.datasets.store import read_store
from vibscan.identification.learned.model import Scope, write_model
from vibscan.learning.descent import Schedule
from vibscan.study.damping_training import train_model
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    examples, scope = read_store(job.input[0], "examples")
    options = given["validation"], Schedule(**given["training"]), given["seed"]
    write_model(
        job.output[0], train_model(job.wildcards.variant, examples, Scope(**scope), *options)
    )
