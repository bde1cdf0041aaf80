"""Find the smallest loss that would be detected in each patch, at each fill."""

import pandas as pd

from vibscan.datasets.store import read_store
from vibscan.diagnosis.storage import read_library
from vibscan.reporting.tables import write_table
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running
from vibscan.study.robustness import detectable

with running(globals()["snakemake"]) as job:
    tank, seed = Tank(**job.params.settings["tank"]), job.params.settings["seed"]
    tables = [
        detectable(tank, read_library(library), read_store(band, "band")[0]["hertz"], seed)
        for library, band in zip(job.input.libraries, job.input.bands, strict=True)
    ]
    write_table(job.output[0], pd.concat(tables))
