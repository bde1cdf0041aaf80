"""The meshes on which a diagnosis solves a tank."""

import numpy as np

from vibscan.structures.meshing import mesh_of
from vibscan.structures.tank import Tank

MAX_PATCH_NODES = 130


def thinned(tank: Tank, share: float) -> Tank:
    """The tank with this share of its elements each way, the better shell and no sloshing modes."""
    mesh, grid = mesh_of(tank), tank.damage_grid
    around = grid.sectors * round(max(share * mesh.around, min(mesh.around, 64)) / grid.sectors)
    along = max(round(share * mesh.along), min(mesh.along, 16), grid.levels)
    coarser = dict(mesh, around=around, along=along)
    return tank.changed(mesh=coarser, shell="dkq", sloshing=tank.sloshing and "stiffness")


def affordable(tank: Tank) -> Tank:
    """The tank on a mesh whose patches are quick to solve."""
    mesh, grid = mesh_of(tank), tank.damage_grid
    nodes = (mesh.around / grid.sectors + 1) * (mesh.along / grid.levels + 1)
    return thinned(tank, float(np.clip(np.sqrt(MAX_PATCH_NODES / nodes), 0.5, 1)))
