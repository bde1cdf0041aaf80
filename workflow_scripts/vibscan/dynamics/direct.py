"""The reference solver: the whole coupled system, factored at each line."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from tqdm import tqdm

from vibscan.dynamics.coupled import Coupled, couple
from vibscan.dynamics.lanczos import lanczos
from vibscan.dynamics.point_masses import loaded_receptances
from vibscan.dynamics.ritz import SLOSHING, tank_modes
from vibscan.dynamics.simulator import Simulator
from vibscan.fem.sparse_solver import SymmetricSolver
from vibscan.structures.tank_model import TankModel
from vibscan.structures.waves import wave_harmonics
from vibscan.values.damage import INTACT, NOMINAL, Damage, Parameters
from vibscan.values.frf import Frf
from vibscan.values.modes import Modes


class Direct(Simulator):
    """Responses by a sweep of Equation 8, and modes by Lanczos."""

    def __init__(self, model: TankModel, max_hertz: float) -> None:
        self._model, self._max_hertz = model, max_hertz

    def modes(self, damage: Damage = INTACT, parameters: Parameters = NOMINAL) -> Modes:
        model, loads = self._model, self._model.point_loads()
        squares, shapes = lanczos(couple(model, damage, parameters), loads, self._max_hertz)
        wall, waves = model.wall, model.sloshing[wave_harmonics(model.wall.around)].sum()
        sloshes = np.square(shapes[len(shapes) - waves :]).sum(axis=0) > squares / 2
        shapes = shapes[: wall.size]
        radial = shapes.reshape(wall.around, wall.meridian_size, -1)[:, wall.directions == 0]
        harmonics = np.square(np.abs(np.fft.rfft(radial, axis=0))).sum(axis=1).argmax(axis=0)
        harmonics = np.where(sloshes, SLOSHING, harmonics)[
            squares < (2 * np.pi * self._max_hertz) ** 2
        ]
        return tank_modes(model.tank, squares, shapes.T @ loads, harmonics, self._max_hertz)

    def frf(
        self, hertz: np.ndarray, damage: Damage = INTACT, parameters: Parameters = NOMINAL
    ) -> Frf:
        tank, loads = self._model.tank, self._model.point_loads()
        system = couple(self._model, damage, parameters)
        forces = np.eye(len(tank.points)) if tank.masses.any() else tank.forces
        motions = sweep(system, loads @ forces, tank.material.loss_factor, hertz)
        shown = tqdm(motions, "Direct sweep", len(hertz), False, unit="line", delay=2, disable=None)
        values = np.array([motion.T @ loads for motion in shown])
        if tank.masses.any():
            values = tank.forces.T @ loaded_receptances(values, hertz, tank.masses)
        return Frf(hertz, values[..., : len(tank.sensors)].reshape(len(hertz), -1), tank.channels)


def sweep(
    system: Coupled, loads: np.ndarray, loss_factor: float, hertz: np.ndarray
) -> Iterator[np.ndarray]:
    """The wall's motion [dof, case] at each line, with one analysis of the pattern for all.

    With p/ω as its unknown the system is complex symmetric, and regular at 0 Hz.
    """
    lossy, size = 1 + 1j * loss_factor, len(loads)
    powers = [
        sparse.block_diag([lossy * system.stiffness, system.laplacian]),
        sparse.block_array([[None, -system.coupling.T], [-system.coupling, None]]),
        -sparse.block_diag([system.mass, system.compliance / lossy]),
    ]
    if system.springs is not None:  # their forces are further unknowns
        count = system.springs.shape[0]
        powers = [sparse.block_diag([power, sparse.coo_array((count, count))]) for power in powers]
        between = sparse.coo_array((count, system.coupling.shape[0]))
        border = sparse.hstack([system.springs, between])
        powers[0] += lossy * sparse.block_array(
            [[None, border.T], [border, -sparse.eye_array(count)]]
        )
    # PARDISO judges a pivot against the largest entry, so all rows must be of one size.
    scale = 1 / np.sqrt(np.abs(powers[0].diagonal()))
    pattern = sparse.triu(sum(abs(power) for power in powers), format="csr")
    rows, columns = pattern.nonzero()
    terms = np.array([power.tocsr()[rows, columns] for power in powers])
    terms *= scale[rows] * scale[columns]
    forces = scale[:, None] * np.pad(loads, ((0, len(scale) - size), (0, 0)))
    solver = None
    for omega in 2 * np.pi * hertz:
        values = terms[0] + omega * (terms[1] + omega * terms[2])
        if solver:
            solver.refactor(values)
        else:
            solver = SymmetricSolver(sparse.csr_array((values, (rows, columns)), pattern.shape))
        yield (scale[:, None] * solver.solve(forces))[:size]
