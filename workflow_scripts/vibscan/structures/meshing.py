"""The choice of a mesh."""

from math import ceil, sqrt

import numpy as np

from vibscan.structures.tank import Mesh, Tank

# k·H of the first axial half-wave: a clamped beam's, less for a held top, where shear softens it.
_AXIAL_WAVE = {"free": 1.875, "pinned": 3.6, "clamped": 3.6}
SLIVER = 0.02  # of a row: edges that lie closer are one


def mesh_of(tank: Tank) -> Mesh:
    """The tank's own mesh, or else one converged up to 2.5 times the first frequency.

    It is the same at every fill. The factors are fitted to doubled meshes of random tanks.
    """
    if tank.mesh:
        return tank.mesh
    grid = tank.damage_grid
    edges, thicknesses = tank.steps
    thickness = float(np.diff(edges) @ thicknesses / tank.height)
    slenderness = tank.radius / thickness
    # Rings hold the wall as pinned edges do, until they lie so close that it moves with them.
    bay = max(*np.diff(sorted([0, 1, *(ring.height for ring in tank.rings)])), 0.3)
    axial_wave = _AXIAL_WAVE["pinned" if tank.rings else tank.top] / bay
    # The harmonic of the first dry mode, where Donnell's stretching and bending energies are equal.
    lowest = sqrt(axial_wave * tank.radius / tank.height) * (3.3 * slenderness) ** 0.25
    # A heavy liquid draws higher harmonics into the band.
    added_mass = tank.liquid.density / tank.material.density * slenderness / lowest
    harmonic = max(lowest, 2) * (1 + added_mass) ** (1 / 8)
    around = 11.5 * harmonic
    # An edge's bending dies out within √(R·t), and holds less of a mode's energy on a taller wall.
    bending_lengths = tank.height / sqrt(tank.radius * thickness)
    along = max(24, 6.5 * sqrt(bending_lengths))
    if tank.shell == "mitc4":  # its linear rotations need more elements a wave
        around, along = max(around, 22 * max(lowest, 2)), max(along, 30)
    return Mesh(
        around=grid.sectors * max(ceil(around / grid.sectors), 2),
        along=grid.levels * max(ceil(along / grid.levels), 2),
        radial=min(max(7, ceil(harmonic / 2)), 100),
    )


def node_heights(tank: Tank, along: int) -> np.ndarray:
    """About `along` rows, with nodes on each stiffener and on each level's or course's edge."""
    levels = tank.damage_grid.levels
    # Rows that do not divide evenly go to the lowest levels, where the wall bends most sharply.
    counts = along // levels + (np.arange(levels) < along % levels)
    breaks = np.linspace(0, tank.height, levels + 1)
    for height in [*tank.steps[0][1:-1], *(ring.height * tank.height for ring in tank.rings)]:
        if np.abs(breaks - height).min() > SLIVER * tank.height / along:
            breaks = np.sort(np.append(breaks, height))
    shares = levels * np.diff(breaks) / tank.height
    level = (levels * (breaks[:-1] + breaks[1:]) / 2 / tank.height).astype(int)
    rows = np.maximum(np.round(shares * counts[level]).astype(int), 1)
    return np.append(0, np.cumsum(np.repeat(np.diff(breaks) / rows, rows)))
