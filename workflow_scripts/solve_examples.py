"""Solve what the figures show of the fine and the coarse model."""

from vibscan.datasets.store import read_store
from vibscan.reporting.figures.examples import write_example
from vibscan.reporting.figures.solving import solve_example
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    hertz = read_store(job.input.band, "band")[0]["hertz"]
    for mesh, tank in job.params.tanks.items():
        example = solve_example(Tank(**tank), hertz=hertz, **job.params.settings)
        write_example(job.output[mesh], example)
