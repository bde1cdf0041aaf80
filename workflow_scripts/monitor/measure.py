"""Read one file of a campaign."""

from vibscan.commands.monitoring import campaign_judge, measure
from vibscan.measurements.mapping import ColumnMap
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    judge = campaign_judge(given, mapping=ColumnMap(**given["mapping"]), band=given["band"])
    measure(judge, job.params.source["path"], job.output[0])
