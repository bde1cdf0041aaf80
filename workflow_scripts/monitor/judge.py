"""Judge one record of a campaign against all of its baselines."""

import json
from pathlib import Path

from vibscan.commands.monitoring import campaign_judge, finding_of, stored
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given, fills = job.params.settings, job.params.fills
    judge = campaign_judge(given, fill=fills["record"], false_alarm=given["false_alarm"])
    baselines = list(zip(map(stored, job.input.baselines), fills["baselines"], strict=True))
    finding = finding_of(judge, stored(job.input.record), baselines)
    words = {"words": finding.in_words(finding.damage), "refused": finding.refused}
    Path(job.output[0]).write_text(json.dumps(finding.entry() | words, indent=1))
