"""Search for the lines on which a tree trained on the cheap mesh best labels the fine one."""

from dataclasses import asdict

from vibscan.datasets.store import write_store
from vibscan.selection.search import SearchSettings
from vibscan.study.jobs import running
from vibscan.study.searching import prepare_search

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    search = prepare_search(
        job.input.fine, job.input.cheap, job.input.rankings, given["attribute"], given["seed"]
    )
    result = search(SearchSettings(**given["search"]))
    write_store(job.output[0], "lines", asdict(result), {})
    print(f"{len(result.lines)} of {len(result.pool)} lines, {result.best_fitness[-1]:.1f} % right")
