"""The acoustic finite element model of the liquid: H, G and B of the tank paper's Equation 8.

Pressure is trilinear in radius, angle and height, so each matrix is a Kronecker product of three
small ones. The angle is integrated at the nodes, as the wall's mass is. The liquid has its own
layers in height, joined to the wall's by exact integrals, so any fill is met without slivers.
The bottom is rigid, and the pressure on the free surface is zero: `surface` adds its weight.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from vibscan.fem.line import integrate
from vibscan.structures.tank import Mesh
from vibscan.structures.wall import Wall

# A wall mode's pressure dies out within R/n of the wall, so the layers thin toward it: the one
# on the axis is this many times as thick as the one on the wall (1.7 a layer, for seven layers).
GRADING = 1.7**6
# A film thinner than this share of the wall weighs nothing, and would only spoil the conditioning.
DRY = 1e-6


@dataclass(frozen=True, eq=False)
class LiquidModel:
    """The factors of the matrices. Radial ones are [node, node], from the axis to the wall."""

    around: int
    sound_speed: float
    radial_mass: np.ndarray
    radial_stiffness: np.ndarray
    hoop: np.ndarray  # ∫ N N / r dr
    axial_mass: np.ndarray
    axial_stiffness: np.ndarray
    wetted: np.ndarray  # [layer, dof of a meridian], in m²

    def matrices(self) -> tuple[sparse.csr_array, sparse.csr_array, sparse.csr_array]:
        """H, G and B of the whole liquid. Its nodes on the axis are shared by all meridians."""
        step = 2 * np.pi / self.around
        each = sparse.eye_array(self.around)
        difference = each - sparse.eye_array(self.around).tocsr()[np.arange(-1, self.around - 1)]
        area = sparse.kron(step * each, self.radial_mass)
        in_plane = sparse.kron(step * each, self.radial_stiffness)
        in_plane += sparse.kron(difference.T @ difference / step, self.hoop)
        nodes = np.arange(area.shape[0]).reshape(self.around, -1)
        nodes[:, 0] = 0
        merged = np.unique(nodes, return_inverse=True)[1].reshape(nodes.shape)
        identity = sparse.eye_array(merged.max() + 1, format="csr")
        spread = identity[merged.ravel()]
        area, in_plane = spread.T @ area @ spread, spread.T @ in_plane @ spread

        def extrude(plan: sparse.sparray, axial: np.ndarray) -> sparse.csr_array:
            return sparse.kron(plan, sparse.coo_array(axial), format="csr")

        return (
            extrude(in_plane, self.axial_mass) + extrude(area, self.axial_stiffness),
            extrude(area, self.axial_mass) / self.sound_speed**2,
            extrude(identity[merged[:, -1]].T, self.wetted),
        )

    def acoustic_modes(self, harmonics: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The modes of the liquid in a rigid tank, which diagonalise H and G.

        Returns μ = ω² and an amplitude a, both [harmonic, radial order, axial order], and a
        profile b[axial order, dof]. A harmonic's added mass is then ρ·Σ a²·b·bᵀ / (μ − ω²).
        """
        step = 2 * np.pi / self.around
        axial, profiles = linalg.eigh(self.axial_stiffness, self.axial_mass)
        radial = np.ones((len(harmonics), len(self.hoop)))
        at_wall = np.zeros_like(radial)
        for row, harmonic in enumerate(harmonics):
            first = int(harmonic > 0)  # a pressure that varies around is zero on the axis
            wave = (2 * np.sin(harmonic * step / 2) / step) ** 2
            stiffness = (self.radial_stiffness + wave * self.hoop)[first:, first:]
            values, shapes = linalg.eigh(stiffness, self.radial_mass[first:, first:])
            radial[row] = values[-1]
            radial[row, : len(values)], at_wall[row, : len(values)] = values, shapes[-1]
        squares = self.sound_speed**2 * (np.maximum(radial, 0)[:, :, None] + axial)
        amplitude = at_wall[:, :, None] * self.sound_speed / np.sqrt(step)
        return squares, np.broadcast_to(amplitude, squares.shape), profiles.T @ self.wetted


def build_liquid(wall: Wall, mesh: Mesh, fill: float) -> LiquidModel | None:
    """Mesh the liquid about as finely in height as the wall. An empty tank has none."""
    if fill < DRY:
        return None
    tank = wall.tank
    widths = np.geomspace(GRADING, 1, mesh.radial)
    radii = tank.radius * np.append(0, widths.cumsum()) / widths.sum()
    layers = max(int(np.ceil(fill * mesh.along - 1e-9)), 2)
    heights = np.linspace(0, fill * tank.height, layers + 1)
    arc = 2 * np.pi * tank.radius / mesh.around
    return LiquidModel(
        around=mesh.around,
        sound_speed=tank.liquid.sound_speed,
        radial_mass=integrate(radii, power=1),
        radial_stiffness=integrate(radii, power=1, slopes=True),
        hoop=integrate(radii, power=-1),
        axial_mass=integrate(heights)[:-1, :-1],
        axial_stiffness=integrate(heights, slopes=True)[:-1, :-1],
        wetted=wall.radial(arc * integrate(heights, wall.rings)[:-1]),
    )
