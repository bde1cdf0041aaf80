"""Keep the ranking, and the number of its lines, that scored best."""

import pandas as pd

from vibscan.datasets.store import read_store, write_store
from vibscan.selection.judging import best_ranking
from vibscan.selection.rankings import top_lines
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    table = pd.concat(pd.DataFrame(read_store(path, "judgement")[1]) for path in job.input.scores)
    best, count = best_ranking(table)
    ranking = job.input.rankings[job.params.settings["rankings"].index(best)]
    importance = read_store(ranking, "ranking")[0]["importance"]
    arrays = {"lines": top_lines(importance, count), "importance": importance}
    write_store(job.output.lines, "lines", arrays, {"ranking": best})
    table.rename(columns={"method": "ranking"}).to_csv(job.output.table, index=False)
    print(f"Best: {best}, with {count} lines")
