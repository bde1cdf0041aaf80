"""The one way into a file of measurements."""

from collections.abc import Sequence
from pathlib import Path

from vibscan.measurements.arrays import read_mat, read_npy, read_npz
from vibscan.measurements.axis import split_axis
from vibscan.measurements.clock import evenly_sampled
from vibscan.measurements.signals import chosen
from vibscan.values.errors import InputError
from vibscan.values.time_record import TimeRecord


def read_time_record(
    path: str | Path,
    *,
    rate: float | None = None,
    channels: Sequence[int] | None = None,
    variable: str | None = None,
) -> TimeRecord:
    """The record in a file. `channels` count from 1."""
    file = Path(path)
    if not file.is_file():
        raise InputError(f"{path}: No such file; give the name of a readable file")
    read = {".mat": read_mat, ".npz": read_npz}.get(file.suffix.lower())
    signals = split_axis(path, read(file, variable) if read else read_npy(file))
    kept = chosen(path, channels, len(signals.names))
    names = tuple(signals.names[n] or str(n + 1) for n in kept)
    signals = evenly_sampled(path, signals.columns(kept), rate)
    if signals.step is None:
        raise InputError(f"{path}: the file gives no sampling rate; give --rate, in Hz")
    return TimeRecord(signals.values, rate or 1 / signals.step, names, signals.units)
