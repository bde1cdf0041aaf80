"""The modes of the whole coupled system, by block Lanczos on its sparse factors.

In the unknowns (u, p) the problem is symmetric, with stiffness diag(K, G) and mass
diag(M, 0) + [B G]ᵀ·H⁻¹·[B G]. The recurrence starts from the sensors' static deflections, so the
vectors that have not converged are just the residual that a response needs. ARPACK offers
neither that nor a band's top in place of a count.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse

from vibscan.dynamics.coupled import Coupled
from vibscan.fem.sparse_solver import SymmetricSolver
from vibscan.values.errors import InputError

Operator = Callable[[np.ndarray], np.ndarray]
RANDOM_STARTS = 4  # find the modes that no sensor sees
REACH = 1.15  # times the band's top, up to which the modes must converge
TOLERANCE = 1e-5  # of a mode's residual; the error of its ω² is about the square of it
MAX_BYTES = 4e9
MAX_VECTORS = 4000


def lanczos(
    system: Coupled, loads: np.ndarray, max_hertz: float, least: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """ω², ascending, and shapes[dof of u and then of p, mode] of unit modal mass.

    The modes up to `max_hertz` are converged, and so are the lowest `least`.
    """
    size, wet = len(loads), system.coupling.shape[0]
    flex = _flexibility(system)
    liquid = SymmetricSolver(sparse.triu(system.laplacian, format="csr")) if wet else None
    stiffness = sparse.block_diag([system.stiffness, system.compliance], format="csr")

    def resist(block: np.ndarray) -> np.ndarray:
        """The stiffness times each column."""
        forces = stiffness @ block
        if system.springs is not None:
            forces[:size] += system.springs.T @ (system.springs @ block[:size])
        return forces

    def deflect(block: np.ndarray) -> np.ndarray:
        """The static deflection under each column's inertia."""
        pressure = system.coupling @ block[:size] + system.compliance @ block[size:]
        pressure = liquid.solve(pressure) if liquid else pressure
        forces = system.mass @ block[:size] + system.coupling.T @ pressure
        return np.vstack([flex(forces), pressure])

    random = np.random.default_rng(0).standard_normal((size + wet, RANDOM_STARTS))
    static = flex(loads) if loads.size else loads
    block = np.hstack([np.pad(static, ((0, wet), (0, 0))), deflect(random)])
    limit = min(MAX_VECTORS, int(MAX_BYTES / 8 / len(block)))
    vectors = np.empty((limit, len(block)))  # only the rows in use take memory
    projected = np.zeros((limit, limit))
    count = previous = 0
    while True:
        block, weights = _orthonormal(block, vectors[:count], resist)
        fresh = block.shape[1]
        if count + fresh > limit:
            raise InputError(
                f"hertz: this state has too many modes up to {max_hertz:g} Hz; "
                "lower the band's top, or use the direct solver"
            )
        projected[:count, previous:count] = weights[:count, : count - previous]
        if count:
            inverse, turn = linalg.eigh(projected[:count, :count], lower=False, driver="evd")
            wanted = inverse * (2 * np.pi * REACH * max_hertz) ** 2 > 1
            wanted[-least:] = True
            residuals = np.linalg.norm(weights[count:] @ turn[previous:, wanted], axis=0)
            if (residuals <= TOLERANCE * inverse[wanted]).all():
                squares = 1 / np.maximum(inverse[::-1], 1e-14 * inverse[-1])
                return squares, vectors[:count].T @ (turn[:, ::-1] * np.sqrt(squares))
        previous, count = count, count + fresh
        vectors[previous:count] = block.T
        block = deflect(block)


def _flexibility(system: Coupled) -> Operator:
    """The inverse of K + SᵀS, by Woodbury's identity."""
    bare = SymmetricSolver(sparse.triu(system.stiffness, format="csr")).solve
    if system.springs is None:
        return bare
    stretched = bare(system.springs.T.toarray())
    factor = linalg.cho_factor(np.eye(stretched.shape[1]) + system.springs @ stretched)
    return lambda loads: bare(loads) - stretched @ linalg.cho_solve(factor, stretched.T @ loads)


def _orthonormal(
    block: np.ndarray, vectors: np.ndarray, resist: Operator
) -> tuple[np.ndarray, np.ndarray]:
    """What the block adds to the rows of `vectors`, orthonormal in strain energy.

    Also the block's components along the old vectors and then along the new.
    """
    loads = resist(block)
    components = vectors @ loads
    rest = (block - vectors.T @ components) / np.sqrt((block * loads).sum(axis=0))
    for floor in (1e-14, 0.1):  # The second pass removes the round-off that the first magnified.
        energy, turn = linalg.eigh(rest.T @ resist(rest))
        rest = rest @ (turn[:, energy > floor] / np.sqrt(energy[energy > floor]))
        if floor < 0.1:
            rest -= vectors.T @ (vectors @ resist(rest))
    return rest, np.vstack([components, rest.T @ loads])
