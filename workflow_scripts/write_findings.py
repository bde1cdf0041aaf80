"""Write the page on which the report opens."""

from pathlib import Path

from vibscan.reporting.findings import findings
from vibscan.reporting.tables import read_table
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    tables = {name: read_table(path) for name, path in job.input.items() if name != "seal"}
    Path(job.output[0]).write_text(findings(job.params.settings, tables), encoding="utf-8")
