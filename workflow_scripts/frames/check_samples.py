"""Compare a few samples of each dataset with the frame's whole model."""

import pandas as pd

from vibscan.datasets.frame_samples import read_samples
from vibscan.reporting.tables import write_table
from vibscan.structures.frame import Frame
from vibscan.study.frames.sampling import require_agreement, spot_check
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    frame, options = Frame(**given["frame"]), (given["count"], given["seed"])
    checks = pd.concat(
        spot_check(frame, read_samples(path), *options, f"{job.wildcards.frame}/{part}")
        for part, path in job.input.items()
    )
    require_agreement(checks)
    write_table(job.output[0], checks)
