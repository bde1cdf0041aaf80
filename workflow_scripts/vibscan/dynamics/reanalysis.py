"""The fast solver: damaged states from the intact tank's modes and flexibility."""

from contextlib import suppress
from functools import cache, cached_property, lru_cache

import numpy as np

from vibscan.dynamics.basis import Basis
from vibscan.dynamics.cyclic import Cyclic
from vibscan.dynamics.patch import OutOfReachError, Patch
from vibscan.dynamics.refinement import Refined, refine
from vibscan.dynamics.ritz import tank_modes
from vibscan.dynamics.simulator import Simulator
from vibscan.structures.tank_model import TankModel
from vibscan.values.damage import INTACT, NOMINAL, Damage, Parameters
from vibscan.values.errors import InputError
from vibscan.values.modes import Modes

# The sizes of Ψ to try in turn, from the count of modes in the band.
SIZES = (lambda in_band: 600 + 20 * in_band, lambda in_band: 3000 + 60 * in_band)
MAX_MODES = 1000  # in the band
# Past this many images of the sensors, solving each twin on its own is faster than sharing.
MAX_IMAGES = 128


class Reanalysis(Simulator):
    """Solves one state of each symmetry class, and reads its twins at the sensors' images.

    `solved(damage, parameters)` gives that very state at all the `images[map, sensor]`. Peaks
    are resolved as if the loss factor were at least `roughness` times the damage's softening.
    """

    def __init__(
        self, model: TankModel, max_hertz: float, max_images: int = MAX_IMAGES, roughness: float = 0
    ) -> None:
        self._model, self._max_hertz, self._top = model, max_hertz, (2 * np.pi * max_hertz) ** 2
        self._roughness = roughness
        self.cyclic = Cyclic(model, max_hertz, SIZES[0])
        below = (self.cyclic.squares < self._top).sum(axis=1)
        self._in_band = np.maximum(below - model.sloshing, 0)[self.cyclic.harmonic_of].sum()
        if self._in_band > MAX_MODES:
            raise InputError(
                f"hertz: the tank has {self._in_band} modes up to {max_hertz:g} Hz, and the "
                f"reanalysis takes {MAX_MODES}; lower the band's top, or use the direct solver"
            )
        self._angles, self._weights, self.images = _sensor_images(model, max_images)
        self._basis = cache(self._build_basis)
        self._patch = lru_cache(1)(lambda damage: Patch(self.cyclic, model.wall, damage))
        self.solved = lru_cache(8)(self._solve)

    def modes(self, damage: Damage = INTACT, parameters: Parameters = NOMINAL) -> Modes:
        tank = self._model.tank
        solved, image = tank.damage_grid.canonical(damage) if len(self.images) > 1 else (damage, 0)
        refined = self.solved(solved, parameters)
        if refined is None:
            return self._direct.modes(damage, parameters)
        shapes = refined.shapes[:, self.images[image]]
        return tank_modes(tank, refined.squares, shapes, refined.harmonics, self._max_hertz)

    @cached_property
    def _direct(self) -> Simulator:
        from vibscan.dynamics.direct import Direct

        return Direct(self._model, self._max_hertz)

    def _build_basis(self, count: int) -> tuple[Basis, np.ndarray]:
        cyclic = self.cyclic
        if np.sort(cyclic.squares[cyclic.harmonic_of], axis=None)[: count + 1][-1] > cyclic.reach:
            cyclic = Cyclic(self._model, self._max_hertz)
        basis = Basis(cyclic, count, np.unique(self._weights, axis=0))
        return basis, basis.at(self._angles, self._weights)

    def _solve(self, damage: Damage, parameters: Parameters) -> Refined | None:
        loss_factor = self._model.tank.material.loss_factor
        for size in SIZES:
            basis, points = self._basis(size(self._in_band))
            with suppress(OutOfReachError):
                patch = self._patch(damage)
                resolved = max(loss_factor, self._roughness * patch.softening)
                return refine(basis, patch, points, parameters, self._top, resolved)
        return None


def _sensor_images(model: TankModel, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The angles and weights of the places to which the grid's symmetries take the sensors.

    Also which of them each is: [map, sensor].
    """
    sectors = model.tank.damage_grid.sectors
    turns, own = np.arange(sectors)[:, None] / sectors, model.point_angles / (2 * np.pi)
    height = np.unique(model.point_weights, axis=0, return_inverse=True)[1]
    for images in (np.vstack([turns + own, turns - own]), own[None]):
        keys = images.round(12) % 1 + 2 * height
        _, first, index = np.unique(keys.round(10), return_index=True, return_inverse=True)
        if len(first) <= most:
            break
    weights = model.point_weights[first % len(own)]
    return 2 * np.pi * images.ravel()[first], weights, index.reshape(images.shape)
