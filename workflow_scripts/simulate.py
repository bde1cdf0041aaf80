"""Simulate one set of scenarios at one fill, at the selected lines if there are any."""

from vibscan.datasets.conditions import Simulation
from vibscan.datasets.records import write_records
from vibscan.datasets.scenarios import read_scenarios
from vibscan.datasets.simulation import simulate
from vibscan.datasets.store import read_store
from vibscan.fem.sparse_solver import BACKEND
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    simulation = Simulation(**job.params.settings["simulation"])
    print(f"Solver: {simulation.solver}; sparse solver: {BACKEND}")
    selection = job.input.get("lines")
    records, seconds = simulate(
        simulation,
        read_scenarios(job.input.scenarios),
        float(job.wildcards.fill),
        read_store(job.input.band, "band")[0]["hertz"],
        read_store(selection, "lines")[0]["lines"] if selection else None,
    )
    write_records(job.output[0], records, seconds)
    print("Set-up {setup:.1f} s, solving {solve:.1f} s".format(**seconds))
