"""Read one file of a campaign."""

from vibscan.commands.diagnosing import judge_of
from vibscan.commands.monitoring import measure
from vibscan.measurements.mapping import ColumnMap
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    judge = judge_of(given["path"], mapping=ColumnMap(**given["mapping"]), band=given["band"])
    measure(judge, job.params.source["path"], job.output[0])
