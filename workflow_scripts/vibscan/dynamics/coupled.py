"""The whole tank's sparse matrices: the terms of the tank paper's Equation 8."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from vibscan.structures.tank_model import TankModel
from vibscan.values.damage import Damage, Parameters


@dataclass(frozen=True, eq=False)
class Coupled:
    """(K − ω²M)·u − Bᵀ·p = f and (H − ω²G)·p = ω²·B·u. H and G are divided by the density."""

    stiffness: sparse.csr_array  # K
    mass: sparse.csr_array  # M
    laplacian: sparse.csr_array  # H
    compliance: sparse.csr_array  # G
    coupling: sparse.csr_array  # B


def couple(model: TankModel, damage: Damage, parameters: Parameters) -> Coupled:
    """Assemble one state. In an empty tank, p has no entries."""
    wall = model.wall
    elastic, mass = (wall.whole(part) for part in wall.elements())
    stiffness_change, mass_change = wall.change(damage)
    prestress = parameters.liquid_density * wall.whole(wall.prestress)
    if model.liquid:
        laplacian, compliance, coupling = model.liquid.matrices()
    else:
        coupling = sparse.csr_array(np.zeros((0, wall.size)))
        laplacian = compliance = coupling @ coupling.T
    density = parameters.liquid_density * model.tank.liquid.density
    return Coupled(
        stiffness=parameters.young * (elastic + stiffness_change) + prestress,
        mass=sparse.diags_array(parameters.density * (mass.diagonal() + mass_change), format="csr"),
        laplacian=laplacian / density,
        compliance=compliance / (parameters.young * model.tank.liquid.density),
        coupling=coupling,
    )
