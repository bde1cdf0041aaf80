"""Search for the lines on which a tree trained on the cheap mesh best labels the fine one."""

from dataclasses import asdict

from vibscan.datasets.records import read_records
from vibscan.datasets.store import read_store, write_store
from vibscan.learning.features import log_magnitude
from vibscan.selection.search import SearchSettings, search_lines
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given, fine = job.params.settings, read_records(job.input.fine)
    result = search_lines(
        log_magnitude(read_records(job.input.cheap).response),
        log_magnitude(fine.response),
        fine.scenarios.labels[given["attribute"]],
        [
            read_store(job.input.sensitivity, "lines")[0]["importance"],
            read_store(job.input.agreement, "ranking")[0]["importance"],
        ],
        SearchSettings(**given["search"]),
        given["seed"],
    )
    write_store(job.output[0], "lines", asdict(result), {})
    print(f"{len(result.lines)} of {len(result.pool)} lines, {result.best_fitness[-1]:.1f} % right")
