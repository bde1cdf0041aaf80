"""Make one of the paper's comparisons of settings."""

from importlib import import_module

from vibscan.datasets.frame_samples import read_samples
from vibscan.learning.regression import Architecture
from vibscan.reporting.tables import write_table
from vibscan.study.frames.settings import Tuning
from vibscan.study.frames.tuning import compare
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    import_module("vibscan.learning.epoch")  # loading TensorFlow is not training
    table = compare(
        job.wildcards.comparison,
        Tuning(**given["tuning"]),
        Architecture(**given["network"]),
        read_samples(job.input.training),
        read_samples(job.input.validation),
        given["counted_from"],
        given["seed"],
    )
    write_table(job.output[0], table)
