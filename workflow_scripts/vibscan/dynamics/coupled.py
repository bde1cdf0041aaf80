"""The whole tank's sparse matrices: the terms of the tank paper's Equation 8."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from vibscan.structures.tank_model import TankModel
from vibscan.values.damage import Damage, Parameters


@dataclass(frozen=True, eq=False)
class Coupled:
    """(K − ω²M)·u − Bᵀ·p = f and (H − ω²G)·p = ω²·B·u. H and G are divided by the density.

    Gravity adds SᵀS to K, and to p an entry for each long wave of the surface.
    """

    stiffness: sparse.csr_array  # K
    mass: sparse.csr_array  # M
    laplacian: sparse.csr_array  # H
    compliance: sparse.csr_array  # G
    coupling: sparse.csr_array  # B
    springs: sparse.csr_array | None = None  # S, kept apart because SᵀS is dense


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
    system = Coupled(
        stiffness=parameters.young * (elastic + stiffness_change) + prestress,
        mass=sparse.diags_array(parameters.density * (mass.diagonal() + mass_change), format="csr"),
        laplacian=laplacian / density,
        compliance=compliance / (parameters.young * model.tank.liquid.density),
        coupling=coupling,
    )
    if not model.surface:
        return system
    long, squares, short = model.surface.matrices()
    heavier = np.sqrt(parameters.liquid_density)
    return replace(
        system,
        laplacian=sparse.block_diag([system.laplacian, sparse.diags_array(squares)], "csr"),
        compliance=sparse.block_diag([system.compliance, sparse.eye_array(len(squares))], "csr"),
        coupling=sparse.vstack([coupling, heavier * long], "csr"),
        springs=heavier * short,
    )
