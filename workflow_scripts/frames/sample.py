"""Draw one frame's datasets."""

from vibscan.datasets.frame_samples import Sampling, write_samples
from vibscan.structures.frame import Frame
from vibscan.study.frames.sampling import datasets
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    options = Sampling(**given["sampling"]), given["counts"], given["seed"]
    for part, samples in datasets(Frame(**given["frame"]), job.wildcards.frame, *options).items():
        write_samples(job.output[part], samples)
