"""Sensors that are flipped or scaled wrongly, found before they can pass for damage."""

from dataclasses import replace

import numpy as np

from vibscan.diagnosis.hypotheses import Hypothesis, Problem
from vibscan.diagnosis.search import BROAD, fit_material

# A gain that differs more from the other sensors' is a fault. No damage does as much to
# a whole smoothed response without also making it unlike the model's.
MAX_GAIN, LEAST_LIKENESS = 1.3, 0.85
NOTABLE_GAIN = 1.15  # after a fit, which tells a gain from damage


def sensor_faults(problem: Problem) -> dict[str, float]:
    """The factor by which each faulty sensor's signal is off, against the problem's prior."""
    names = np.array([channel.response for channel in problem.record.frf.channels])
    sensors, sensor_of = np.unique(names, return_inverse=True)
    factors = np.ones(len(sensors))
    for _ in range(3):  # A fault spoils the fit that shows it, so each round sees better.
        record = problem.record.scaled(1 / factors[sensor_of])
        mended, view = replace(problem, record=record), record.view(BROAD)
        guess = fit_material(mended)
        model = view.data - mended.predict(guess, BROAD).residual
        shared, own, measured = (
            np.bincount(sensor_of, (one * other.conj()).real.sum(axis=0))
            for one, other in ((model, view.data), (model, model), (view.data, view.data))
        )
        fitted = fitted_gains(mended, guess)
        gains = _relative(factors * shared / own * [fitted[name] for name in sensors])
        likeness = np.abs(shared) / np.sqrt(own * measured)
        scaled = (np.abs(np.log(np.abs(gains))) > np.log(MAX_GAIN)) & (likeness > LEAST_LIKENESS)
        before, factors = factors, np.where(scaled, gains, np.sign(gains))
        if np.allclose(factors, before, rtol=0.05):
            break
    return {str(name): float(x) for name, x in zip(sensors, factors, strict=True) if x != 1}


def fitted_gains(problem: Problem, guess: Hypothesis) -> dict[str, float]:
    """Each sensor's, over the prior's."""
    record, prior = problem.record, problem.prior
    logs = (prior.parts(guess.nuisances).gains - prior.parts(np.zeros(0)).gains)[record.ends]
    channels = zip(record.frf.channels, np.exp(logs[record.outputs]).tolist(), strict=True)
    return {channel.response: gain for channel, gain in channels}


def confirmed(undone: dict[str, float], fitted: dict[str, float]) -> dict[str, float]:
    """The faults, from the factors that were undone before a fit and the gains that it found."""
    gains = _relative(np.array([undone.get(name, 1) * gain for name, gain in fitted.items()]))
    gains = np.where(np.abs(np.log(np.abs(gains))) > np.log(NOTABLE_GAIN), gains, np.sign(gains))
    return {name: gain for name, gain in zip(fitted, gains.tolist(), strict=True) if gain != 1}


def _relative(gains: np.ndarray) -> np.ndarray:
    """Over the size that most sensors agree on; of two such, over the one nearer to 1."""
    logs = np.log(np.abs(gains))
    odd = logs if len(logs) % 2 else np.append(logs, logs[np.abs(logs).argmin()])
    return gains / np.exp(np.median(odd))


def in_words(sensor: str, factor: float) -> str:
    faults = ["is flipped"] * (factor < 0)
    faults += [f"reads {abs(factor):.2g} times what it should"] * (abs(factor) != 1)
    return f"sensor {sensor} {' and '.join(faults)}"
