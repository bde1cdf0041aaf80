"""The modes of one damaged state, on a subspace that grows until the responses have converged.

A mode is the deflection under its own inertia. The part of that load which no vector of the
subspace has yet carried both bounds the mode's error and is the best load for one more vector.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from vibscan.dynamics.basis import Basis
from vibscan.dynamics.patch import OutOfReachError, Patch
from vibscan.dynamics.ritz import dominant, ritz
from vibscan.dynamics.subspace import Subspace
from vibscan.values.damage import Parameters

TOLERANCE = 0.01  # of the bound on a response's error
LEAST_LOSS_FACTOR = 0.002  # a sharper peak is resolved as well as one with this damping
# Multiples of the top line's ω².
START = 2.5  # the intact modes below it are the first loads
RESOLVED = 1.3  # modes below it must converge; the others only in their sum
WATCHED = 2.5  # modes below it might yet sink into the band
LEAST_START = 24
MAX_ROUNDS = 20


class Refined(NamedTuple):
    squares: np.ndarray  # [mode], ω²
    shapes: np.ndarray  # [mode, point]
    harmonics: np.ndarray  # [mode in the band]
    overlaps: np.ndarray  # [intact mode, mode], Φᵀ·M·x for the intact modes that start the rounds


def refine(
    basis: Basis,
    patch: Patch,
    points: np.ndarray,
    parameters: Parameters,
    top: float,
    loss_factor: float,
) -> Refined:
    """The modes at `points`, as `Basis.at` gives them, for lines up to ω² = `top`."""
    space, count = Subspace(basis, patch, parameters), points.shape[1]
    start = max((basis.squares < START * top).sum(), min(LEAST_START, len(basis.squares)))
    loads = np.zeros((len(basis.squares), start))
    loads[np.argsort(basis.squares)[:start], range(start)] = 1
    space.extend(np.hstack([points, loads]), np.arange(count + start) >= count)
    for _ in range(MAX_ROUNDS):
        squares, vectors = ritz(*space.pencil())
        shapes = vectors.T @ space.under(count)
        motion, inertia = _targets(squares, shapes, top, max(loss_factor, LEAST_LOSS_FACTOR))
        loads = space.inertia.on_basis @ (vectors @ inertia)
        if space.stiffening:
            loads -= space.stiffening.on_basis @ (vectors @ motion)
        carried = space.coordinates[:, count:]
        missing = loads - carried @ (carried.T @ loads)
        if np.square(missing).sum(axis=0).max() * patch.softening <= 1:
            break
        sizes, turn = linalg.eigh(missing.T @ missing)
        # Aiming well under the limit saves rounds, which cost more than vectors do.
        large = sizes * patch.softening > 0.1
        missing = missing @ (turn[:, large] / np.sqrt(sizes[large]))
        space.extend(missing - carried @ (carried.T @ missing), np.ones(large.sum(), bool))
    else:
        raise OutOfReachError
    # What lies beyond Ψ is less than what lies in its last octave of ω².
    beyond = np.square(loads[basis.squares > basis.cut_off / 2]).sum(axis=0)
    if beyond.max() * np.sqrt(patch.softening) > 1:
        raise OutOfReachError
    shares = np.square(loads[:, : np.searchsorted(squares, top)]) * basis.squares[:, None]
    low = basis.squares < START * top
    overlaps = np.sqrt(basis.squares[low, None]) * space.inertia.on_basis[low] @ vectors
    shapes /= np.sqrt(parameters.young)
    return Refined(squares, shapes, dominant(basis.harmonics, shares), overlaps.astype(np.float32))


def _targets(
    squares: np.ndarray, shapes: np.ndarray, top: float, loss_factor: float
) -> tuple[np.ndarray, np.ndarray]:
    """The motions that must converge, and their accelerations: two of [mode, motion].

    They are the lower modes, and each point's response at three lines in all the others. Each is
    scaled so that the error allowed in its strain energy is 1.
    """
    lower = squares[squares < WATCHED * top]
    # An error in ω² moves a response by its ratio to the distance from the pole.
    distance = np.hypot(np.maximum(1 - top / lower, 0), loss_factor)
    allowed = np.maximum(TOLERANCE * distance, (1 - RESOLVED * top / lower) / 2)
    modes = np.eye(len(squares), len(lower)) / np.sqrt(lower * allowed)

    # No antiresonance is deeper than about the loss factor times the static deflection.
    shapes = shapes / np.sqrt(TOLERANCE * loss_factor * (1 / squares) @ np.square(shapes))
    higher = squares[:, None] > RESOLVED * top
    motion, inertia = [modes], [modes * lower]
    for line in (0, top / 2, top):
        motion.append(shapes / np.where(higher, squares[:, None] - line, np.inf))
        inertia.append(np.where(higher, line * motion[-1], -shapes))
    return np.hstack(motion), np.hstack(inertia)
