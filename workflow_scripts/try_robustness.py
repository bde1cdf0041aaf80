"""Diagnose simulated tanks that differ from the model, at one fill."""

from vibscan.datasets.band import Band
from vibscan.diagnosis.storage import read_library
from vibscan.reporting.tables import write_table
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running
from vibscan.study.robustness import trials

with running(globals()["snakemake"]) as job:
    given = dict(job.params.settings)
    tank, band = Tank(**given.pop("tank")), Band(**given.pop("band"))
    write_table(job.output[0], trials(tank, read_library(job.input[0]), band, **given))
