"""Keep the lines that CART ranks highest on all the training data: the paper's Method 1."""

from vibscan.datasets.records import read_records
from vibscan.datasets.store import write_store
from vibscan.learning.features import log_magnitude
from vibscan.selection.rankings import cart_lines
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given, records = job.params.settings, read_records(job.input)
    labels = records.scenarios.labels[given["attribute"]]
    lines = cart_lines(log_magnitude(records.response), labels, given["seed"])
    write_store(job.output[0], "lines", {"lines": lines}, {})
