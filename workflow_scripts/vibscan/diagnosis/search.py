"""From a record to the hypotheses that explain it best: scans propose, and fits decide."""

from collections.abc import Sequence
from itertools import compress, product

import numpy as np

from vibscan.diagnosis.hypotheses import FINEST, Hypothesis, Problem
from vibscan.diagnosis.library import PAIR_LOSSES, Library
from vibscan.diagnosis.record import LEAST_VARIANCE
from vibscan.diagnosis.scan import Catalogue, faint_losses, listed, scan, tabulated
from vibscan.values.damage import INTACT, Damage

# Widths of smoothing. A fit at one is a safe start at the next.
BROADEST, BROAD, MIDDLE, NARROW, FINE = 0.06, 0.03, 0.016, 0.008, 0.004
SETTLED = 0.01  # of the record's energy
QUIET = 1.2  # times the noise's misfit
ALIKE = 0.003  # of a response: what the tables' interpolation leaves between equals
LEAST_RATIO = 0.15  # of a patch's loss to the worst one's: less could be the model's error


def fit_material(problem: Problem, starts: Sequence[float] = (0,)) -> Hypothesis:
    """The intact model, roughly fitted from some uniform shifts of log f²."""
    guesses = [Hypothesis.of(INTACT, start * problem.uniform_shift()) for start in starts]
    rough = [problem.refine(each, BROADEST, 5) for each in guesses]
    return problem.winnow(rough, BROAD, 5, 1, 0)[0]


def search_uncalibrated(problem: Problem, library: Library, start: Hypothesis) -> list[Hypothesis]:
    """Scan, fit, and scan again under the corrections that the best fit found."""
    catalogue = tabulated(library, problem.prior, start.nuisances)
    guesses = scan(problem, catalogue, start, BROAD, 12, (-0.03, 0, 0.03, 0.06))
    guesses = problem.winnow(guesses, MIDDLE, 3, 4, 200)
    for _ in range(3):
        leader = problem.refine(guesses[0], NARROW, 3)
        # Once the leader explains the record, only the levels next to its own can rival it.
        level, view = library.grid.patch(leader.groups[0])[0], problem.record.view(NARROW)
        settled = (
            leader.result.misfit - view.noise_energy < SETTLED * np.square(abs(view.data)).sum()
        )
        levels = range(level - 1, level + 2) if settled else None
        catalogue = tabulated(library, problem.prior, leader.nuisances, levels)
        fresh = _unseen(scan(problem, catalogue, leader, MIDDLE, 8, (-0.015, 0, 0.015)), guesses)
        fresh = problem.winnow([leader, *guesses[1:], *fresh], MIDDLE, 2, 6, 200)
        guesses = problem.winnow(fresh, NARROW, 3, 5, 150)
        if guesses[0].groups == leader.groups:
            break
    return guesses


def search_calibrated(
    problem: Problem, catalogue: Catalogue, start: Hypothesis
) -> list[Hypothesis]:
    """The same where the corrections are known, but for a drift."""
    guesses = scan(problem, catalogue, start, MIDDLE, 10, (-0.015, 0, 0.015, 0.03))
    guesses = problem.winnow(problem.winnow(guesses, MIDDLE, 2, 5, 300), NARROW, 3, 4, 150)
    fresh = _unseen(scan(problem, catalogue, guesses[0], NARROW, 5), guesses)
    return _merged(problem, guesses, fresh)


def look_further(problem: Problem, guesses: list[Hypothesis], library: Library) -> list[Hypothesis]:
    """Keep the leader's worst patch, and scan every other for a second."""
    leader, patches = guesses[0], library.grid.levels * library.grid.sectors
    worst = leader.worst
    others = [(group, x) for group in range(patches) for x in PAIR_LOSSES if group != worst[0]]
    if _excess(problem, leader) < QUIET:
        # Only a patch in the same sector can hide behind another so well.
        others = [each for each in others if (each[0] - worst[0]) % library.grid.sectors == 0]
    if not others:
        return guesses
    damages = (Damage.of(dict([worst, other])) for other in others)
    catalogue = listed(problem.states, problem.prior, leader.nuisances, damages)
    fresh = _unseen(scan(problem, catalogue, leader, MIDDLE, 4, (-0.01, 0, 0.01)), guesses)
    fresh = problem.winnow(fresh, MIDDLE, 2, 2, 100) if fresh else []
    fresh += _unseen(scan(problem, catalogue, leader, NARROW, 3, free_losses=True), guesses + fresh)
    return _other_levels(problem, _merged(problem, guesses, fresh), library)


def equals(problem: Problem, guess: Hypothesis, library: Library) -> list[Hypothesis]:
    """The guess' turned and mirrored images that a flawless tank would show just alike.

    Only flaws could tell these apart, and such sensors do not show on which side a flaw lies.
    """

    def shown(each: Hypothesis) -> np.ndarray:
        return problem.predict(Hypothesis(each.groups, each.losses, np.zeros(0)), NARROW).values

    own, others = shown(guess), _unseen(_images(guess, library), [guess])
    return [x for x in others if np.linalg.norm(shown(x) - own) < ALIKE * np.linalg.norm(own)]


def _images(guess: Hypothesis, library: Library) -> list[Hypothesis]:
    sectors = library.grid.sectors
    levels, places = np.divmod(guess.groups, sectors)
    moved = (sectors * levels + image[places] for image in library.grid.symmetries())
    damages = dict.fromkeys(Damage.of(dict(zip(x, guess.losses, strict=True))) for x in moved)
    return [Hypothesis.of(damage, guess.nuisances) for damage in damages]


def _other_levels(
    problem: Problem, guesses: list[Hypothesis], library: Library
) -> list[Hypothesis]:
    """Move the leader's patches up and down the wall, each by its own way.

    A record shows a patch's sector plainly, but a loss on one level much like another on the next.
    """
    for _ in range(3):
        leader = guesses[0]
        levels = {library.grid.patch(group)[0] for group in leader.groups}
        excess = _excess(problem, leader)
        choices = [
            library.lookalikes(*patch, problem.record.hertz[-1])
            for patch in zip(leader.groups, leader.losses, strict=True)
        ]
        if excess < QUIET:
            near = 2 * library.grid.sectors
            own = zip(leader.groups, choices, strict=True)
            choices = [[x for x in each if abs(x[0] - group) <= near] for group, each in own]
        elif len(levels) > 1:
            choices = [each + [(group, PAIR_LOSSES[-1]) for group, _ in each] for each in choices]
        damages = dict.fromkeys(Damage.of(dict(patches)) for patches in product(*choices))
        catalogue = listed(problem.states, problem.prior, leader.nuisances, damages)
        if excess < QUIET:
            fresh = _unseen(scan(problem, catalogue, leader, NARROW, 5, free_losses=True), guesses)
        else:
            fresh = _unseen(scan(problem, catalogue, leader, MIDDLE, 6, (-0.01, 0, 0.01)), guesses)
            fresh = [problem.refine(each, MIDDLE, 2) for each in fresh]
        guesses = _merged(problem, guesses, fresh)
        if guesses[0].groups == leader.groups:
            break
    return guesses


def next_levels(problem: Problem, guesses: list[Hypothesis], library: Library) -> list[Hypothesis]:
    """The leader's worst patch, alone and one level up or down. Only the last fits can judge it."""
    leader = guesses[0]
    worst, loss = leader.worst
    fresh = [
        Hypothesis((group,), np.array([alike]), leader.nuisances)
        for group, alike in library.lookalikes(worst, loss, problem.record.hertz[-1])
        if abs(group - worst) == library.grid.sectors
    ]
    return [problem.refine(each, NARROW, 3) for each in _unseen(fresh, guesses)]


def search_faint(problem: Problem, intact: Hypothesis, patches: int) -> list[Hypothesis]:
    """The intact fit, and the patches whose loss, though under any in the tables, might be real."""
    losses, errors = faint_losses(problem, intact, patches)
    groups = [int(x) for x in np.argsort(-losses / errors)[:4] if losses[x] > 3 * errors[x]]
    return [intact, *(Hypothesis((x,), losses[[x]].clip(0, 0.3), intact.nuisances) for x in groups)]


def finish(problem: Problem, guesses: Sequence[Hypothesis], least: float) -> list[Hypothesis]:
    """Fit at full resolution, with each guess's doubtful patches also left out.

    No loss under the `least` is believed.
    """
    guesses = [problem.refine(guess, FINE, 3) for guess in guesses]
    believed: list[Hypothesis] = []
    while guesses:
        guess = guesses.pop(0)
        if not guess.groups:
            believed.append(guess)
            continue
        weakest = guess.losses.argmin()
        loss, variance = guess.losses[weakest], guess.result.variances()[weakest]
        large = loss >= max(least, LEAST_RATIO * guess.losses.max())
        if large:
            believed.append(guess)
        if not large or loss**2 < 10 * problem.patch_cost * variance:
            groups = guess.groups[:weakest] + guess.groups[weakest + 1 :]
            fewer = Hypothesis(groups, np.delete(guess.losses, weakest), guess.nuisances)
            guesses += [
                problem.refine(each, FINE, 3) for each in _unseen([fewer], believed + guesses)
            ]
    close = [guess for cost, guess in problem.ranked(believed)[:4] if cost <= 50]
    return problem.winnow(close, FINEST, 3, 4, np.inf)


def without_minor(problem: Problem, guess: Hypothesis, least: float) -> Hypothesis:
    """The guess without any patch that its last steps have taken under belief."""
    kept = guess.losses >= max(least, LEAST_RATIO * guess.losses.max(initial=0))
    if kept.all():
        return guess
    fewer = Hypothesis(tuple(compress(guess.groups, kept)), guess.losses[kept], guess.nuisances)
    return problem.refine(fewer, FINEST, 3)


def tightened(
    loose: Problem, tight: Problem, guesses: list[Hypothesis]
) -> tuple[Problem, list[Hypothesis]]:
    """Decide a close race by the tighter prior, if the record shows that the model deserves it."""

    def refitted(guess: Hypothesis) -> Hypothesis:
        nuisances = tight.prior.nearest(loose.prior.corrections(guess.nuisances))
        moved = Hypothesis(guess.groups, guess.losses, nuisances)
        return tight.refine(moved, FINEST, 4)

    if len(guesses) == 1:
        return loose, guesses
    before, after = guesses[0].result, refitted(guesses[0])
    if after.result.cost(before.variance) > before.cost(before.variance):
        return loose, guesses
    return tight, [after, *map(refitted, guesses[1:])]


def _excess(problem: Problem, guess: Hypothesis) -> float:
    """A narrow fit's misfit over that of the noise alone."""
    view = problem.record.view(NARROW)
    return guess.result.misfit / (view.noise_energy + 2 * LEAST_VARIANCE * view.data.size)


def _unseen(fresh: Sequence[Hypothesis], known: Sequence[Hypothesis]) -> list[Hypothesis]:
    return [guess for guess in fresh if all(guess.groups != each.groups for each in known)]


def _merged(
    problem: Problem, fitted: list[Hypothesis], fresh: list[Hypothesis]
) -> list[Hypothesis]:
    fits = problem.ranked(fitted + [problem.refine(guess, NARROW, 3) for guess in fresh])
    return [guess for cost, guess in fits[:5] if cost <= 150]
