"""The fill that a record shows, from a table of the intact tank's modes over the fill."""

from functools import cache

import numpy as np
from scipy import signal

from vibscan.diagnosis.calibration import STARTS, intact_problem
from vibscan.diagnosis.hypotheses import Hypothesis, Problem
from vibscan.diagnosis.intact import Spectrum, intact_modes
from vibscan.diagnosis.meshes import thinned
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.search import FINE, MIDDLE, NARROW, fit_material
from vibscan.diagnosis.tabulation import REACH, spectrum_of
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError

FILLS = np.linspace(0, 1, 41)
SPAN = 2.2  # the part of a record that is used, in multiples of its first resonance
MAX_MODES = 200
GIVEN_SPREAD = 0.03  # of a fill that is to be refined
MODEL_SPREAD = 1.25  # the most by which a model's frequencies are off

_Trial = tuple[float, Problem, Hypothesis]  # a fill, and the intact tank's fit at it


def resonances_of(record: Record) -> np.ndarray:
    """The frequencies at which the record peaks well above its noise."""
    power = np.square(np.abs(record.values)).sum(axis=1)
    clear = np.log(power + 10 * record.noise.sum(axis=1) + 0.01 * np.median(power))
    peaks = signal.find_peaks(clear, prominence=np.log(2))[0]
    # An accelerometer's noise, as a displacement, has peaks of any height near 0 Hz.
    accelerance = power * record.hertz**4
    return record.hertz[peaks[accelerance[peaks] > 0.01 * accelerance.mean()]]


class FillTable:
    """Its rows are solved when they are first needed. Between them, a fit follows their slopes."""

    def __init__(self, tank: Tank, max_hertz: float) -> None:
        self._tank, self._coarse, self._max_hertz = tank, thinned(tank, 0.5), max_hertz
        self._row = cache(self._solve)

    def estimate(self, record: Record, given: float | None) -> float:
        """The fill at which the intact tank fits best; near the `given` one, if there is one."""
        first = resonances_of(record)[0]
        record = record.between(0, SPAN * first)
        edge, step = REACH * record.hertz[-1], FILLS[1]
        fits = []
        for index, fill in enumerate(FILLS):
            if given is not None and abs(fill - given) > 2 * GIVEN_SPREAD:
                continue
            count = len(self._row(index).below(edge)[0])
            if count > MAX_MODES:
                break  # a fuller tank has still more
            if len(self._row(index).below(MODEL_SPREAD * first)[0]):
                low, high = max(index - 1, 0), min(index + 1, len(FILLS) - 1)
                modes = intact_modes(
                    self._row(index), edge, self._row(low), self._row(high), (high - low) * step
                )
                problem = intact_problem(record, modes, step / 2)
                fits.append(
                    (fill, problem, problem.refine(fit_material(problem, STARTS[:1]), MIDDLE, 4))
                )
        if not fits and given is not None:
            return given
        if not fits:
            raise InputError(
                f"fill: at none has this tank its modes near the record's first, {first:.4g} Hz; "
                "check the tank and the frequencies' unit, or give the fill"
            )
        for width, keep in ((NARROW, 4), (FINE, 2)):
            fits = [(fill, x, x.refine(guess, width, 4)) for fill, x, guess in _ranked(fits)[:keep]]
        fill, problem, guess = _ranked(fits)[0]
        return float(np.clip(fill + problem.prior.corrections(guess.nuisances)[-1], 0, 1))

    def _solve(self, index: int) -> Spectrum:
        return spectrum_of(self._coarse, FILLS[index], self._max_hertz)


def _ranked(fits: list[_Trial]) -> list[_Trial]:
    variance = min(guess.result.variance for *_, guess in fits)
    return sorted(fits, key=lambda each: each[2].result.cost(variance))
