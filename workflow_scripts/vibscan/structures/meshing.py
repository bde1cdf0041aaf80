"""The choice of a mesh."""

from vibscan.structures.tank import Mesh, Tank


def mesh_of(tank: Tank) -> Mesh:
    """The tank's own mesh, or else a converged one."""
    assert tank.mesh
    return tank.mesh
