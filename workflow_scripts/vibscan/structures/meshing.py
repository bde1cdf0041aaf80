"""The choice of a mesh."""

from math import ceil, sqrt

from vibscan.structures.tank import Mesh, Tank

# k·H of the first axial half-wave: a clamped beam's, less for a held top, where shear softens it.
_AXIAL_WAVE = {"free": 1.875, "pinned": 3.6, "clamped": 3.6}


def mesh_of(tank: Tank) -> Mesh:
    """The tank's own mesh, or else one converged up to 2.5 times the first frequency.

    It is the same at every fill. The factors are fitted to doubled meshes of random tanks.
    """
    if tank.mesh:
        return tank.mesh
    grid = tank.damage_grid
    slenderness = tank.radius / tank.thickness
    # The harmonic of the first dry mode, where Donnell's stretching and bending energies are equal.
    lowest = sqrt(_AXIAL_WAVE[tank.top] * tank.radius / tank.height) * (3.3 * slenderness) ** 0.25
    # A heavy liquid draws higher harmonics into the band.
    added_mass = tank.liquid.density / tank.material.density * slenderness / lowest
    harmonic = max(lowest, 2) * (1 + added_mass) ** (1 / 8)
    around = 11.5 * harmonic
    # An edge's bending dies out within √(R·t), and holds less of a mode's energy on a taller wall.
    bending_lengths = tank.height / sqrt(tank.radius * tank.thickness)
    along = max(24, 6.5 * sqrt(bending_lengths))
    if tank.shell == "mitc4":  # its linear rotations need more elements a wave
        around, along = max(around, 22 * max(lowest, 2)), max(along, 30)
    return Mesh(
        around=grid.sectors * max(ceil(around / grid.sectors), 2),
        along=grid.levels * max(ceil(along / grid.levels), 2),
        radial=min(max(7, ceil(harmonic / 2)), 100),
    )
