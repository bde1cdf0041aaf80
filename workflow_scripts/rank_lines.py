"""Rank the lines by their sensitivity to damage."""

from vibscan.datasets.records import read_records
from vibscan.datasets.store import write_store
from vibscan.learning.features import log_magnitude
from vibscan.selection.rankings import RankingSettings, rank_lines
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given, records = job.params.settings, read_records(job.input)
    importance = rank_lines(
        job.wildcards.ranking,
        log_magnitude(records.response),
        records.scenarios.labels[given["attribute"]],
        RankingSettings(**given["ranking"]),
        given["seed"],
    )
    write_store(job.output[0], "ranking", {"importance": importance}, {})
