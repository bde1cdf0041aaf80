"""Time one solver on one mesh, in a process of its own so that the peak memory is its own."""

import numpy as np

from vibscan.datasets.scenarios import read_scenarios
from vibscan.datasets.store import read_store, write_store
from vibscan.reporting.timing import SAMPLES, time_solver
from vibscan.structures.tank import Tank
from vibscan.study.jobs import running
from vibscan.values.seeds import generator

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    tank, hertz = Tank(**given["tank"]), read_store(job.input.band, "band")[0]["hertz"]
    classes = np.unique(read_scenarios(job.input.scenarios).symmetry_class)
    sampled = generator(given["seed"], "timing").permutation(classes)[:SAMPLES]
    damages = [tank.damage_grid.parse(str(name)) for name in sampled]
    row = dict(job.wildcards.items()) | {"fill": given["fill"], "lines": len(hertz)}
    row |= time_solver(tank, given["fill"], hertz, damages, job.wildcards.solver)
    write_store(job.output[0], "timing", {}, row)
