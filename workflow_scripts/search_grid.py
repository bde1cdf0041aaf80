"""Run the search with each setting of one part of the grid."""

import pandas as pd

from vibscan.reporting.tables import write_table
from vibscan.selection.search import SearchSettings
from vibscan.study.jobs import running
from vibscan.study.searching import prepare_search

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    search = prepare_search(
        job.input.fine, job.input.cheap, job.input.rankings, given["attribute"], given["seed"]
    )
    fitness = [search(SearchSettings(**each)).best_fitness[-1] for each in given["searches"]]
    table = pd.DataFrame(given["searches"]).drop(columns=["pool", "guidance"])
    write_table(job.output[0], table.assign(fitness=fitness))
