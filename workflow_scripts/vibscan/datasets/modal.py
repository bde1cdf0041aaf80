"""Datasets kept as modes, from which responses follow for any damping and on any axis."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from vibscan.datasets.band import Band
from vibscan.datasets.conditions import Simulation
from vibscan.datasets.records import Records, rms
from vibscan.datasets.scenarios import Scenarios
from vibscan.datasets.simulation import by_model
from vibscan.datasets.store import read_store, write_store
from vibscan.dynamics.natural import first_frequency
from vibscan.dynamics.simulator import response
from vibscan.dynamics.solvers import simulator
from vibscan.structures.tank import Tank
from vibscan.values.modes import Modes


def store_modes(
    path: str | Path,
    simulation: Simulation,
    scenarios: Scenarios,
    fill: float,
    band: Band,
    first_hertz: float,
) -> None:
    """Solve the scenarios, up to the top of the study's band or of their own mesh's."""
    found, own = {}, np.empty(len(scenarios))
    for tank, states in by_model(simulation, scenarios, fill):
        first = first_frequency(tank, fill)
        model = simulator(tank, fill, band.high * max(first, first_hertz), simulation.solver)
        for row, damage, parameters in states:
            found[row], own[row] = model.modes(damage, parameters), first
    modes = [found[row] for row in range(len(scenarios))]
    arrays = scenarios.columns() | {
        "first_hertz": own,
        "counts": np.array([len(each.hertz) for each in modes]),
        "hertz": np.concatenate([each.hertz for each in modes]),
        "shapes": np.concatenate([each.shapes for each in modes]),
        "participation": np.concatenate([each.participation for each in modes]),
    }
    tank_data = simulation.tank.model_dump(mode="json")
    attributes = {"fill": fill, "first_hertz": first_hertz, "band": dict(band), "tank": tank_data}
    write_store(path, "modes", arrays, attributes)


def read_responses(
    paths: Sequence[str | Path], loss_factor: float, *, own_axis: bool = False
) -> Records:
    """The records of several fills. With `own_axis`, each mesh's first frequency sets its lines."""
    return Records.join([_responses(path, loss_factor, own_axis) for path in paths])


def _responses(path: str | Path, loss_factor: float, own_axis: bool) -> Records:
    arrays, attributes = read_store(path, "modes")
    tank, band = Tank(**attributes["tank"]), Band(**attributes["band"])
    first = np.where(own_axis, arrays["first_hertz"], attributes["first_hertz"])
    hertz = np.stack(list(map(cache(band.hertz), first)))
    ends = arrays["counts"].cumsum()[:-1]
    stored = (np.split(arrays[name], ends) for name in ("hertz", "shapes", "participation"))
    values = np.empty((*hertz.shape, len(tank.channels)), np.complex64)
    names = tuple(tank.sensors), tank.references
    for row, (natural, shapes, participation) in enumerate(zip(*stored, strict=True)):
        damping = np.full(len(natural), loss_factor / 2)
        modes = Modes(natural, damping, shapes, participation, *names, hertz[row, -1])
        values[row] = response(modes, hertz[row]).values
    return Records(
        scenarios=Scenarios.from_columns(arrays),
        fill=np.full(len(hertz), attributes["fill"]),
        lines=np.arange(band.lines),
        hertz=hertz,
        response=values,
        band_rms=rms(values),
        channels=tuple(map(str, tank.channels)),
        structure={},
    )
