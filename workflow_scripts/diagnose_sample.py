"""Diagnose a sample of set 3 at one fill, without noise and at each noise level."""

from vibscan.datasets.records import read_records
from vibscan.diagnosis.storage import read_library
from vibscan.reporting.tables import write_table
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running
from vibscan.study.robust import diagnose_records, stratified

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    records = read_records([job.input.records])
    answers = diagnose_records(
        stratified(records, given["attribute"], given["count"], given["place"], given["seed"]),
        read_library(job.input.library),
        Tank(**given["tank"]),
        given["losses"],
        given["snr_db"],
        given["seed"],
    )
    write_table(job.output[0], answers)
