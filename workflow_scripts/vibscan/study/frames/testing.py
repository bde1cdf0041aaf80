"""The test's conditions, and each method's answers: losses[case, group]."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from vibscan.datasets.frame_samples import Samples, modes_of
from vibscan.diagnosis.frames.calibration import WEAKEST, Calibration, calibrate, exact_model
from vibscan.diagnosis.frames.inquiry import Inquiry, damage_of
from vibscan.diagnosis.frames.proposer import Proposer, propose
from vibscan.dynamics.frames import converged_model, remaining
from vibscan.dynamics.reduced import Reduced
from vibscan.learning.regression import Regressor
from vibscan.structures.frame import Frame
from vibscan.values.errors import InputError
from vibscan.values.modes import MeasuredModes
from vibscan.values.seeds import generator

CASES_PER_BUILT = 10  # cases that share one as-built frame and its baseline


@dataclass(frozen=True, eq=False)
class Survey:
    """The noisy modes of one real frame's damaged states, and perhaps of its intact one."""

    cases: Samples
    baseline: Samples | None = None


def surveys(
    frame: Frame, samples: Samples, condition: str, noise: float, stiffness: float, seed: int
) -> Iterator[Survey]:
    """The samples, in their order, as they are measured under a condition."""
    if condition == "stiffness":
        for start in range(0, len(samples), CASES_PER_BUILT):
            some = samples.only(slice(start, start + CASES_PER_BUILT))
            yield _as_built(frame, some, noise, stiffness, generator(seed, condition, start))
    elif condition == "shuffled":
        yield Survey(_shuffled(samples.noisy(noise), seed))
    else:
        yield Survey(samples.noisy(noise, additive=condition == "additive"))


def network_answers(network: Regressor, survey: Survey) -> np.ndarray:
    """A baseline's difference from the described frame is taken off the inputs."""
    inputs = survey.cases.inputs()
    if baseline := survey.baseline:
        hertz, shapes = baseline.intact_hertz[None], baseline.intact_shapes[None]
        inputs += replace(baseline, hertz=hertz, shapes=shapes).inputs() - baseline.inputs()
    return network.predict(inputs)


def fitted_answers(
    frame: Frame, proposer: Proposer | None, survey: Survey, most: int
) -> np.ndarray:
    """The default method's, or without a proposer the fit's alone.

    Modes that it refuses as unlike the frame's are scored as if it had named no element.
    """
    cases = survey.cases
    answers = np.zeros((len(cases), len(frame.groups)), np.float32)
    try:
        model = _calibration(frame, survey)
    except InputError:
        return answers
    for answer, hertz, shapes in zip(answers, cases.hertz, cases.shapes, strict=True):
        modes = MeasuredModes.of(hertz, shapes)
        proposals = [propose(proposer, model, modes)] if proposer else []
        with suppress(InputError):
            best = Inquiry(model, modes).losses(most, proposals).ranked()[0]
            answer[:] = 1 - remaining(frame, damage_of(best))
    return answers


def _calibration(frame: Frame, survey: Survey) -> Calibration:
    if baseline := survey.baseline:
        modes = MeasuredModes.of(baseline.hertz[0], baseline.shapes[0])
        return calibrate(frame, modes, intact=True)
    return exact_model(frame, len(survey.cases.intact_hertz))


def _shuffled(samples: Samples, seed: int) -> Samples:
    hertz, shapes = samples.hertz.copy(), samples.shapes.copy()
    for case in range(len(samples)):
        random = generator(seed, "shuffled", case)
        order = random.permutation(hertz.shape[1])
        hertz[case] = hertz[case, order]
        shapes[case] = shapes[case, order] * random.choice([-1, 1], (len(order), 1))
    return replace(samples, hertz=hertz, shapes=shapes)


def _as_built(
    frame: Frame, samples: Samples, noise: float, stiffness: float, random: np.random.Generator
) -> Survey:
    """The same losses, in a frame whose elements are not as stiff as they are described."""
    factors = np.exp(random.normal(0, stiffness, len(frame.groups)))
    count = len(samples.intact_hertz)
    reduced = Reduced(converged_model(frame, WEAKEST * factors, count), factors, count)

    def measured(losses: np.ndarray, draws: np.ndarray) -> Samples:
        hertz, shapes = modes_of(reduced, losses, samples.intact_shapes)
        return replace(samples, losses=losses, hertz=hertz, shapes=shapes, draws=draws).noisy(noise)

    baseline = measured(0 * samples.losses[:1], random.uniform(-1, 1, samples.draws[:1].shape))
    return Survey(measured(samples.losses, samples.draws), baseline)
