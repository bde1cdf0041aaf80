"""A frame's modes and responses from its whole model, by the tank's Lanczos and direct paths."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from vibscan.dynamics.coupled import Coupled
from vibscan.dynamics.direct import sweep
from vibscan.dynamics.lanczos import lanczos
from vibscan.dynamics.simulator import Simulator, Solver
from vibscan.structures.frame import Frame
from vibscan.structures.frame_model import FrameModel, build_frame
from vibscan.values.damage import INTACT, NOMINAL, Damage, Parameters
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf
from vibscan.values.modes import Modes

MARGIN = 1.5  # of the mesh's top over a band's: a response feels the modes just above it


@dataclass(frozen=True)
class FrameSimulator(Simulator):
    frame: Frame
    max_hertz: float
    solver: Solver = "reanalysis"

    def modes(self, damage: Damage = INTACT, parameters: Parameters = NOMINAL) -> Modes:
        model, factors = self._state(damage, parameters)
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
        if self.solver != "direct":
            return super().frf(hertz, damage, parameters)
        loads = model.sensors.T.toarray()
        system = _dry(model.stiffness(factors * (1 + 1j * model.loss_factors)), model.mass)
        motions = sweep(system, loads / parameters.density, 0.0, hertz)
        return Frf(hertz, np.array([(x.T @ loads).ravel() for x in motions]), self.frame.channels)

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
    model = converged_model(frame, factors, count)
    squares, vectors = solve(model, factors, count=count)
    elastic = slice(model.slides, None)
    return np.sqrt(squares[elastic]) / (2 * np.pi), (model.sensors @ vectors[:, elastic]).T


def converged_model(frame: Frame, factors: np.ndarray, count: int) -> FrameModel:
    """A mesh that is fine enough for `count` modes. A coarser one's frequencies bound theirs."""
    model = build_frame(frame)
    while True:
        squares = solve(model, factors, count=count)[0]
        top = np.sqrt(squares[-1]) / (2 * np.pi)
        finer = build_frame(frame, top / np.sqrt(factors))
        if len(squares) == count + model.slides or finer.mass.shape <= model.mass.shape:
            return finer
        model = finer


def solve(
    model: FrameModel, factors: np.ndarray, *, count: int = 0, hertz: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """ω² and vectors[unknown, mode] of unit modal mass, any rigid-body mode first.

    They are the lowest `count` elastic modes, if there are so many; or else those up to `hertz`
    and the sensors' residual vectors.
    """
    stiffness, shift = shifted_stiffness(model, factors)
    loads = model.sensors.T.toarray()[:, : 0 if count else None]
    top, wanted = np.hypot(hertz, np.sqrt(shift) / (2 * np.pi)), count + model.slides
    squares, vectors = lanczos(_dry(stiffness, model.mass), loads, top, max(wanted, 1))
    if count:  # A motion without mass is no mode.
        kept = np.flatnonzero(squares[:wanted] < 1e12 * squares[0])
        squares, vectors = squares[kept], vectors[:, kept]
    squares -= shift
    squares[: model.slides] = 0
    return squares, vectors


def shifted_stiffness(model: FrameModel, factors: np.ndarray) -> tuple[sparse.csr_array, float]:
    """K + σM, and the σ that makes it regular; that is 0 unless the frame slides."""
    stiffness = model.stiffness(factors)
    shift = model.slides * float(stiffness.diagonal().min() / model.mass.trace())
    return stiffness + shift * model.mass, shift


def _dry(stiffness: sparse.csr_array, mass: sparse.csr_array) -> Coupled:
    none = sparse.csr_array((0, 0))
    coupling = sparse.csr_array((0, mass.shape[0]))
    return Coupled(stiffness, mass, coupling=coupling, laplacian=none, compliance=none)
