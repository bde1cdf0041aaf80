"""Simulate the robust method's library at one fill."""

from vibscan.datasets.store import read_store
from vibscan.diagnosis.storage import write_library
from vibscan.diagnosis.tabulation import survey, tabulate
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    tank, fill = Tank(**job.params.settings["tank"]), float(job.wildcards.fill)
    top = survey(tank, fill, float(read_store(job.input[0], "band")[0]["hertz"][-1]))[0]
    write_library(job.output[0], tabulate(tank, fill, top))
