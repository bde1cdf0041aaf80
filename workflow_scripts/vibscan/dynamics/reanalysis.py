"""The fast solver: damaged states from the intact tank's modes and flexibility."""

from functools import cached_property, lru_cache

import numpy as np

from vibscan.dynamics.basis import Basis, Points
from vibscan.dynamics.cyclic import Cyclic, Term
from vibscan.dynamics.direct import Direct
from vibscan.dynamics.patch import Patch
from vibscan.dynamics.reduction import Damaged, Reduction
from vibscan.dynamics.ritz import tank_modes
from vibscan.dynamics.simulator import Simulator
from vibscan.structures.tank_model import TankModel
from vibscan.values.damage import INTACT, NOMINAL, Damage, Parameters
from vibscan.values.modes import Modes

TOLERANCE = 0.005  # of the estimated error of a response
LEAST_LOSS_FACTOR = 0.002  # a sharper peak is resolved as well as one with this damping
REACH = 2.0  # the first basis has the modes up to this many times the band's top,
LEAST_MODES = 100  # and at least these;
GROWTH = 1.5  # each further one has this many times more.
VARIED_REACH = 1.25  # times the band's top: the modes that other material can bring into it
# Past these, Lanczos is the faster way.
MAX_MODES = 2500
MAX_PATCH_DOFS = 4500
# Past this many images of the sensors, solving each twin on its own is faster than sharing.
MAX_IMAGES = 128


class Reanalysis(Simulator):
    """Solves one state of each symmetry class, and reads its twins at the sensors' images."""

    def __init__(self, model: TankModel, max_hertz: float) -> None:
        self._model, self._max_hertz = model, max_hertz
        self._cyclic = Cyclic(model, max_hertz)
        self._points, self._images = _sensor_images(model)
        self._basis = lru_cache(8)(self._build_basis)
        self._reduction = lru_cache(4)(self._reduce)

    def modes(self, damage: Damage = INTACT, parameters: Parameters = NOMINAL) -> Modes:
        tank = self._model.tank
        solved, image = tank.damage_grid.canonical(damage) if len(self._images) > 1 else (damage, 0)
        varied: tuple[Term, ...] = ()
        if self._model.liquid and parameters.liquid_density != parameters.density:
            varied += ("liquid_mass",)
        if self._model.liquid and tank.prestress and parameters.liquid_density != parameters.young:
            varied += ("liquid_stiffness",)
        reduction = self._reduction(solved, varied)
        if reduction is None:
            return self._direct.modes(damage, parameters)
        squares, shapes, harmonics = reduction.modes(parameters)
        return tank_modes(tank, squares, shapes[:, self._images[image]], harmonics, self._max_hertz)

    @cached_property
    def _direct(self) -> Direct:
        return Direct(self._model, self._max_hertz)

    def _build_basis(self, count: int, varied: tuple[Term, ...]) -> Basis:
        below = (2 * np.pi * VARIED_REACH * self._max_hertz) ** 2
        return Basis(self._cyclic, count, self._points, dict.fromkeys(varied, below))

    def _reduce(self, damage: Damage, varied: tuple[Term, ...]) -> Reduction | None:
        """The state on the first basis that is accurate enough, if there is one."""
        patch = Patch(self._model.wall, damage)
        if patch.size > MAX_PATCH_DOFS:
            return None
        state = Damaged(self._cyclic, patch)
        top = (2 * np.pi * self._max_hertz) ** 2
        loss_factor = max(self._model.tank.material.loss_factor, LEAST_LOSS_FACTOR)
        squares = self._cyclic.squares[self._cyclic.harmonic_of]
        count = max(int((squares < REACH**2 * top).sum()), LEAST_MODES)
        while count <= min(MAX_MODES, max(np.isfinite(squares).sum(), LEAST_MODES)):
            reduction = Reduction(state, self._basis(count, varied))
            found, errors = reduction.errors()
            # An error in ω² moves the response by its ratio to the distance from the pole.
            distance = np.hypot(np.maximum(1 - top / found, 0), loss_factor)
            if (errors / distance)[found < 2 * top].max(initial=0) <= TOLERANCE:
                return reduction
            count = int(GROWTH * count)
        return None


def _sensor_images(model: TankModel) -> tuple[Points, np.ndarray]:
    """The distinct places to which the grid's symmetries take the sensors, and [map, sensor]."""
    sectors = model.tank.damage_grid.sectors
    turns, own = np.arange(sectors)[:, None] / sectors, model.sensor_angles / (2 * np.pi)
    weights, rows = np.unique(model.sensor_weights, axis=0, return_inverse=True)
    for images in (np.vstack([turns + own, turns - own]), own[None]):
        keys = images.round(12) % 1 + 2 * rows
        _, first, index = np.unique(keys.round(10), return_index=True, return_inverse=True)
        if len(first) <= MAX_IMAGES:
            break
    points = Points(2 * np.pi * images.ravel()[first], rows[first % len(rows)], weights)
    return points, index.reshape(images.shape)
