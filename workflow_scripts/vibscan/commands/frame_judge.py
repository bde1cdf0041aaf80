"""Findings on a frame, from time records or tables of its modes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vibscan.commands.ambient import ambient_record, identified
from vibscan.commands.common import one_thread
from vibscan.commands.finding import Baseline
from vibscan.diagnosis.change import change_of_modes, mean_modes
from vibscan.diagnosis.finding import Finding, Frequency, MemberLoss
from vibscan.diagnosis.frames.calibration import calibrate
from vibscan.diagnosis.frames.pairing import UnlikeError
from vibscan.diagnosis.frames.verdict import diagnose_modes
from vibscan.measurements.mapping import ColumnMap
from vibscan.measurements.mode_table import read_mode_table
from vibscan.measurements.sensors import columns_of, common_gains, sensors_meant
from vibscan.measurements.signals import listed
from vibscan.structures.frame import Frame
from vibscan.values.damage import Damage
from vibscan.values.errors import InputError, naming
from vibscan.values.modes import MeasuredModes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from vibscan.diagnosis.frames.calibration import Calibration


@dataclass(frozen=True)
class FrameJudge:
    """`channels` are for time records. A network may `propose` damage."""

    frame: Frame
    band: tuple[float, float] | None
    false_alarm: float
    mapping: ColumnMap
    channels: Sequence[int] | None
    propose: "Callable[[Calibration, MeasuredModes], Damage] | None" = None

    def read(self, path: str | Path) -> tuple[MeasuredModes, list[str]]:
        table = read_mode_table(path, list(self.frame.sensors), self.mapping)
        modes, dead = self._identified(path) if table is None else self._live(table)
        low, high = self.band or (0, np.inf)
        modes = modes.only((low <= modes.hertz) & (modes.hertz <= high))
        if not len(modes.hertz):
            cure = "widen the band" if self.band else "give a longer record of the frame in motion"
            raise InputError(f"{path}: shows no mode; {cure}")
        return modes, [f"left out of {path}, as dead: {listed(dead)}"] if dead else []

    def against(
        self, baselines: Sequence[Baseline[MeasuredModes]]
    ) -> Callable[[MeasuredModes], Finding]:
        before = [each.measured for each in baselines]
        with naming(", ".join(each.file for each in baselines)), one_thread():
            known = calibrate(self.frame, mean_modes(before), intact=True) if before else None

        def fit(modes: MeasuredModes) -> Finding:
            try:
                calibration = known or calibrate(self.frame, modes, intact=False)
                proposals = [self.propose(calibration, modes)] if self.propose else []
                found = diagnose_modes(self.frame, calibration, modes, proposals, self.false_alarm)
            except UnlikeError as error:
                return Finding("unknown", str(error))
            hertz = np.column_stack([found.used.hertz, found.intact_hertz, found.fitted_hertz])
            return Finding(
                found.verdict,
                found.reason,
                self._members(found.damage),
                tuple(map(self._members, found.alternatives)),
                frequencies=tuple(map(Frequency._make, hertz.tolist())),
            )

        def judge(modes: MeasuredModes) -> Finding:
            return fit(modes).with_change(change_of_modes(modes, before, self.false_alarm))

        return judge if before else fit

    def figure(self, finding: Finding) -> "Figure":
        from vibscan.reporting.frame_diagnosis_figure import frame_diagnosis_figure

        return frame_diagnosis_figure(self.frame, finding)

    def _members(self, damage: Damage) -> tuple[MemberLoss, ...]:
        losses = sorted(damage.losses, key=lambda each: -each[1])
        return tuple(MemberLoss(self.frame.groups[n], loss) for n, loss in losses)

    def _live(self, table: MeasuredModes) -> tuple[MeasuredModes, list[str]]:
        """A sensor that is 0 in every one of several modes has measured nothing."""
        dead = ((table.shapes == 0).sum(axis=0) > 1) & ~np.nan_to_num(table.shapes).any(axis=0)
        names = [name for name, lost in zip(self.frame.sensors, dead, strict=True) if lost]
        return replace(table, shapes=np.where(dead, np.nan, table.shapes)), names

    def _identified(self, path: str | Path) -> tuple[MeasuredModes, list[str]]:
        record = ambient_record(path, self.mapping, self.channels)
        names = self._named(path, record.channels)
        columns = columns_of(path, names, list(self.frame.sensors))
        gains = common_gains(path, names, record.units)
        modes, live = identified(path, record, self.band, columns, gains)
        return modes, [name for name, alive in zip(names, live, strict=True) if not alive]

    def _named(self, path: str | Path, names: tuple[str, ...]) -> tuple[str, ...]:
        """Channels that the file only numbers are the frame's sensors, in their order."""
        sensors = tuple(self.frame.sensors)
        numbers = tuple(map(str, self.channels or range(1, len(names) + 1)))
        # The columns of an array come as 'acc 1', 'acc 2' and so on.
        array = Path(path).suffix.lower() in (".mat", ".npz")
        ends = tuple(name.rpartition(" ")[2] for name in names) if array else names
        if ends != numbers or all(sensors_meant(name, sensors) for name in names):
            return names
        if len(names) != len(sensors):
            raise InputError(
                f"{path}: has {len(names)} channels without names, and the frame has "
                f"{len(sensors)} sensors; name the columns, or choose them with --channels"
            )
        return sensors
