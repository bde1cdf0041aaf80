"""The modes in a file of ambient vibration."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vibscan.commands.common import one_thread
from vibscan.measurements.driven import newtons
from vibscan.measurements.mapping import ColumnMap
from vibscan.measurements.reading import read_time_record
from vibscan.measurements.signals import Signals
from vibscan.values.errors import InputError, naming
from vibscan.values.modes import MeasuredModes
from vibscan.values.time_record import TimeRecord


def ambient_record(
    path: str | Path, mapping: ColumnMap, channels: Sequence[int] | None = None
) -> TimeRecord:
    """Without a hammer's or a shaker's force, since the modes are found from the motion alone."""
    record = read_time_record(path, rate=mapping.rate, channels=channels, variable=mapping.variable)
    signals = mapping.of_motion(path, Signals(record.values, record.channels, record.units))
    moving = [n for n, unit in enumerate(signals.units) if not newtons(unit)]
    if not moving:
        raise InputError(f"{path}: holds only forces; give a record of the motion")
    signals = signals.columns(moving)
    units = tuple(unit or mapping.units[0] for unit in signals.units)
    return TimeRecord(signals.values, record.rate, signals.names, units)


def identified(
    path: str | Path,
    record: TimeRecord,
    band: tuple[float, float] | None,
    columns: np.ndarray,
    gains: np.ndarray | float,
) -> tuple[MeasuredModes, np.ndarray]:
    """The modes at each sensor's place among the `columns`, and whether each channel is live."""
    from vibscan.diagnosis.frames.ambient import measured_modes
    from vibscan.identification.identifier import identify_record

    with naming(path), one_thread():
        found = identify_record(record, band=band)
    modes, live = [replace(x, shape=x.shape * gains) for x in found.modes], found.scales > 0
    return measured_modes(modes, np.where(live[columns], columns, -1)), live
