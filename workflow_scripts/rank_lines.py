"""Rank the lines by their sensitivity to damage."""

from vibscan.datasets.records import read_records
from vibscan.datasets.store import write_store
from vibscan.learning.features import log_magnitude
from vibscan.selection.rankings import OWN, RankingSettings, normalise, rank_lines
from vibscan.study.jobs import running
from vibscan.study.own_code import own_ranking

with running(globals()["snakemake"]) as job:
    given, records = job.params.settings, read_records(job.input)
    name, seed = given["name"], given["seed"]
    features, labels = log_magnitude(records.response), records.scenarios.labels[given["attribute"]]
    if OWN.fullmatch(name):
        folders = job.config["code_folders"]
        importance = normalise(own_ranking(name, folders, features, labels, seed))
    else:
        importance = rank_lines(name, features, labels, RankingSettings(**given["ranking"]), seed)
    write_store(job.output[0], "ranking", {"importance": importance}, {})
