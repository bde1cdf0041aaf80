"""LabVIEW's files: TDMS through npTDMS, and LVM through lvm_read."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from vibscan.measurements.arrays import RATE
from vibscan.measurements.axis import axis_named
from vibscan.measurements.cells import DAY, stamp
from vibscan.measurements.clock import SAME_RATE
from vibscan.measurements.signals import (
    MAX_COLUMNS,
    RIVAL,
    Kind,
    Signals,
    letters,
    listed,
    matched,
    require_size,
    side_by_side,
)
from vibscan.measurements.table import text_lines
from vibscan.values.errors import InputError

LVM_TITLE = "LabVIEW Measurement"
MAX_LVM_BYTES = 1_000_000_000  # the library needs eight times the file's size in memory
DECIMALS = 5e-7  # s: the rounding of LabVIEW's six decimals
LATE = 0.05  # of a segment's length: how far the computer's clock may put it from its place

Segment = dict[str, Any]


def read_tdms(path: Path, variable: str | None) -> Signals:
    """The scaled channels of a group or those named, or else all but the far shorter ones."""
    from nptdms import TdmsFile

    with TdmsFile.open(path) as file:
        every = [each for part in file.groups() for each in part.channels()]
        every = [each for each in every if len(each) and each.dtype.kind in "iufcM"]
        if not every:
            raise InputError(f"{path}: holds no samples; export it again")
        paths = [f"{each.group_name}/{each.name}" for each in every]
        if variable is None:
            longest = max(map(len, every))
            places = [n for n, each in enumerate(every) if len(each) > RIVAL * longest]
        else:
            places = matched(f"{variable}/*", paths) or matched(variable, paths)
            places = places or matched(variable, [each.name for each in every])
        channels = [every[n] for n in places]
        steps = {each.properties.get("wf_increment") for each in channels} - {None}
        several = len({each.group_name for each in channels}) > 1
        if not channels or len(steps) > 1 or (several and len(set(map(len, channels))) > 1):
            groups = listed(list(dict.fromkeys(each.group_name for each in every)))
            fault = "its channels differ in rate or length" if channels else "has no such channel"
            raise InputError(
                f"{path}: {fault}; give --variable, as one of the groups {groups}, "
                f"or as some of {listed(paths)}"
            )
        require_size(path, sum(map(len, channels)))
        series = [each[:] for each in channels]
        cut = file.file_status.incomplete_final_segment
        first = file.properties | file[channels[0].group_name].properties | channels[0].properties
    names = [paths[n] if several else every[n].name for n in places]
    units = [str(each.properties.get("unit_string", "")) for each in channels]
    for n, each in enumerate(series):
        if each.dtype.kind == "M":
            series[n], names[n], units[n] = (each - each[0]) / np.timedelta64(1, "s"), "time", "s"
    rates = [value for key, value in first.items() if RATE.fullmatch(letters(key))]
    signals = Signals(
        side_by_side(path, series),
        tuple(names),
        tuple(units),
        title_rate=next((each for each in rates if isinstance(each, float) and each > 0), None),
    )
    kind, factor, _ = axis_named("x", str(first.get("wf_xunit_string", ""))) or ("time", 1, True)
    start, step = factor * first.get("wf_start_offset", 0), factor * min(steps, default=0)
    signals = _spaced(signals, kind, start, step)
    if variable is None and (short := [name for n, name in enumerate(paths) if n not in places]):
        signals = signals.noting(f"left out, as far shorter: {listed(short)}")
    return signals.noting("the file is cut short, and is read up to there") if cut else signals


def read_lvm(path: Path) -> Signals:
    """Where the header contradicts the rows, in their number or their times, the rows count."""
    segments = _segments(path)
    first = segments[0]
    titles = [name.strip() for name in first["Channel names"]]
    kept = [n for n, name in enumerate(titles) if name not in ("X_Value", "Comment", "")]
    timed = [n for n, name in enumerate(titles) if name == "X_Value"]
    tables = [each["data"][:, : len(titles)] for each in segments]
    if any(each.shape[1] <= kept[-1] for each in tables) or np.isnan(tables[0][:, kept]).all():
        raise InputError(
            f"{path}: its rows do not hold the {len(kept)} channels that its header names; "
            "export it again"
        )

    def stated(key: str, segment: Segment = first) -> list[Any]:
        """By channel, without the cells between the channels of a file with several X columns."""
        return [*segment.get(key, []), *[""] * len(titles)][:: 2 if timed[1:] else 1][: len(kept)]

    step, start = (np.nan_to_num(stated(key)[0] or 0) for key in ("Delta_X", "X0"))
    steps = {each for segment in segments for each in stated("Delta_X", segment) if each}
    axes = [n for n in timed if np.isfinite(tables[0][0, n])]
    if (
        len({each for each in steps if each > 0}) > 1
        or any(each["Channel names"] != first["Channel names"] for each in segments)
        or any((abs(each[:, axes] - each[:, axes[:1]]) > step / 2).any() for each in tables)
    ):
        raise InputError(
            f"{path}: its channels or segments differ in their names or axes; "
            "export them to separate files"
        )
    kind: Kind = "frf" if stated("X_Dimension")[0].lower() == "frequency" else "time"
    units = tuple(unit.strip() for unit in stated("Y_Unit_Label"))
    values = np.concatenate([each[:, kept] for each in tables])
    signals = Signals(values, tuple(titles[n] for n in kept), units)
    if axes and len(values) > 1:
        parts = [each[:, axes[0]] for each in tables]
        spacing = float(np.median(np.diff(max(parts, key=len)))) if len(parts) < len(values) else 0
        if spacing and abs(spacing - step) > SAME_RATE * step + 2 * DECIMALS:
            note = f"the X column is used, though the header's Delta_X is {step:g}"
            signals, step = signals.noting(note), spacing
        if kind == "frf" or all(one[-1] < other[0] for one, other in pairwise(parts)):
            return replace(signals, kind=kind, axis=np.concatenate(parts))
    if kind == "time" and segments[1:]:
        signals = _apart(path, signals, segments, step)
    if kind == "time" and 0 < step < 1000 * DECIMALS and step == round(step, 6):
        return replace(signals, kind=kind, title_rate=1 / step).noting(
            f"Delta_X is rounded by up to {100 * DECIMALS / step:.2g} %; give --rate if you know it"
        )
    return _spaced(signals, kind, start, step)


def _segments(path: Path) -> list[Segment]:
    # Not lvm_read.read, which unpickles a file that it finds beside this one.
    from lvm_read import read_lines

    if path.stat().st_size > MAX_LVM_BYTES:
        raise InputError(f"{path}: larger than {MAX_LVM_BYTES // 10**6} MB; save it as TDMS")
    lines = (line for _, line in text_lines(path))
    title = next(lines, "")
    if not title.startswith(LVM_TITLE):
        raise InputError(f"{path}: does not start as an LVM file does; end its name in .txt")
    separator = "," if "," in title else "\t"
    file = read_lines(_tidy(chain([title], lines), separator), separator)
    segments = [file[n] for n in range(file["Segments"]) if len(file[n]["data"])]
    if not segments:
        raise InputError(f"{path}: holds no samples; export it again")
    return segments


def _tidy(lines: Iterator[str], separator: str) -> Iterator[str]:
    """The lines as lvm_read needs them: decimal points, and an empty row only before a segment.

    It trusts `Channels` and `X_Columns` over the rows, so the one is widened and the other dropped.
    """
    special = False
    for line in lines:
        line = line.rstrip(" ")
        if line.startswith(("***Start_Special", "***End_Special")):
            special = "Start" in line
        elif line.startswith(f"Channels{separator}") and not special:
            yield from ("\n", line + separator * MAX_COLUMNS)
        elif line.strip(separator) and not special and not line.startswith("X_Columns"):
            yield line if separator == "," or line.startswith("X_Value") else line.replace(",", ".")


def _apart(path: Path, signals: Signals, segments: list[Segment], step: float) -> Signals:
    """With NaN for the pauses between segments, which their X0 or else their Time shows."""
    counts = np.array([len(each["data"]) for each in segments])
    offsets = [each.get("X0", [np.nan])[0] for each in segments]
    clock = [stamp(each.get("Time", [""])[0].strip()) or 0 for each in segments]
    advances = np.diff(offsets) if (np.diff(offsets) > 0).all() else np.diff(clock) % DAY
    late = advances / step - counts[:-1] if 0 < step != 1 else 0 * advances
    pauses = np.where(late > np.maximum(1.5, LATE * counts[:-1]), np.rint(late), 0).astype(int)
    if not pauses.any():
        return signals.noting(f"{len(segments)} segments are joined end to end")
    require_size(path, (counts.sum() + pauses.sum()) * len(signals.names))
    rows = np.repeat(counts.cumsum()[:-1], pauses)
    return replace(signals, values=np.insert(signals.values, rows, np.nan, axis=0))


def _spaced(signals: Signals, kind: Kind, start: float, step: float) -> Signals:
    """LabVIEW writes a step of 1 for a signal that has no timing."""
    if not step > 0 or (step == 1 and kind == "time"):
        return signals
    axis = start + step * np.arange(len(signals.values)) if kind == "frf" else None
    return replace(signals, kind=kind, axis=axis, step=float(step))
