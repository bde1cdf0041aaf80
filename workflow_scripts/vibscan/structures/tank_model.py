"""A tank at one fill, meshed."""

from dataclasses import dataclass

import numpy as np

from vibscan.structures.liquid import LiquidModel, build_liquid
from vibscan.structures.meshing import mesh_of
from vibscan.structures.surface import Surface, build_surface
from vibscan.structures.tank import Tank
from vibscan.structures.wall import Wall, build_wall
from vibscan.structures.waves import waves
from vibscan.values.errors import InputError


@dataclass(frozen=True, eq=False)
class TankModel:
    """The wall, the liquid, and the sensors and force points between the nodes.

    A sensor reads, and a force acts on, a trigonometric interpolation around the wall and a
    cubic one along it. Linear interpolation would lose 2 % of a mode between two nodes.
    """

    tank: Tank
    wall: Wall
    liquid: LiquidModel | None
    surface: Surface | None
    point_angles: np.ndarray  # [point], radians
    point_weights: np.ndarray  # [point, dof of a meridian]

    @property
    def sloshing(self) -> np.ndarray:
        """How many of each harmonic's lowest modes are the surface's."""
        return self.surface.counts if self.surface else np.zeros(self.wall.around // 2 + 1, int)

    def point_loads(self) -> np.ndarray:
        """A unit force at each point: [dof of the wall, point]."""
        around = self.wall.around
        meridians = 2 * np.pi * np.arange(around) / around
        weights = waves(around, meridians)[0] @ waves(around, self.point_angles)[0].T
        return (weights[:, None] * self.point_weights.T).reshape(self.wall.size, -1)


def build_model(tank: Tank, fill: float) -> TankModel:
    """Mesh a tank whose liquid stands at this fraction of the wall's height."""
    if not 0 <= fill <= 1:
        raise InputError(f"fill: must be a fraction of the wall's height from 0 to 1 (got {fill})")
    mesh = mesh_of(tank)
    wall = build_wall(tank, mesh, fill)
    points = tank.points.values()
    along = np.array([_cubic(wall.rings, point.height * tank.height) for point in points])
    angles = np.radians([point.angle for point in points])
    liquid, surface = build_liquid(wall, mesh, fill), build_surface(wall, fill)
    return TankModel(tank, wall, liquid, surface, angles, wall.radial(along))


def _cubic(rings: np.ndarray, height: float) -> np.ndarray:
    """Lagrange's weights on the four nearest rings, of those that lie well apart."""
    # Across a short row, as beside a course's edge, the weights would turn a force into a couple.
    usual = np.median(np.diff(rings))
    apart = np.flatnonzero(np.diff(rings, append=np.inf) > 0.4 * usual)
    first = max(min(int(np.searchsorted(rings[apart], height)) - 2, len(apart) - 4), 0)
    nearest, weights = apart[first : first + 4], np.zeros(len(rings))
    offsets = (rings[nearest] - height) / usual
    weights[nearest] = np.linalg.inv(np.vander(offsets, increasing=True))[0]
    return weights
