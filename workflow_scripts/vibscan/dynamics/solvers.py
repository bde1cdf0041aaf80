"""The choice between the two solvers, and the measure of their agreement."""

import numpy as np

from vibscan.dynamics.direct import Direct
from vibscan.dynamics.memory import require_memory
from vibscan.dynamics.reanalysis import Reanalysis
from vibscan.dynamics.simulator import Simulator, Solver
from vibscan.structures.tank import Tank
from vibscan.structures.tank_model import build_model
from vibscan.values.frf import Frf


def simulator(
    tank: Tank, fill: float, max_hertz: float, solver: Solver = "reanalysis"
) -> Simulator:
    """The tank at this fill, ready for any damage and for lines up to `max_hertz`."""
    require_memory(tank, solver)
    return {"reanalysis": Reanalysis, "direct": Direct}[solver](build_model(tank, fill), max_hertz)


def discrepancy(fast: Frf, exact: Frf) -> np.ndarray:
    """The relative error of each line, as a norm over the channels."""
    return np.linalg.norm(fast.values - exact.values, axis=1) / np.linalg.norm(exact.values, axis=1)
