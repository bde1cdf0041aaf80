"""The simulation of a set of scenarios at one fill."""

from collections import defaultdict
from time import perf_counter

import numpy as np

from vibscan.datasets.conditions import Simulation
from vibscan.datasets.records import Records, rms
from vibscan.datasets.scenarios import Scenarios
from vibscan.dynamics.solvers import simulator
from vibscan.structures.tank import Tank
from vibscan.values.damage import Damage, Parameters


def by_model(
    simulation: Simulation, scenarios: Scenarios, fill: float
) -> list[tuple[Tank, list[tuple[int, Damage, Parameters]]]]:
    """The tank with each mesh and shell that is drawn, and the rows and states to solve on it."""
    tank, work = simulation.tank, defaultdict(list)
    # Twins follow one another, since they share a factorisation.
    for row in np.argsort(scenarios.symmetry_class, kind="stable"):
        mesh, shell, parameters = simulation.variant(scenarios.names[row], fill)
        work[mesh, shell].append((row, tank.damage_grid.parse(scenarios.names[row]), parameters))
    return [(tank.changed(mesh=mesh, shell=shell), rows) for (mesh, shell), rows in work.items()]


def simulate(
    simulation: Simulation,
    scenarios: Scenarios,
    fill: float,
    band_hertz: np.ndarray,
    lines: np.ndarray | None = None,
) -> tuple[Records, dict[str, float]]:
    """A record for each scenario, and the seconds of `setup` and `solve`.

    With `lines`, indices into the band, no other line is solved.
    """
    tank = simulation.tank
    lines = np.arange(len(band_hertz)) if lines is None else lines
    hertz = band_hertz[lines]
    response = np.empty((len(scenarios), len(lines), len(tank.channels)), np.complex64)
    seconds = {"setup": 0.0, "solve": 0.0}
    for meshed, rows in by_model(simulation, scenarios, fill):
        start = perf_counter()
        model = simulator(meshed, fill, band_hertz.max(), simulation.solver)
        ready = perf_counter()
        for row, damage, parameters in rows:
            response[row] = model.frf(hertz, damage, parameters).values
        seconds["setup"] += ready - start
        seconds["solve"] += perf_counter() - ready
        del model  # so that two models never share the memory

    records = Records(
        scenarios=scenarios,
        fill=np.full(len(scenarios), float(fill)),
        lines=lines,
        hertz=np.tile(hertz, (len(scenarios), 1)),
        response=response,
        band_rms=rms(response) if len(lines) == len(band_hertz) else None,
        channels=tuple(map(str, tank.channels)),
        structure=tank.model_dump(mode="json", exclude={"mesh", "shell"}),
    )
    return records, seconds
