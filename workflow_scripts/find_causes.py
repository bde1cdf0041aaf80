"""Score the level under each disturbance on its own, or try other readings of the paper."""

import pandas as pd

from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.split import SplitSettings, split
from vibscan.learning.training import NetworkSettings
from vibscan.reporting.tables import write_table
from vibscan.structures.tank import Tank
from vibscan.study.causes import Experiment, attempt_the_paper, separate_causes
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    tank, division = Tank(**given["tank"]), SplitSettings(**given["split"])
    sets = split(tank_catalogue(tank.damage_grid, given["losses"]), division, given["seed"])
    network = NetworkSettings(**given["network"])
    experiment = Experiment(
        dict(job.input.items()), sets, given["attribute"], network, given["repeats"], given["seed"]
    )
    if job.rule == "attempt_the_paper":
        table = pd.DataFrame(attempt_the_paper(experiment, tank.material.loss_factor))
    else:
        table = pd.DataFrame(separate_causes(experiment, tank.material.loss_factor))
        table.insert(0, "split", division.by)
    write_table(job.output[0], table)
