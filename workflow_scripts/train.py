"""Train one method's classifiers on sets 1 and 2, at its selected lines."""

from vibscan.datasets.records import read_records
from vibscan.datasets.store import read_store
from vibscan.learning.model import write_model
from vibscan.learning.training import NetworkSettings
from vibscan.study.jobs import running
from vibscan.study.training import train_model

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    records = read_records(job.input.records, read_store(job.input.lines, "lines")[0]["lines"])
    network = NetworkSettings(**given["network"])
    write_model(job.output[0], train_model(records, network, given["seed"], **given["method"]))
