"""Findings on a tank, from files of its responses."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from vibscan.commands.common import one_thread
from vibscan.commands.finding import Finding, Patch
from vibscan.measurements.mapping import ColumnMap
from vibscan.measurements.matching import read_frf
from vibscan.structures.tank import Tank
from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf
from vibscan.values.verdict import FALSE_ALARM

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_THREADS = 4


@dataclass(frozen=True)
class TankJudge:
    """A `trained` model takes the place of the fit."""

    tank: Tank
    band: tuple[float, float] | None = None
    false_alarm: float = FALSE_ALARM
    fill: float | None = None
    mapping: ColumnMap | None = None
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

    def against(self, baseline: Frf | None) -> Callable[[Frf], Finding]:
        if self.trained:
            return self.trained
        from vibscan.diagnosis.diagnoser import Diagnoser

        threads = min(os.cpu_count() or 1, MAX_THREADS)
        with one_thread():
            diagnoser = Diagnoser(self.tank, false_alarm=self.false_alarm, threads=threads)
            if baseline is not None:
                diagnoser.add_baseline(baseline, self.fill)

        def judge(frf: Frf) -> Finding:
            found = diagnoser.diagnose(frf, self.fill)
            damage, others = found.damage, found.alternatives
            if found.verdict == "unknown" and damage.losses:  # a poor fit is a lead, and no finding
                damage, others = INTACT, (damage, *others[:2])
            return Finding(
                found.verdict,
                found.reason,
                self._patches(damage),
                tuple(map(self._patches, others)),
                round(float(found.fill), 4),
                found.measured,
                found.fitted,
            )

        return judge

    def figure(self, finding: Finding) -> "Figure":
        from vibscan.reporting.diagnosis_figure import diagnosis_figure

        return diagnosis_figure(
            self.tank,
            finding.file,
            finding.verdict,
            finding.reason,
            damage=finding.damage,
            alternatives=finding.alternatives,
            fill=finding.fill,
            measured=finding.measured,
            fitted=finding.fitted,
        )

    def _patches(self, damage: Damage) -> tuple[Patch, ...]:
        return tuple(Patch(*self.tank.damage_grid.patch(n), round(x, 4)) for n, x in damage.losses)
