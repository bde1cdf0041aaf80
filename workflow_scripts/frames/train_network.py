"""Train one of the paper's networks at one level of noise."""

from importlib import import_module
from time import process_time

from vibscan.datasets.frame_samples import read_samples
from vibscan.datasets.store import write_store
from vibscan.learning.regression import Architecture, train_regressor
from vibscan.study.jobs import running
from vibscan.values.seeds import generator

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    parts = [read_samples(job.input[part]) for part in ("training", "validation")]
    import_module("vibscan.learning.epoch")  # loading TensorFlow is not training
    start = process_time()
    noisy = (each.noisy(float(job.wildcards.noise)) for each in parts)
    training, validation = ((each.inputs(), each.losses) for each in noisy)
    random = generator(given["seed"], "network", *job.wildcards)
    network = train_regressor(training, validation, Architecture(**given["network"]), random)
    arrays, attributes = network.stored()
    attributes |= {"cpu_seconds": process_time() - start}
    write_store(job.output[0], "frame network", arrays, attributes)
