"""A frame's modes and responses from its whole model, by the tank's Lanczos and direct paths."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from tqdm import tqdm

from vibscan.dynamics.coupled import Coupled
from vibscan.dynamics.direct import sweep
from vibscan.dynamics.lanczos import RANDOM_STARTS, lanczos
from vibscan.dynamics.ritz import ritz
from vibscan.dynamics.simulator import Simulator, Solver, response
from vibscan.structures.frame import Frame
from vibscan.structures.frame_model import FrameModel, build_frame, symmetric_lu
from vibscan.values.damage import INTACT, NOMINAL, Damage, Parameters
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf
from vibscan.values.modes import Modes

MARGIN = 1.5  # of the mesh's top over a band's: a response feels the modes just above it
# The modes in a band beyond which a sweep is quicker than finding them: for few lines, and many.
CROWDED = 200, 600
WIDE = 300  # times the first frequency; above it, round-off may spoil a modal sum
MASSLESS = 1e12  # times the lowest ω²; a motion beyond it has no mass but for round-off
MODES_A_START = 16  # For many modes, wider blocks of Lanczos vectors are quicker.
GROWTH = 4  # the most by which one refinement raises the mesh's top
REPEATED = 1e-6  # the relative gap in ω² under which two modes count as one repeated


@dataclass(frozen=True)
class FrameSimulator(Simulator):
    frame: Frame
    max_hertz: float
    solver: Solver = "reanalysis"

    def modes(self, damage: Damage = INTACT, parameters: Parameters = NOMINAL) -> Modes:
        return self._modes(*self._state(damage, parameters), parameters)

    def _modes(self, model: FrameModel, factors: np.ndarray, parameters: Parameters) -> Modes:
        squares, vectors = solve(model, factors, hertz=self.max_hertz)
        energies = factors[model.owners, None] * np.square(model.root @ vectors)
        shapes = (model.sensors @ vectors).T / np.sqrt(parameters.density)
        names = tuple(self.frame.sensors)
        return Modes(
            hertz=np.sqrt(squares) / (2 * np.pi),
            damping_ratio=model.loss_factors[model.owners]
            @ energies
            / np.maximum(2 * squares, 1e-9),
            shapes=shapes,
            participation=shapes,
            sensors=names,
            references=names,
            max_hertz=self.max_hertz,
        )

    def frf(
        self, hertz: np.ndarray, damage: Damage = INTACT, parameters: Parameters = NOMINAL
    ) -> Frf:
        model, factors = self._state(damage, parameters)
        if model.slides and not hertz.all():
            raise InputError("hertz: a frame on rails has no static response; start above 0 Hz")
        if (
            self.solver != "direct"
            and not np.ptp(model.loss_factors)  # Unequal ones couple the modes.
            and _modes_below(model, factors, self.max_hertz) <= np.clip(len(hertz), *CROWDED)
        ):
            modes = self._modes(model, factors, parameters)
            if self.max_hertz < WIDE * modes.hertz[model.slides :].min(initial=np.inf):
                return response(modes, hertz)
        loads = model.sensors.T.toarray()
        system = _dry(model.stiffness(factors * (1 + 1j * model.loss_factors)), model.mass)
        motions = sweep(system, loads / parameters.density, 0.0, hertz)
        shown = tqdm(motions, "Direct sweep", len(hertz), False, unit="line", delay=2, disable=None)
        values = np.array([(model.sensors @ motion).T.ravel() for motion in shown])
        return Frf(hertz, values, self.frame.channels)

    def _state(self, damage: Damage, parameters: Parameters) -> tuple[FrameModel, np.ndarray]:
        factors = remaining(self.frame, damage) * parameters.young / parameters.density
        return build_frame(self.frame, MARGIN * self.max_hertz / np.sqrt(factors)), factors


def remaining(frame: Frame, damage: Damage) -> np.ndarray:
    """The share of its stiffness that each group keeps."""
    factors = np.ones(len(frame.groups))
    factors[list(damage.groups)] -= [loss for _, loss in damage.losses]
    return factors


def lowest_modes(frame: Frame, factors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Hz and shapes[mode, sensor] of up to `count` modes, with each group's stiffness scaled."""
    model, solution = _refine(frame, factors, count)
    squares, vectors = solution or solve(model, factors, count=count)
    elastic = slice(model.slides, None)
    return np.sqrt(squares[elastic]) / (2 * np.pi), (model.sensors @ vectors[:, elastic]).T


def converged_model(frame: Frame, factors: np.ndarray, count: int) -> FrameModel:
    """A mesh that is fine enough for `count` modes."""
    return _refine(frame, factors, count)[0]


def _refine(
    frame: Frame, factors: np.ndarray, count: int
) -> tuple[FrameModel, tuple[np.ndarray, np.ndarray] | None]:
    """The converged mesh, and its solution if that is at hand.

    A coarser mesh's frequencies bound the true ones, but its highest may be far too high.
    """
    model, top = build_frame(frame), 0.0
    while True:
        solution = solve(model, factors, count=count)
        hertz = np.sqrt(solution[0][model.slides :]) / (2 * np.pi)
        if not len(hertz):
            raise InputError("masses: the frame moves only as a whole; give another node mass")
        bound = hertz[-1] if len(hertz) == count else hertz[0] * np.sqrt(MASSLESS)
        top, finer = max(top, hertz[(len(hertz) - 1) // 2]), model
        while finer.mass.shape <= model.mass.shape:
            top = min(bound, GROWTH * top)
            finer = build_frame(frame, top / np.sqrt(factors))
            if top == bound:
                return (finer, None) if finer.mass.shape > model.mass.shape else (model, solution)
        model = finer


def solve(
    model: FrameModel, factors: np.ndarray, *, count: int = 0, hertz: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """ω² and vectors[unknown, mode] of unit modal mass, any rigid-body mode first.

    They are the lowest `count` elastic modes, if there are so many; or else those up to `hertz`
    and the sensors' residual vectors.
    """
    stiffness, shift = shifted_stiffness(model, factors)
    if count:
        vectors = _lowest(_dry(stiffness, model.mass), count + model.slides)
        # Energies summed from strains escape the round-off that K has beside a rigid link.
        strains = np.sqrt(factors)[model.owners, None] * (model.root @ vectors)
        inertia = vectors.T @ (model.mass @ vectors)
        squares, turn = ritz(strains.T @ strains + shift * inertia, inertia)
        kept = np.flatnonzero(squares[: count + model.slides] < MASSLESS * squares[0])
        squares, vectors = squares[kept], vectors @ turn[:, kept]
    else:
        # Lanczos cannot go on from a sensor's deflection that moves no mass at all.
        system = _dry(stiffness, model.mass + sparse.diags_array(1e-30 * stiffness.diagonal()))
        top = np.hypot(hertz, np.sqrt(shift) / (2 * np.pi))
        squares, vectors = lanczos(system, model.sensors.T.toarray(), top)
    squares -= shift
    squares[: model.slides] = 0
    return squares, vectors


def _lowest(system: Coupled, count: int) -> np.ndarray:
    """Vectors that span the lowest modes.

    Lanczos finds a frequency only as often as it has starts, and equal members repeat theirs.
    """
    random, starts = np.random.default_rng(1), max(RANDOM_STARTS, count // MODES_A_START)
    while True:
        pushes = random.standard_normal((system.mass.shape[0], starts - RANDOM_STARTS))
        squares, vectors = lanczos(system, system.mass @ pushes, 0.0, count)
        squares = squares[:count][squares[:count] < MASSLESS * squares[0]]
        ends = np.searchsorted(squares, squares * (1 + REPEATED))
        if not ((ends - np.arange(len(ends)) >= starts) & (ends < count)).any():
            return vectors[:, : count + starts]
        starts *= 2


def _modes_below(model: FrameModel, factors: np.ndarray, hertz: float) -> int:
    """By Sylvester's law of inertia."""
    dynamic = model.stiffness(factors) - (2 * np.pi * hertz) ** 2 * model.mass
    return int((symmetric_lu(dynamic).U.diagonal() < 0).sum())


def shifted_stiffness(model: FrameModel, factors: np.ndarray) -> tuple[sparse.csr_array, float]:
    """K + σM, and the σ that makes it regular; that is 0 unless the frame slides."""
    stiffness = model.stiffness(factors)
    shift = model.slides * float(stiffness.diagonal().min() / model.mass.trace())
    return stiffness + shift * model.mass, shift


def _dry(stiffness: sparse.csr_array, mass: sparse.csr_array) -> Coupled:
    none = sparse.csr_array((0, 0))
    coupling = sparse.csr_array((0, mass.shape[0]))
    return Coupled(stiffness, mass, coupling=coupling, laplacian=none, compliance=none)
