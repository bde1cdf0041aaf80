"""LabVIEW's files: TDMS and LVM."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from vibscan.measurements.cells import number
from vibscan.measurements.clock import SAME_RATE
from vibscan.measurements.layout import Line
from vibscan.measurements.signals import Kind, Signals, require_size, side_by_side
from vibscan.measurements.table import parse_table, text_lines
from vibscan.values.errors import InputError


def read_tdms(path: Path, group: str | None) -> Signals:
    """The scaled channels of the named group, or of all groups if they are sampled alike."""
    from nptdms import TdmsFile

    with TdmsFile.open(path) as file:
        every = [each for part in file.groups() for each in part.channels() if len(each)]
        channels = [
            each
            for each in every
            if group in (None, each.group_name) and each.dtype.kind in "iufcM"
        ]
        groups = ", ".join(dict.fromkeys(each.group_name for each in every))
        if not every:
            raise InputError(f"{path}: holds no samples; export it again")
        steps = {each.properties.get("wf_increment") for each in channels} - {None}
        several = len({each.group_name for each in channels}) > 1
        if not channels or (several and (len(steps) > 1 or len(set(map(len, channels))) > 1)):
            raise InputError(f"{path}: give --variable, as one of the groups {groups}")
        if len(steps) > 1:
            raise InputError(f"{path}: its channels differ in rate; export them to separate groups")
        require_size(path, sum(map(len, channels)))
        series = [each[:] for each in channels]
        cut = file.file_status.incomplete_final_segment
    names = [f"{each.group_name}/{each.name}" if several else each.name for each in channels]
    units = [str(each.properties.get("unit_string", "")) for each in channels]
    for n, each in enumerate(series):
        if each.dtype.kind == "M":
            series[n], names[n], units[n] = (each - each[0]) / np.timedelta64(1, "s"), "time", "s"
    signals = Signals(side_by_side(path, series), tuple(names), tuple(units))
    first = channels[0].properties
    spectrum = str(first.get("wf_xunit_string")).lower() == "hz"
    signals = _spaced(signals, spectrum, first.get("wf_start_offset", 0), min(steps, default=0))
    return signals.noting("the file is cut short, and is read up to there") if cut else signals


def read_lvm(path: Path) -> Signals:
    """Where the header contradicts the rows, in their number or their times, the rows count."""
    lines = text_lines(path)
    _, title = next(lines, (1, ""))
    if not title.startswith("LabVIEW Measurement"):
        raise InputError(f"{path}: does not start as an LVM file does; end its name in .txt")
    separator = "," if "," in title else "\t"
    segments: list[dict[str, list[str]]] = []
    signals = parse_table(path, _lvm_rows(path, lines, separator, segments), separator)
    header = segments[0]
    titles = header["X_Value"]
    if len(signals.names) != len(titles):
        raise InputError(f"{path}: a channel holds text; export only numbers")

    def stated(key: str) -> list[str]:
        """By column. The header's cells stand over the channels, or over their X columns."""
        cells = header.get(key, [""]) + [""] * len(titles)
        shift = titles.count("X_Value") > 1
        return [cells[n] or (cells[n - 1] if shift and n > 1 else "") for n in range(len(titles))]

    kept = [n for n, name in enumerate(titles) if name != "X_Value"]
    axes = [n for n in range(len(titles)) if n not in kept and np.isfinite(signals.values[0, n])]
    units, steps, starts = map(stated, ("Y_Unit_Label", "Delta_X", "X0"))
    step, start = (np.nan_to_num(number(each[kept[0]]) or 0).real for each in (steps, starts))
    values = signals.values
    signals = replace(signals, names=tuple(titles), units=tuple(units)).columns(kept)
    axis = values[:, axes[0]].real if axes else None
    if len({steps[n] for n in kept} - {""}) > 1 or any(
        np.nanmax(abs(values[:, n] - axis)) > step / 2 for n in axes[1:]
    ):
        raise InputError(
            f"{path}: its channels differ in their axes; export them to separate files"
        )
    spectrum = stated("X_Dimension")[kept[0]].lower() == "frequency"
    if axis is None or len(axis) < 2:
        if len(segments) > 1:
            signals = signals.noting(f"{len(segments)} segments are joined end to end")
        return _spaced(signals, spectrum, start, step)
    if abs(np.median(np.diff(axis)) - step) > SAME_RATE * step + 1e-6:  # LabVIEW's six decimals
        signals = signals.noting(f"the X column is used, though the header's Delta_X is {step:g}")
    return replace(signals, kind="frf" if spectrum else "time", axis=axis)


def _lvm_rows(
    path: Path, lines: Iterator[Line], separator: str, segments: list[dict[str, list[str]]]
) -> Iterator[Line]:
    """One row of names and the rows of numbers, without comments. Headers go into `segments`."""
    header: dict[str, list[str]] = {}
    for place, line in lines:
        cells = [cell.strip() for cell in line.split(separator)]
        if cells[0] == "X_Value":
            titles = [cell for cell in cells if cell not in ("Comment", "")]
            segments.append(header | {"X_Value": titles})
            header = {}
            if any(segments[-1].get(key) != segments[0].get(key) for key in ("X_Value", "Delta_X")):
                raise InputError(
                    f"{path}, line {place}: this segment has other channels or another step than "
                    "the first; export them to separate files"
                )
            if len(segments) == 1:
                yield place, separator.join(titles)
        elif header or not segments or cells[0] in ("Channels", "Notes", "***Start_Special***"):
            header[cells[0]] = cells
            if segments and cells[0] == "***End_Special***" and "Channels" not in header:
                header = {}
        else:
            yield place, separator.join(cells[: len(segments[0]["X_Value"])])


def _spaced(signals: Signals, spectrum: bool, start: float, step: float) -> Signals:
    """LabVIEW writes a step of 1 for a signal that has no timing."""
    if not step > 0 or (step == 1 and not spectrum):
        return signals
    kind: Kind = "frf" if spectrum else "time"
    axis = start + step * np.arange(len(signals.values)) if spectrum else None
    return replace(signals, kind=kind, axis=axis, step=float(step))
