"""List the damage scenarios and deal them into the three sets."""

from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.scenarios import write_scenarios
from vibscan.datasets.split import SplitSettings, split
from vibscan.structures.damage_grid import DamageGrid
from vibscan.study.jobs import running

with running(globals()["snakemake"]) as job:
    given = job.params.settings
    catalogue = tank_catalogue(DamageGrid(**given["grid"]), given["losses"])
    sets = split(catalogue, SplitSettings(**given["split"]), given["seed"])
    for path, (number, scenarios) in zip(job.output, sets.items(), strict=True):
        write_scenarios(path, scenarios)
        print(f"Set {number}: {len(scenarios)} scenarios, {scenarios.validation.sum()} validate")
