"""The search of many states at once, to propose a few."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from vibscan.diagnosis.hypotheses import FINEST, Hypothesis, Problem, States
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.prediction import UNIT, built_modes, loss_factors, modes_of, resonances
from vibscan.diagnosis.prior import Parts, Prior
from vibscan.values.damage import Damage

ROUND = 0.003  # of log f²: flaws that move the modes less leave a wall's twins alike


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The modes of many states under one set of corrections. Twins share their frequencies."""

    parts: Parts
    damages: list[Damage]
    squares: list[np.ndarray]  # for each class, [mode]
    shapes: list[np.ndarray]  # for each class, [mode, twin, point]


def tabulated(
    library: Library, prior: Prior, nuisances: np.ndarray, levels: Container[int] | None = None
) -> Catalogue:
    """Every state of the library's tables, or those of some levels."""
    catalogue, intact = Catalogue(prior.parts(nuisances), [], [], []), library.intact
    classes = [
        (state, maps, damages)
        for state, maps, damages in library.classes
        if not levels or library.grid.patch(damages[0].groups[0])[0] in levels
    ]
    flaws = np.linalg.norm(catalogue.parts.flaws * prior.layout.flaw_sizes)
    if intact.masses.any() or flaws > ROUND * np.sqrt(len(intact.squares)):
        return listed(library.state, prior, nuisances, (x for *_, each in classes for x in each))
    for state, maps, damages in classes:
        modal = modes_of(state, catalogue.parts, intact.masses)
        catalogue.damages.extend(damages)
        catalogue.squares.append(modal.squares)
        catalogue.shapes.append(modal.shapes[:, library.images[maps]])
    return catalogue


def listed(
    states: States, prior: Prior, nuisances: np.ndarray, damages: Iterable[Damage]
) -> Catalogue:
    catalogue = Catalogue(parts := prior.parts(nuisances), list(damages), [], [])
    flaws = np.tensordot(parts.flaws, prior.layout.flaws, 1)
    flawless = replace(prior.layout, flaws=prior.layout.flaws[:0])
    for guess in (Hypothesis.of(damage, np.zeros(0)) for damage in catalogue.damages):
        state = states(guess.groups, guess.losses)[0] + flaws
        modal = built_modes(state.astype(np.float32), flawless, parts)
        catalogue.squares.append(modal.squares)
        catalogue.shapes.append(modal.shapes[:, None])
    return catalogue


def scan(
    problem: Problem,
    catalogue: Catalogue,
    around: Hypothesis,
    width: float,
    count: int,
    shifts: Sequence[float] = (0,),
    *,
    free_losses: bool = False,
) -> list[Hypothesis]:
    """The states that fit best, once the nuisances near `around` have explained what they can.

    Each is tried with all its log f² moved by each of the `shifts`. With `free_losses`, the
    states share a patch with `around`, whose loss may then change too.
    """
    record, view = problem.record, problem.record.view(width)
    around = problem.widened(Hypothesis.of(around.damage, around.nuisances), max(width, 1))
    parts = problem.prior.parts(around.nuisances)
    prediction = problem.predict(around, width)
    functions, coefficients = prediction.slopes()
    coefficients = coefficients[:, :, 0 if free_losses else len(around.groups) :]
    slopes = np.tensordot(functions, coefficients, 1).reshape(-1, coefficients.shape[-1])
    precision = slopes.T @ slopes + prediction.variance * np.eye(slopes.shape[1])
    explained = linalg.solve_triangular(linalg.cholesky(precision), slopes.T, trans="T").astype(
        np.float32
    )

    # The view of one resonance changes smoothly with its frequency, so a table serves all.
    step = width / 4
    lowest = np.log(record.squares[0]) - 2
    grid = np.exp(np.arange(lowest, np.log(record.squares[-1]) + 1.5, step))
    poles = grid * (1 + 1j * np.maximum(loss_factors(grid, parts, record), step))
    table = view.of(resonances(poles, record))
    table = np.vstack([table.real, table.imag]).T.copy()
    data = np.vstack([view.data.real, view.data.imag]).astype(np.float32)
    grown = (parts.amplitudes - catalogue.parts.amplitudes).mean()
    to_points = record.forces * np.exp(parts.gains[record.ends] + grown)
    raised = (parts.squares - catalogue.parts.squares).mean()
    offsets = (raised + np.array(shifts)[:, None] - lowest) / step
    misfits = []
    for squares, shapes in zip(catalogue.squares, catalogue.shapes, strict=True):
        points = shapes @ to_points
        residues = UNIT * view.weights * points[..., record.inputs] * points[..., record.outputs]
        rows = np.rint(np.log(squares) / step + offsets).astype(int).clip(0, len(grid) - 1)
        residuals = data - table[rows].mT[:, None] @ residues.astype(np.float32).swapaxes(0, 1)
        residuals = residuals.reshape(*residuals.shape[:2], -1)
        misfits.append(
            np.square(residuals).sum(axis=-1) - np.square(residuals @ explained.T).sum(axis=-1)
        )
    misfit = np.hstack(misfits)

    uniform = problem.uniform_shift()[: len(around.nuisances)]
    best: dict[tuple[int, ...], Hypothesis] = {}
    for index in np.argsort(misfit.min(axis=0), kind="stable"):
        damage, shift = catalogue.damages[index], shifts[int(misfit[:, index].argmin())]
        best.setdefault(damage.groups, Hypothesis.of(damage, around.nuisances + shift * uniform))
        if len(best) == count:
            break
    return list(best.values())


def faint_losses(problem: Problem, intact: Hypothesis, patches: int) -> tuple[np.ndarray, ...]:
    """Each patch's loss, were it the only one and small, and its standard error.

    A loss counts by the part of its effect that no nuisance of the intact fit could mimic.
    """
    state = problem.states((), np.zeros(0))[0]
    slopes = np.concatenate([problem.states((group,), np.zeros(1))[1] for group in range(patches)])
    prediction = replace(problem, states=lambda *_: (state, slopes)).predict(intact, FINEST)
    gram, pull = (each / prediction.variance for each in prediction.normal_equations())
    nuisances = np.append(intact.nuisances, intact.own)
    coupling = gram[patches:, :patches]
    mimic = np.linalg.solve(gram[patches:, patches:] + np.eye(len(nuisances)), coupling)
    information = np.maximum(gram.diagonal()[:patches] - (coupling * mimic).sum(axis=0), 1e-6)
    return (pull[:patches] - (pull[patches:] - nuisances) @ mimic) / information, information**-0.5
