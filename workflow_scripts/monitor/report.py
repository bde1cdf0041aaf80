"""Tabulate and draw a campaign's verdicts and modes over time."""

import json
from pathlib import Path

from vibscan.commands.monitoring import overview
from vibscan.reporting.monitoring import history_figure, mode_table, verdict_table
from vibscan.reporting.style import save_figure, styled
from vibscan.reporting.tables import write_table
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job, styled():
    findings = (json.loads(Path(path).read_text()) for path in job.input.findings)
    records = [
        row | {"overview": overview(store), "finding": {} if row["baseline"] else next(findings)}
        for row, store in zip(job.params.table["rows"], job.input.measured, strict=True)
    ]
    verdicts, modes = verdict_table(records), mode_table(records)
    write_table(job.output.verdicts, verdicts)
    write_table(job.output.modes, modes)
    save_figure(history_figure(verdicts, modes), job.output.png)
