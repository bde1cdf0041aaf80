"""Train boosted trees at one level of noise, and apply them to the test samples."""

from importlib import import_module
from time import process_time

from vibscan.datasets.frame_samples import read_samples
from vibscan.learning.boosting import BOOSTERS, Boosting
from vibscan.study.frames.results import write_answers
from vibscan.study.jobs import running
from vibscan.values.seeds import generator

with running(globals()["snakemake"]) as job:
    given, method, noise = job.params.settings, job.wildcards.method, float(job.wildcards.noise)
    noisy = (read_samples(job.input[part]).noisy(noise) for part in ("training", "validation"))
    training, validation = ((each.inputs(), each.losses) for each in noisy)
    state = int(generator(given["seed"], method, job.wildcards.frame, noise).integers(2**31))
    import_module(method)
    start = process_time()
    predict = BOOSTERS[method](training, validation, Boosting(**given["boosting"]), state)
    trained = {"cpu_seconds": process_time() - start}

    inputs = read_samples(job.input.test).noisy(noise).inputs()
    start = process_time()
    answers = predict(inputs)
    write_answers(job.output[0], answers, process_time() - start, job.wildcards, trained)
