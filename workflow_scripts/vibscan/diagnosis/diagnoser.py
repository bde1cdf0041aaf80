"""The diagnosis of a tank's measured records, with all that it needs prepared on the way."""

from dataclasses import replace
from functools import cache

import numpy as np

from vibscan.diagnosis.calibration import FILL_SPREAD, calibrate
from vibscan.diagnosis.fill import FillTable, resonances_of
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.storage import cached_library
from vibscan.diagnosis.tabulation import survey
from vibscan.diagnosis.verdict import FALSE_ALARM, Diagnosis, Examiner
from vibscan.dynamics.memory import require_memory
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf

FILL_TOLERANCE = 0.015  # a library serves the fills this near its own
ESTIMATE_SPREAD = 0.015  # of a fill that was read from a record which may be damaged
TOPS_AN_OCTAVE = 12  # so that records of nearly one band share a library


class Diagnoser:
    """A `baseline` is a record of the intact tank, at the fill of the records that follow.

    `false_alarm` is the chance that a healthy record is called damaged.
    """

    def __init__(
        self,
        tank: Tank,
        baseline: Frf | None = None,
        fill: float | None = None,
        *,
        false_alarm: float = FALSE_ALARM,
        threads: int = 1,
    ) -> None:
        if fill is not None and not 0 <= fill <= 1:
            raise InputError(
                f"fill: give a fraction of the wall's height from 0 to 1, not {fill:g}"
            )
        if not 1e-12 <= false_alarm <= 0.2:
            raise InputError(f"false_alarm: give a chance from 1e-12 to 0.2, not {false_alarm:g}")
        require_memory(tank, "reanalysis")
        self._tank, self._fill, self._false_alarm, self._threads = tank, fill, false_alarm, threads
        self._table = cache(lambda top: FillTable(tank, top))
        self._survey = cache(lambda fill, top: survey(tank, fill, top))
        self._examiner = cache(self._prepare)
        self._fills: list[float] = []
        self._calibrated: Examiner | None = None
        if baseline is not None:
            record = self._record(baseline)
            fill = self._fill_of(record)
            top, modes = self._survey(fill, _top(record))
            # First, so that a wrong baseline is refused before the long work.
            calibration = calibrate(_usable(record, modes.squares, top), modes)
            examiner = self._examiner(fill, top)
            if (wider := examiner.library).max_hertz > top:
                calibration = calibrate(
                    _usable(record, modes.squares, wider.max_hertz), wider.intact
                )
            self._calibrated = replace(examiner, calibration=calibration)

    def diagnose(self, frf: Frf) -> Diagnosis:
        """The verdict on a record of any quantity, lines, and subset of the tank's channels."""
        record, examiner = self._record(frf), self._calibrated
        if not examiner:
            fill = self._fill_of(record) if self._fill is None else self._fill
            top, modes = self._survey(fill, _top(record))
            _usable(record, modes.squares, top)
            examiner = self._examiner(fill, top)
        library = examiner.library
        return examiner.diagnose(_usable(record, library.intact.squares, library.max_hertz))

    def _record(self, frf: Frf) -> Record:
        record = Record(frf.as_receptance(), self._tank)
        if not len(resonances_of(record)):
            low, high = record.hertz[[0, -1]]
            raise InputError(
                f"band: the record has no mode from {low:.5g} to {high:.5g} Hz; widen it"
            )
        return record

    def _fill_of(self, record: Record) -> float:
        """The fill of the library for this record: a given or an earlier one, if it is near."""
        found = self._table(_top(record)).estimate(record, self._fill)
        for fill in self._fills if self._fill is None else [self._fill]:
            if abs(fill - found) <= FILL_TOLERANCE:
                return fill
        self._fills.append(round(found, 2))
        return self._fills[-1]

    def _prepare(self, fill: float, top: float) -> Examiner:
        tank = self._tank
        library = cached_library(tank, float(fill), top, self._threads)
        spread = ESTIMATE_SPREAD if self._fill is None else FILL_SPREAD
        return Examiner(tank, library, spread, None, self._false_alarm)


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
