"""Findings on a tank, from files of its responses."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vibscan.commands.common import one_thread
from vibscan.commands.finding import Baseline
from vibscan.diagnosis.finding import Finding, Patch, Place, SensorFault, SmallestLoss
from vibscan.measurements.mapping import ColumnMap
from vibscan.measurements.matching import read_frf
from vibscan.structures.tank import Tank
from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError, naming
from vibscan.values.frf import Frf

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from vibscan.diagnosis.verdict import Diagnosis

MAX_THREADS = 4
SAME_LEVEL = 0.002  # of two fitted fills: more moves the peaks


@dataclass(frozen=True)
class TankJudge:
    """A `trained` model takes the place of the fit."""

    tank: Tank
    band: tuple[float, float] | None
    false_alarm: float
    fill: float | None
    mapping: ColumnMap
    trained: Callable[[Frf], Finding] | None = None

    def read(self, path: str | Path) -> tuple[Frf, list[str]]:
        frf, notes = read_frf(path, self.tank.pairs, self.mapping)
        if self.band is not None:
            inside = (self.band[0] <= frf.hertz) & (frf.hertz <= self.band[1])
            if not inside.any():
                raise InputError(
                    f"{path}: no line lies in the band; "
                    f"give one within {frf.hertz[0]:g} to {frf.hertz[-1]:g} Hz"
                )
            frf = frf.at(inside)
        return frf, notes

    def against(self, baselines: Sequence[Baseline[Frf]]) -> Callable[[Frf], Finding]:
        """A baseline that the model cannot fit still shows whether the tank has changed."""
        if trained := self.trained:
            return lambda frf: self._placed(trained(frf))
        from vibscan.diagnosis.change import change_of_responses, has_peaks
        from vibscan.diagnosis.diagnoser import FILL_TOLERANCE, Diagnoser
        from vibscan.diagnosis.sensors import in_words

        threads = min(os.cpu_count() or 1, MAX_THREADS)
        diagnoser = Diagnoser(self.tank, false_alarm=self.false_alarm, threads=threads)
        notes, unfit = [], set()
        for baseline in baselines:
            try:
                with naming(baseline.file), one_thread():
                    faults = diagnoser.add_baseline(baseline.measured, baseline.fill)
                notes += [f"in {baseline.file}, {in_words(*each)}" for each in faults.items()]
            except InputError as error:
                if not has_peaks(baseline.measured):
                    raise
                unfit.add(baseline)
                notes.append(str(error))

        @cache
        def level(baseline: Baseline[Frf]) -> float | None:
            """Fitted as a record's is, under all the baselines, so that the two can be compared."""
            if baseline in unfit:
                return baseline.fill
            return diagnoser.diagnose(baseline.measured, baseline.fill).fill

        def near(one: float | None, other: float | None, limit: float) -> bool:
            return one is None or other is None or abs(one - other) <= limit

        def at_fill(fill: float | None) -> Sequence[Baseline[Frf]]:
            """A record of unknown fill is taken to be at the baselines', if they have one."""
            if fill is None and len(baselines) == 1:
                return baselines
            if fill is None:
                levels = [x for x in map(level, baselines) if x is not None]
                return baselines if np.ptp(levels or [0]) <= FILL_TOLERANCE else ()
            stated = [each for each in baselines if near(fill, each.fill, 3 * FILL_TOLERANCE)]
            return [each for each in stated if near(fill, level(each), FILL_TOLERANCE)]

        def judge(frf: Frf) -> Finding:
            if baselines and unfit == set(baselines):
                finding = Finding("unknown", "; ".join(notes))
            else:
                finding = self._finding(diagnoser.diagnose(frf, self.fill))
                faults = [in_words(*each) for each in finding.sensor_faults]
                finding = replace(finding, reason="; ".join([finding.reason, *faults, *notes]))
            fill = self.fill if finding.verdict == "unknown" else finding.fill
            alike = at_fill(fill)
            if not alike:
                return finding
            change = change_of_responses(frf, [each.measured for each in alike], self.false_alarm)
            explained = change.changed and finding.verdict == "healthy"
            if explained and not any(near(fill, level(each), SAME_LEVEL) for each in alike):
                return finding
            return finding.with_change(change)

        return judge

    def figure(self, finding: Finding) -> "Figure":
        from vibscan.reporting.diagnosis_figure import diagnosis_figure

        return diagnosis_figure(self.tank, finding)

    def _finding(self, found: "Diagnosis") -> Finding:
        damage, others, smallest = found.damage, found.alternatives, None
        if found.verdict == "unknown" and damage.losses:  # a poor fit is a lead, and no finding
            damage, others = INTACT, (damage, *others[:2])
        if found.verdict == "healthy" and found.smallest_losses is not None:
            losses = np.sort(found.smallest_losses)[[-1, len(found.smallest_losses) // 2]]
            smallest = SmallestLoss(*(round(x, 4) if x < 1 else None for x in losses.tolist()))
        finding = Finding(
            found.verdict,
            found.reason,
            self._patches(damage),
            tuple(map(self._patches, others)),
            round(float(found.fill), 4),
            found.measured,
            found.fitted,
            smallest_loss=smallest,
            sensor_faults=tuple(SensorFault(*each) for each in found.sensor_faults.items()),
        )
        return self._placed(finding)

    def _placed(self, finding: Finding) -> Finding:
        grid = self.tank.damage_grid

        def edges(number: int, size: float) -> tuple[float, float]:
            return round((number - 1) * size, 6), round(number * size, 6)

        places = {
            patch: Place(
                edges(patch.level, self.tank.height / grid.levels),
                edges(patch.sector, 360 / grid.sectors),
            )
            for state in (finding.damage, *finding.alternatives)
            for patch in state
        }
        return replace(finding, places=places)

    def _patches(self, damage: Damage) -> tuple[Patch, ...]:
        return tuple(Patch(*self.tank.damage_grid.patch(n), round(x, 4)) for n, x in damage.losses)
