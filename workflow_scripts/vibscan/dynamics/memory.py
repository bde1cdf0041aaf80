"""What a mesh costs in memory, known before anything is built."""

import math

import psutil

from vibscan.dynamics.simulator import Solver
from vibscan.structures.meshing import mesh_of
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError


def peak_bytes(tank: Tank, solver: Solver) -> float:
    """An estimate for a full tank, from the sizes of the largest arrays."""
    mesh = mesh_of(tank)
    nodes = mesh.around * mesh.along
    if solver == "direct":
        # Nested dissection of a thick surface fills in as n·log n times the square of its dofs.
        return 12_000 * nodes + 65 * (6 + mesh.radial) ** 2 * nodes * math.log2(nodes)
    return 8 * (2500 * nodes + 25 * nodes * mesh.along + 2500 * mesh.along**2 + 6 * mesh.around**2)


def require_memory(tank: Tank, solver: Solver) -> None:
    """Raise an InputError if the tank's mesh cannot fit in this machine."""
    needed, present = peak_bytes(tank, solver), psutil.virtual_memory().total
    if needed > present:
        mesh = mesh_of(tank)
        raise InputError(
            f"mesh: {mesh.around} × {mesh.along} × {mesh.radial} elements need about "
            f"{needed / 1e9:.0f} GB with the {solver} solver, and this machine has "
            f"{present / 1e9:.0f} GB; use fewer elements"
        )
