"""The reanalysis beside its peers, on the fine mesh: `uv run python benchmarks/solver.py`.

The peers are the direct PARDISO sweep, timed on sampled lines, and shift-invert Lanczos on
PARDISO. Each process has one thread. The database runs as two processes side by side.
"""

import os
import resource
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.conditions import Simulation
from vibscan.datasets.simulation import simulate
from vibscan.dynamics.coupled import couple
from vibscan.dynamics.direct import sweep
from vibscan.dynamics.natural import first_frequency
from vibscan.dynamics.simulator import response
from vibscan.dynamics.solvers import discrepancy, simulator
from vibscan.structures.tank import read_tank
from vibscan.structures.tank_model import build_model
from vibscan.values.damage import NOMINAL, Damage

TANK = read_tank(Path(__file__).parents[1] / "config/structures/laboratory_tank.yaml")
FILLS, LINES = (0.25, 0.5, 0.75, 1.0), 1000


def band(fill: float) -> np.ndarray:
    return first_frequency(TANK, fill) * np.linspace(0.8, 2.5, LINES)


def database(fill: float) -> dict[str, float]:
    """All the scenarios of one fill, set-up included."""
    start = perf_counter()
    scenarios = tank_catalogue(TANK.damage_grid, (0.3, 0.6))
    simulation = Simulation(
        tank=TANK, meshes=[TANK.mesh], shells=[TANK.shell], material=0, solver="reanalysis", seed=0
    )
    simulate(simulation, scenarios, fill, band(fill))
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return {"record_s": (perf_counter() - start) / len(scenarios), "peak_gb": gigabytes}


def peers(fill: float) -> dict[str, float]:
    """New scenarios of two patches by the reanalysis, and the last of them by each peer."""
    random, hertz = np.random.default_rng(0), band(fill)
    start = perf_counter()
    fast = simulator(TANK, fill, hertz[-1])
    fast.modes()
    marks = [perf_counter()]
    for level in random.permutation(10):
        groups = 8 * level + random.choice(8, 2, replace=False)
        damage = Damage.of({group: random.uniform(0.2, 0.6) for group in groups})
        ours = fast.frf(hertz, damage)
        marks.append(perf_counter())

    model = build_model(TANK, fill)
    system, loads = couple(model, damage, NOMINAL), model.point_loads() @ TANK.forces
    lines = sweep(system, loads, TANK.material.loss_factor, hertz[::250])
    next(lines)  # the analysis, which all lines share, is not counted
    ticks = [perf_counter(), *(perf_counter() for _ in lines)]
    exact = response(simulator(TANK, fill, hertz[-1], "direct").modes(damage), hertz)
    return {
        "set_up_s": marks[0] - start,
        "new_median_s": float(np.median(np.diff(marks))),
        "new_worst_s": np.diff(marks).max(),
        "direct_s": LINES * min(end - begin for begin, end in pairwise(ticks)),
        "lanczos_s": perf_counter() - ticks[-1],
        "error": discrepancy(ours, exact).max(),
    }


if __name__ == "__main__":
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")})
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        begin = perf_counter()
        table = pd.DataFrame(pool.map(database, FILLS), FILLS)
        wall = perf_counter() - begin
        table = table.join(pd.DataFrame(pool.map(peers, FILLS), FILLS))
    print(table.rename_axis("fill").to_string(float_format="%.3g"))
    print(f"All 5120 records on two cores: {wall:.0f} s")
    for peer in ("direct", "lanczos"):
        print(
            f"Faster than {peer}: {table[f'{peer}_s'].sum() / table['record_s'].sum():,.0f} times"
        )
