"""The finite element model of a tank's wall.

A meridian is one vertical line of nodes. Each node has six dofs in its own axes: radial,
tangential and axial translation, then the rotations about them. The wall's dofs are the free
dofs of meridian 0, then those of meridian 1, and so on.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from vibscan.fem import shell
from vibscan.fem.assembly import HELD, assemble
from vibscan.fem.quadrilateral import sample
from vibscan.structures.meshing import node_heights
from vibscan.structures.rings import ring_elements
from vibscan.structures.tank import Mesh, Tank
from vibscan.values.damage import Damage

GRAVITY = 9.80665
_HELD_AT_TOP = {"free": 0, "pinned": 3, "clamped": 6}


@dataclass(frozen=True, eq=False)
class Wall:
    """Rows of equal elements, from the base up. Element arrays are [row, 24] or [row, 24, 24]."""

    tank: Tank
    around: int
    rings: np.ndarray  # [ring], height in m
    level: np.ndarray  # [row], counted from 1
    thickness: np.ndarray  # [row], intact
    meridian: np.ndarray  # [ring, 6], the number of each dof in its meridian, or HELD
    linear: np.ndarray  # elastic stiffness, times thickness
    cubic: np.ndarray  # elastic stiffness, times thickness cubed
    prestress: np.ndarray
    areas: np.ndarray
    ring_stiffness: np.ndarray
    ring_mass: np.ndarray

    @property
    def directions(self) -> np.ndarray:
        """Which of a node's six each dof of a meridian is."""
        return np.nonzero(self.meridian != HELD)[1]

    @property
    def meridian_size(self) -> int:
        return int(self.meridian.max()) + 1

    @property
    def size(self) -> int:
        return self.around * self.meridian_size

    def dofs(self, columns: np.ndarray | int, rows: np.ndarray) -> np.ndarray:
        """The dofs [..., 24] of elements; column k lies between meridians k and k + 1."""
        meridians = (np.asarray(columns)[..., None] + [0, 1, 1, 0]) % self.around
        local = self.meridian[rows[..., None] + [0, 0, 1, 1]]
        dofs = np.where(local == HELD, HELD, local + self.meridian_size * meridians[..., None])
        return dofs.reshape(*dofs.shape[:-2], 24)

    def elements(self, loss: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """Each row's elastic stiffness and mass, after this loss of thickness."""
        thickness = (1 - loss) * self.thickness[:, None, None]
        weights = self.tank.material.density * thickness[:, 0] * self.areas + self.ring_mass
        stiffness = thickness * self.linear + thickness**3 * self.cubic + self.ring_stiffness
        return stiffness, weights[:, :, None] * np.eye(24)

    def strip(self, matrices: np.ndarray) -> sparse.csr_array:
        """One column of elements, on the dofs of its two meridians."""
        rows = np.arange(len(self.level))
        return assemble(matrices, self.dofs(0, rows), 2 * self.meridian_size)

    def whole(self, matrices: np.ndarray) -> sparse.csr_array:
        """Every column of elements."""
        columns, rows = np.ogrid[: self.around, : len(self.level)]
        return assemble(matrices, self.dofs(columns, rows), self.size)

    def change(self, damage: Damage) -> tuple[sparse.csr_array, np.ndarray]:
        """ΔK, and the diagonal of ΔM, on the wall's dofs."""
        grid = self.tank.damage_grid
        width = self.around // grid.sectors
        intact_stiffness, intact_mass = self.elements()
        stiffness_change, mass_change = sparse.csr_array((self.size,) * 2), np.zeros(self.size)
        for group, loss in damage.losses:
            level, sector = grid.patch(group)
            if not (1 <= level <= grid.levels and 0 < 1 - loss < np.inf):
                raise ValueError(f"{damage} lies outside the grid, or leaves no wall")
            rows = np.flatnonzero(self.level == level)
            dofs = self.dofs((sector - 1) * width + np.arange(width)[:, None], rows)
            stiffness, mass = self.elements(loss)
            stiffness_change += assemble((stiffness - intact_stiffness)[rows], dofs, self.size)
            lost = np.broadcast_to((mass - intact_mass)[rows].sum(axis=-1), dofs.shape)
            np.add.at(mass_change, dofs[dofs != HELD], lost[dofs != HELD])
        return stiffness_change, mass_change

    def radial(self, weights: np.ndarray) -> np.ndarray:
        """Spread `weights[..., ring]` on the radial dofs of a meridian: [..., dof]."""
        spread = np.zeros((*weights.shape[:-1], self.meridian_size))
        spread[..., self.directions == 0] = weights[..., self.meridian[:, 0] != HELD]
        return spread


def build_wall(tank: Tank, mesh: Mesh, fill: float) -> Wall:
    """Only the wall's prestress knows the fill."""
    rings = node_heights(tank, mesh.along)
    middles, (edges, thicknesses) = (rings[:-1] + rings[1:]) / 2, tank.steps

    angles = 2 * np.pi / mesh.around * np.array([0, 1, 1, 0])
    outward = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(4)])
    up = np.tile([0.0, 0, 1], (4, 1))
    heights = np.column_stack([rings[:-1], rings[:-1], rings[1:], rings[1:]])
    corners = tank.radius * outward + heights[..., None] * up
    node_axes = np.stack([outward, np.cross(up, outward), up], axis=1)
    facets = shell.facets(corners, node_axes)
    ring_stiffness, ring_mass = ring_elements(tank, rings, corners[0], node_axes)
    depth = np.maximum(fill * tank.height - heights @ sample(facets.corners).shapes.T, 0)
    pressure = tank.prestress * tank.liquid.density * GRAVITY * depth

    free = np.ones((len(rings), 6), dtype=bool)
    free[0] = False
    free[-1, : _HELD_AT_TOP[tank.top]] = False
    material = tank.material
    linear, cubic = shell.stiffness_terms(facets, material.young, material.poisson, tank.shell)
    return Wall(
        tank=tank,
        around=mesh.around,
        rings=rings,
        level=(middles / tank.height * tank.damage_grid.levels).astype(int) + 1,
        thickness=thicknesses[np.searchsorted(edges[1:-1], middles)],
        meridian=np.where(free, free.cumsum().reshape(free.shape) - 1, HELD),
        linear=linear,
        cubic=cubic,
        prestress=shell.pressure_stiffness(facets, pressure, tank.radius),
        areas=shell.lumped_areas(facets),
        ring_stiffness=ring_stiffness,
        ring_mass=ring_mass,
    )
