"""The diagnosis of a tank's measured records, with all that it needs prepared on the way."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from vibscan.diagnosis.calibration import FILL_SPREAD, Calibration, calibrate, intact_problem
from vibscan.diagnosis.detectability import fit_intact, plainly_healthy
from vibscan.diagnosis.fill import FillTable, resonances_of
from vibscan.diagnosis.hypotheses import Problem
from vibscan.diagnosis.limits import limits_of
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.search import BROAD, fit_material
from vibscan.diagnosis.sensors import confirmed, sensor_faults
from vibscan.diagnosis.storage import cached_library
from vibscan.diagnosis.tabulation import survey
from vibscan.diagnosis.verdict import Diagnosis, Examiner
from vibscan.dynamics.memory import require_memory
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf
from vibscan.values.verdict import FALSE_ALARM

FILL_TOLERANCE = 0.015  # a library serves the fills this near its own
SAME_FILL = 0.021  # two gauge readings of one level may differ by this much
ESTIMATE_SPREAD = 0.015  # of a fill that was read from a record which may be damaged
TOPS_AN_OCTAVE = 12  # so that records of nearly one band share a library


class _Baseline(NamedTuple):
    record: Record
    fill: float
    top: float
    alone: Calibration


class Diagnoser:
    """Each baseline is a record of the intact tank, at any fill.

    `false_alarm` is the chance that a healthy record is called damaged.
    """

    def __init__(self, tank: Tank, *, false_alarm: float = FALSE_ALARM, threads: int = 1) -> None:
        require_memory(tank, "reanalysis")
        self._tank, self._false_alarm, self._threads = tank, false_alarm, threads
        self._table = cache(lambda top: FillTable(tank, top))
        self._survey = lru_cache(8)(lambda fill, top: survey(tank, fill, top))
        self._examiner = lru_cache(2)(self._prepare)
        self._calibration = cache(self._calibrate)
        self._baselines: list[_Baseline] = []

    def add_baseline(self, frf: Frf, fill: float | None = None) -> dict[str, float]:
        """A given `fill` is refined. Returns the factor by which each faulty sensor was off."""
        record = self._record(frf)
        try:
            return self._add(record, self._fill_of(record, fill))
        except InputError:
            # One fill may have been given for a baseline and a record that differ in it.
            with suppress(InputError):
                if fill is not None:
                    return self._add(record, self._fill_of(record, None))
            raise

    def diagnose(self, frf: Frf, fill: float | None = None) -> Diagnosis:
        """The verdict on a record of any quantity, lines, and subset of the tank's channels.

        Without a `fill`, it is that of the only baseline if that fits, or else is estimated.
        """
        record = self._record(frf)
        if not self._baselines:
            spread = ESTIMATE_SPREAD if fill is None else FILL_SPREAD
            return self._at(record, self._fill_of(record, None) if fill is None else fill, spread)
        fills = {each.fill for each in self._baselines}
        if fill is None and len(fills) > 1:
            fill = self._fill_of(record, None)
        first = min(fills) if fill is None else self._shared(fill)
        found = self._at(record, first)
        if found.verdict == "unknown":
            with suppress(InputError):
                other = self._shared(self._fill_of(record, fill))
                if other != first and self._misfit(record, other) < self._misfit(record, first) / 2:
                    retried = self._at(record, other)
                    return found if retried.verdict == "unknown" else retried
        return found

    def _add(self, record: Record, fill: float) -> dict[str, float]:
        top, modes = self._survey(fill, _top(record))
        usable, faults = _usable(record, modes.squares, top), {}
        try:
            alone = calibrate(usable, modes)
        except InputError:
            faults = sensor_faults(intact_problem(usable, modes, FILL_SPREAD))
            if not faults:
                raise
            alone = calibrate(_mended(usable, faults), modes)
        self._baselines.append(_Baseline(_mended(record, faults), fill, _top(record), alone))
        self._calibration.cache_clear()
        self._examiner.cache_clear()
        return faults

    def _problem(
        self, record: Record, fill: float, spread: float = FILL_SPREAD
    ) -> tuple[Problem, Calibration | None, float]:
        """The intact tank against the record's usable part, its calibration, and the band's top."""
        nearest = self._nearest(fill)
        band = _top(record) if nearest is None else self._baselines[nearest].top
        top, modes = self._survey(fill, band)
        usable = _usable(record, modes.squares, top)
        if nearest is None:
            return intact_problem(usable, modes, spread), None, top
        calibration = self._calibration(nearest)
        prior = calibration.prior(modes, record.gains)
        return Problem(usable, modes.slightly_thinned, prior), calibration, top

    def _misfit(self, record: Record, fill: float) -> float:
        """The share of the smoothed record that the intact tank leaves."""
        problem = self._problem(record, fill)[0]
        energy = np.square(abs(problem.record.view(BROAD).data)).sum()
        return fit_material(problem).result.misfit / energy

    def _at(self, record: Record, fill: float, spread: float = FILL_SPREAD) -> Diagnosis:
        """A faulty sensor is corrected, unless nothing fits even then."""
        problem, calibration, top = self._problem(record, fill, spread)
        usable, modes = problem.record, problem.prior.modes
        limits = limits_of(modes, calibration, self._false_alarm)

        def examined(faults: dict[str, float]) -> Diagnosis:
            mended = replace(problem, record=_mended(usable, faults))
            found = plainly_healthy(mended, limits) if calibration else None
            if not found:
                examiner = self._examiner(fill, top, spread)
                library = examiner.library
                found = examiner.diagnose(
                    _usable(_mended(record, faults), modes.squares, library.max_hertz)
                )
            if found.verdict == "healthy" and found.smallest_losses is None:
                found = replace(found, smallest_losses=fit_intact(mended).smallest_losses(limits))
            if found.verdict == "unknown":
                return found
            return replace(found, sensor_faults=confirmed(faults, found.gains))

        faults = sensor_faults(problem)
        if faults and (found := examined(faults)).verdict != "unknown":
            return found
        return examined({})

    def _record(self, frf: Frf) -> Record:
        record = Record(frf.as_receptance(), self._tank)
        if not len(resonances_of(record)):
            low, high = record.hertz[[0, -1]]
            raise InputError(
                f"band: the record has no mode from {low:.5g} to {high:.5g} Hz; widen it"
            )
        return record

    def _fill_of(self, record: Record, given: float | None) -> float:
        found = self._table(_top(record)).estimate(record, given)
        near = given is not None and abs(given - found) <= FILL_TOLERANCE
        return given if given is not None and near else round(found, 2)

    def _shared(self, fill: float) -> float:
        """The fill of the model for a record: a baseline's, if one is near."""
        nearest = min((each.fill for each in self._baselines), key=lambda x: abs(x - fill))
        return nearest if abs(nearest - fill) <= SAME_FILL else round(fill, 2)

    def _nearest(self, fill: float) -> int | None:
        """Of equally near baselines, the last."""
        places = reversed(range(len(self._baselines)))
        return min(places, key=lambda n: abs(self._baselines[n].fill - fill), default=None)

    def _calibrate(self, nearest: int) -> Calibration:
        """On every baseline, with the one that is `nearest` to the record last."""
        fill = self._baselines[nearest].fill
        first, *others = sorted(self._baselines, key=lambda each: -abs(each.fill - fill))
        calibration = first.alone
        for record, fill, band, _ in others:
            top, modes = self._survey(fill, band)
            calibration = calibration.updated(_usable(record, modes.squares, top), modes)
        return calibration

    def _prepare(self, fill: float, top: float, spread: float) -> Examiner:
        library = cached_library(self._tank, float(fill), top, self._threads)
        nearest = self._nearest(fill)
        calibration = None if nearest is None else self._calibration(nearest)
        return Examiner(self._tank, library, spread, calibration, self._false_alarm)


def _mended(record: Record, faults: dict[str, float]) -> Record:
    factors = np.array([faults.get(each.response, 1) for each in record.frf.channels])
    return record.scaled(1 / factors) if faults else record


def _top(record: Record) -> float:
    return float(2 ** (np.ceil(TOPS_AN_OCTAVE * np.log2(record.hertz[-1])) / TOPS_AN_OCTAVE))


def _usable(record: Record, squares: np.ndarray, top: float) -> Record:
    """The part of the record that a library up to `top`, with these intact modes, explains."""
    first, (low, high) = np.sqrt(squares.min(initial=np.inf)), record.hertz[[0, -1]]
    if high < 0.9 * first or 1.05 * low > top:
        raise InputError(
            f"band: the record spans {low:.5g} to {high:.5g} Hz, and holds none of the tank's "
            "lower modes at this fill; check the fill, the band and the frequencies' unit"
        )
    return record.between(0.6 * first, top)
