"""What a file of measurements holds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vibscan.measurements.clock import gaps
from vibscan.measurements.output import require_picture
from vibscan.measurements.reading import read_measurement
from vibscan.measurements.signals import Signals, blocks

NAMED_GAPS = 3


@dataclass(frozen=True, eq=False)
class Inspection:
    """By channel: the `rms` in the file's units, None if empty, and the values `missing`."""

    signals: Signals
    rms: list[float | None]
    missing: list[int]
    notes: tuple[str, ...]


def inspect(file: str | Path, *, plot: str | Path | None = None, **options: Any) -> Inspection:
    """Read a file as every command does, and draw it into the PNG file `plot`.

    The other options are those of `vibscan.measurements.reading.read_measurement`.
    """
    require_picture(plot)
    signals = read_measurement(file, **options)
    squares, counts = np.zeros((2, len(signals.names)))
    for block in blocks(signals.values):
        finite = np.isfinite(block)
        squares += np.square(abs(block), dtype=float).sum(axis=0, where=finite)
        counts += finite.sum(axis=0)
    rms = [
        float(np.sqrt(total / n)) if n else None for total, n in zip(squares, counts, strict=True)
    ]
    missing = [len(signals.values) - int(count) for count in counts]
    if plot is not None:
        from vibscan.reporting.record_figure import draw_record

        draw_record(signals, Path(file).name, Path(plot))
    return Inspection(signals, rms, missing, _notes(signals, missing, options.get("form")))


def _notes(signals: Signals, missing: list[int], form: str | None) -> tuple[str, ...]:
    notes = list(signals.notes)
    if signals.kind == "time" and signals.step is None:
        notes.append("the file gives no sampling rate; give --rate, in Hz")
    if signals.kind == "frf" and signals.axis is None:
        notes.append("the file gives no frequencies; give --step, in Hz")
    if signals.kind == "frf" and not np.iscomplexobj(signals.values) and form is None:
        notes.append("no phases were found; if the columns come in pairs, give --form")
    sharing: dict[str, list[str]] = {}
    for column in np.flatnonzero(missing):
        runs = gaps(signals.values[:, column])
        spans = ", ".join(_span(signals, *run) for run in runs[:NAMED_GAPS])
        more = f" and {len(runs) - NAMED_GAPS} more" if len(runs) > NAMED_GAPS else ""
        sharing.setdefault(spans + more, []).append(signals.names[column])
    notes += [f"gaps in {', '.join(names)}: {spans}" for spans, names in sharing.items()]
    return tuple(notes)


def _span(signals: Signals, first: int, after: int) -> str:
    if signals.axis is not None:
        return f"{signals.axis[first]:.8g} to {signals.axis[after - 1]:.8g} Hz"
    if signals.step is not None:
        return f"{first * signals.step:.8g} to {after * signals.step:.8g} s"
    return f"rows {first + 1} to {after}"
