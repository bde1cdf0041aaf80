"""Score the top lines of one ranking by cross-validated networks."""

from vibscan.datasets.records import read_records
from vibscan.datasets.store import read_store, write_store
from vibscan.learning.training import NetworkSettings
from vibscan.selection.judging import judge_ranking
from vibscan.selection.rankings import RankingSettings
from vibscan.study.features import features_of
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given, records = job.params.settings, read_records(job.input.fine)
    importance = read_store(job.input.ranking, "ranking")[0]["importance"]
    table = judge_ranking(
        job.wildcards.ranking,
        features_of(records),
        records.scenarios.labels[given["attribute"]],
        records.scenarios.groups(given["split_by"]),
        RankingSettings(**given["ranking"]),
        NetworkSettings(**given["network"]),
        given["seed"],
        importance=importance,
    )
    write_store(job.output[0], "judgement", {"importance": importance}, table.to_dict("list"))
