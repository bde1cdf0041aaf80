"""Time a network and the search's tree on set 1, at one method's lines."""

from pathlib import Path

from vibscan.datasets.records import read_records
from vibscan.datasets.store import write_store
from vibscan.learning.features import log_magnitude
from vibscan.learning.model import read_model
from vibscan.learning.training import NetworkSettings
from vibscan.reporting.learning_time import time_epoch, time_fitness
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    model = read_model(Path(job.input.model))
    attribute, classifier = next(iter(model.classifiers.items()))
    records = read_records(job.input.records, model.lines)
    features, labels = log_magnitude(records.response), records.scenarios.labels[attribute]
    network = NetworkSettings(**job.params.settings["network"])
    epoch = time_epoch(features, labels, records.scenarios.validation, network)
    seconds = {
        "t_dnn0": classifier.networks[0].epochs * epoch / len(labels),
        "t_c": time_fitness(features, labels),
    }
    write_store(job.output[0], "timing", {}, seconds)
