"""Apply a network, the fit, or both to the test samples under one condition."""

from functools import partial
from time import process_time

import numpy as np

from vibscan.datasets.frame_samples import read_samples
from vibscan.datasets.store import read_store
from vibscan.diagnosis.frames.proposer import KIND, read_proposer
from vibscan.learning.regression import Regressor
from vibscan.structures.frame import Frame
from vibscan.study.frames.results import write_answers
from vibscan.study.frames.testing import fitted_answers, network_answers, surveys
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given, keys, trained = job.params.settings, job.wildcards, {}
    frame = Frame(**given["frame"])
    if keys.method == "fit":
        method = partial(fitted_answers, frame, None, most=given["most"])
    else:
        kind = KIND if keys.method == "default" else "frame network"
        arrays, attributes = read_store(job.input.model, kind)
        trained = {"cpu_seconds": attributes["cpu_seconds"], "errors": arrays["errors"].tolist()}
        if keys.method == "default":
            proposer = read_proposer(job.input.model, frame)
            method = partial(fitted_answers, frame, proposer, most=given["most"])
        else:
            method = partial(network_answers, Regressor.restored(arrays, attributes))

    samples = read_samples(job.input.test).only(slice(given["cases"]))
    options = keys.condition, float(keys.noise), given["stiffness"], given["seed"]
    measured = list(surveys(frame, samples, *options))
    start = process_time()
    answers = np.concatenate([method(survey) for survey in measured])
    write_answers(job.output[0], answers, process_time() - start, keys, trained)
