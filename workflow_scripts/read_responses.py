"""Gather one set's files of responses in a dataset."""

from pathlib import Path

import numpy as np

from vibscan.datasets.external import Responses, read_dataset
from vibscan.datasets.records import write_records
from vibscan.datasets.scenarios import Scenarios
from vibscan.study.jobs import running
from vibscan.study.runs import checksum, require_unedited

with running(globals()["snakemake"]) as job:
    given, folder = job.params.settings, Path(job.config["responses_folder"])
    scenarios = Scenarios.from_columns({name: np.array(x) for name, x in given["rows"]})
    files = [folder / file for file, _ in given["files"]]
    reference, settings = folder / given["reference"][0], Responses(**given["responses"])
    write_records(job.output[0], read_dataset(files, scenarios, reference, settings), {})
    for file, expected in given["files"]:
        require_unedited(file, checksum(folder / file).startswith(expected))
