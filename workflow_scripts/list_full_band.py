"""List the datasets that `vibscan export` joins."""

from pathlib import Path

from vibscan.datasets.export import Part, write_index
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    parts = [Part(*part) for part in given["parts"]]
    write_index(Path(job.output[0]).parents[1], parts, given["study"])
