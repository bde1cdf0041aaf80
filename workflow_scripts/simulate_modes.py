"""Solve every scenario at one fill under one condition, and keep its modes."""

from vibscan.datasets.band import Band
from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.conditions import Simulation
from vibscan.datasets.modal import store_modes
from vibscan.datasets.store import read_store
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    simulation = Simulation(**given["simulation"])
    store_modes(
        job.output[0],
        simulation,
        tank_catalogue(simulation.tank.damage_grid, given["losses"]),
        float(job.wildcards.fill),
        Band(**given["band"]),
        read_store(job.input[0], "band")[1]["first_hertz"],
    )
