"""The comparison of stored records with the direct solver."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from vibscan.datasets.conditions import Simulation
from vibscan.datasets.records import Records
from vibscan.values.errors import InputError
from vibscan.values.seeds import generator
from vibscan.values.settings import Settings

LIMIT = 0.005
LEAST_LOSS_FACTOR = 0.002


class SpotCheckSettings(Settings):
    scenarios: int = Field(2, ge=1, description="Records to check in each dataset, at each fill.")
    lines: int = Field(4, ge=2, description="Lines of each record: half at peaks, half at random.")


def spot_check(
    records: Records, simulation: Simulation, settings: SpotCheckSettings, dataset: str
) -> list[dict[str, Any]]:
    """A row for each checked line of records of the whole band, with its relative discrepancy."""
    random = generator(simulation.seed, "spot check", dataset, float(records.fill[0]))
    rows = []
    for row in random.permutation(len(records.fill))[: settings.scenarios]:
        peaks = _peaks(records.response[row])[: (settings.lines + 1) // 2]
        others = random.permutation(np.setdiff1d(records.lines, peaks))
        lines = np.union1d(peaks, others[: settings.lines - len(peaks)])
        rows += [
            {
                "dataset": dataset,
                "fill": float(records.fill[row]),
                "scenario": str(records.scenarios.names[row]),
                "frequency_hz": float(records.hertz[row, line]),
                "peak": line in peaks,
                "discrepancy": float(error),
            }
            for line, error in zip(lines, _compare(records, row, lines, simulation), strict=True)
        ]
    return rows


def require_agreement(rows: list[dict[str, Any]]) -> None:
    """Raise an InputError if a row of `spot_check` is over the limit, or not a number."""
    for row in rows:
        if not row["discrepancy"] <= LIMIT:
            raise InputError(
                "solver: {dataset} differs from the direct solver by {discrepancy:.2%} for "
                "{scenario} at fill {fill:g} and {frequency_hz:.6g} Hz".format(**row)
                + f", and the limit is {LIMIT:.1%}; set `solver: direct`, or lower band.high"
            )


def _peaks(response: np.ndarray) -> np.ndarray:
    """The lines at which the norm over the channels peaks: the last one, then by falling height.

    The modes that the reanalysis leaves out matter most at the top of the band.
    """
    norm = np.linalg.norm(response, axis=1)
    peaks = 1 + np.flatnonzero((norm[1:-1] > norm[:-2]) & (norm[1:-1] >= norm[2:]))
    return np.concatenate([peaks[-1:], peaks[np.argsort(-norm[peaks[:-1]])]])


def _compare(records: Records, row: int, lines: np.ndarray, simulation: Simulation) -> np.ndarray:
    # Imported here, since the settings above are read whenever the workflow is parsed.
    from vibscan.dynamics.solvers import discrepancy, simulator

    scenario, fill = str(records.scenarios.names[row]), float(records.fill[row])
    mesh, shell, parameters = simulation.variant(scenario, fill)
    tank = simulation.tank.changed(mesh=mesh, shell=shell)
    top, stored = records.hertz[row].max(), records.response[row, lines]
    state = records.hertz[row, lines], tank.damage_grid.parse(scenario), parameters
    if tank.material.loss_factor >= LEAST_LOSS_FACTOR:
        exact = simulator(tank, fill, top, "direct").frf(*state)
        return discrepancy(replace(exact, values=stored), exact)

    # Without damping, the least error in a frequency is any error at all in a line beside it. So
    # the record must equal a fresh solution, and the solvers must agree on a lightly damped tank.
    fresh = simulator(tank, fill, top, simulation.solver).frf(*state)
    damped = tank.changed(material=dict(tank.material) | {"loss_factor": LEAST_LOSS_FACTOR})
    fast = simulator(damped, fill, top, simulation.solver).frf(*state)
    exact = simulator(damped, fill, top, "direct").frf(*state)
    return np.maximum(discrepancy(replace(fresh, values=stored), fresh), discrepancy(fast, exact))
