"""Rank the lines by how little a cheaper mesh differs from the fine one."""

from vibscan.datasets.records import read_records
from vibscan.datasets.store import write_store
from vibscan.learning.features import log_magnitude
from vibscan.selection.rankings import rank_by_agreement
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    fine, cheap = (
        log_magnitude(read_records(paths).response) for paths in (job.input.fine, job.input.cheap)
    )
    write_store(job.output[0], "ranking", {"importance": rank_by_agreement(fine, cheap)}, {})
