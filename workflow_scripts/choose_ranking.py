"""Keep the ranking, and the number of its lines, that scored best."""

import pandas as pd
from vibscan.datasets.store import read_store, write_store
from vibscan.selection.judging import best_ranking
from vibscan.selection.rankings import top_lines
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    judgements = [read_store(path, "judgement") for path in job.input]
    table = pd.concat(pd.DataFrame(scores) for _, scores in judgements)
    best, count = best_ranking(table)
    importance = next(kept["importance"] for kept, scores in judgements if best in scores["method"])
    arrays = {"lines": top_lines(importance, count), "importance": importance}
    write_store(job.output.lines, "lines", arrays, {"ranking": best})
    table.rename(columns={"method": "ranking"}).to_csv(job.output.table, index=False)
    print(f"Best: {best}, with {count} lines")
