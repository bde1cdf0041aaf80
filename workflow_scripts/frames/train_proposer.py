"""Train the default method's network, which serves every level of noise."""

from importlib import import_module
from time import process_time

from vibscan.datasets.frame_samples import read_samples
from vibscan.diagnosis.frames.proposer import train_proposer, write_proposer
from vibscan.learning.regression import Architecture
from vibscan.structures.frame import Frame
from vibscan.study.jobs import running
from vibscan.values.seeds import generator

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    training, validation = read_samples(job.input.training), read_samples(job.input.validation)
    import_module("vibscan.learning.epoch")  # loading TensorFlow is not training
    start = process_time()
    random = generator(given["seed"], "proposer", job.wildcards.frame)
    proposer = train_proposer(training, validation, Architecture(**given["network"]), random)
    seconds = process_time() - start
    write_proposer(job.output[0], proposer, Frame(**given["frame"]), cpu_seconds=seconds)
