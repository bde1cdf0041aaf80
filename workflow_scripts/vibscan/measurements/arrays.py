"""Arrays in the files of NumPy and MATLAB."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from operator import eq
from pathlib import Path
from typing import Any

import numpy as np

from vibscan.measurements.axis import Axis, axis_named
from vibscan.measurements.signals import (
    RIVAL,
    Signals,
    letters,
    listed,
    matched,
    require_size,
    side_by_side,
)
from vibscan.values.errors import InputError

RATE = re.compile("(fs|rate|fsamp(le)?|samp(le|ling)?(rate|freq(uency)?))(hz)?")

Variables = Iterator[tuple[str, Any]]


def read_npy(path: Path) -> Signals:
    """Mapped into memory; a change to the values never reaches the file."""
    array = np.load(path, mmap_mode="c")
    if names := array.dtype.names:
        values = side_by_side(path, [array[name] for name in names])
        return Signals(values, names, ("",) * len(names))
    return _signals(path, {"": array})


def read_npz(path: Path, variable: str | None) -> Signals:
    arrays = {}
    with np.load(path) as archive:
        require_size(path, sum(each.file_size for each in archive.zip.infolist()) / 8)
        for name in archive:
            with suppress(ValueError):  # a pickled object, which is never loaded
                arrays[name] = archive[name]
    for name in [name for name in arrays if arrays[name].dtype.kind in "Mm"]:
        times = arrays.pop(name).ravel()
        arrays["time_s"] = (times - times[:1]) / np.timedelta64(1, "s")
    return _among(path, arrays, variable)


def read_mat(path: Path, variable: str | None) -> Signals:
    from scipy.io import matlab

    if matlab.matfile_version(path)[0] == 2:
        import h5py

        with h5py.File(path) as file:
            return _among(path, dict(_datasets(file)), variable)
    require_size(path, sum(np.prod(shape) for _, shape, _ in matlab.whosmat(path)))
    return _among(path, dict(_fields(matlab.loadmat(path, simplify_cells=True))), variable)


def _fields(value: Any, name: str = "") -> Variables:
    """The arrays in structs and cells, named like `run.2.data`."""
    if isinstance(value, list) or (isinstance(value, np.ndarray) and value.dtype == object):
        value = dict(enumerate(value if isinstance(value, list) else value.ravel("F"), 1))
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _fields(member, f"{name}.{key}".lstrip("."))
    elif isinstance(value, np.ndarray | float | int) and not name.startswith("__"):
        yield name, np.asarray(value)


def _datasets(item: Any, name: str = "") -> Variables:
    """The arrays of a version 7.3 file, not yet loaded, and named as in `_fields`."""
    if name.startswith("#") or item.attrs.get("MATLAB_class") in (b"char", b"logical"):
        return
    if hasattr(item, "items"):
        for key, member in item.items():
            yield from _datasets(member, f"{name}.{key}".lstrip("."))
    elif item.dtype == object:  # references: a cell, or else one field of an array of structs
        struct, dot, field = name.rpartition(".")
        for n, member in enumerate(item[()].ravel(), 1):
            own = f"{name}.{n}" if "MATLAB_class" in item.attrs else f"{struct}{dot}{n}.{field}"
            yield from _datasets(item.file[member], own)
    elif not {"MATLAB_empty", "MATLAB_object_decode"} & set(item.attrs):
        yield name, item


def _loaded(path: Path, array: Any) -> np.ndarray:
    if not isinstance(array, np.ndarray):
        require_size(path, array.size)
        array = np.transpose(array[()])  # MATLAB's order is the reverse of HDF5's
    return array["real"] + 1j * array["imag"] if array.dtype.names else array


def _among(path: Path, variables: Mapping[str, Any], variable: str | None) -> Signals:
    """The chosen or the only long array, with the axis or the rate that is saved beside it."""
    arrays = {
        name: array
        for name, array in variables.items()
        if array.size and (array.dtype.kind in "iufc" or array.dtype.names == ("real", "imag"))
    }
    lengths = {name: max(array.shape) for name, array in arrays.items() if array.size > 1}
    axes: dict[str, Axis] = {}
    for name, length in lengths.items():
        own = name.rpartition(".")[2]
        if length == arrays[name].size and (meaning := axis_named(own, "Hz" * (own == "f"))):
            axes[name] = meaning
    if variable is None:
        longest = max((lengths[name] for name in lengths if name not in axes), default=0)
        names = [name for name in lengths if name not in axes and lengths[name] > RIVAL * longest]
    else:
        names = [list(lengths)[n] for n in matched(variable, list(lengths))]
    if not lengths:
        raise InputError(f"{path}: holds no array of numbers; save the signals as a plain matrix")
    if not names or (variable is None and names[1:]):
        sizes = [
            f"{name} ({lengths[name]} × {arrays[name].size // lengths[name]})"
            for name in sorted(lengths, key=lambda name: -lengths[name])
        ]
        fault = "holds several arrays" if variable is None else f"has no array {variable!r:.60}"
        raise InputError(f"{path}: {fault}; give --variable, as one or more of {listed(sizes)}")

    near = _near(names[0], list(arrays), [name for name in lengths if name not in axes])
    beside = [name for name in near if lengths.get(name) in arrays[names[0]].shape and name in axes]
    taken = {name: _loaded(path, arrays[name]) for name in names}
    signals = _signals(path, taken, lengths[beside[0]] if beside else None)
    if variable is None and len(lengths) - len(axes) > 1:
        signals = signals.noting(f"{names[0]} is read, as by far the longest array")
    complex_values = np.iscomplexobj(signals.values)
    for name in sorted(beside, key=lambda name: (axes[name].kind == "frf") != complex_values):
        (kind, factor, bare), axis = axes[name], _loaded(path, arrays[name]).ravel()
        if name not in names and len(axis) == len(signals.values) and axis[-1] > axis[0]:
            return replace(signals, kind=kind, axis=axis.real.astype(float) * factor, bare=bare)
    for name in near:
        own = letters(name.rpartition(".")[2])
        rate = RATE.fullmatch(own)
        if name not in lengths and (own == "df" if complex_values else rate or own == "dt"):
            number = float(_loaded(path, arrays[name]).real.item())
            if 0 < number < np.inf:
                step = 1 / number if rate else number
                if name.rpartition(".")[0] not in ("", names[0].rpartition(".")[0]):
                    signals = signals.noting(f"the step comes from {name}")
                return replace(signals, kind="frf" if complex_values else "time", step=step)
    return signals


def _near(chosen: str, names: list[str], signals: list[str]) -> list[str]:
    """The variables that may give the axis or the rate of the `chosen` one, the nearest first.

    They are in its struct, in one around it, or in one such as `info` that has no `signals`.
    """
    homes = {name: name[: name.rfind(".") + 1] for name in names}
    foreign = tuple(homes[name] for name in signals if not chosen.startswith(homes[name]))
    near = [name for name in names if not name.startswith(foreign)]
    shared = {name: sum(map(eq, homes[name].split("."), chosen.split("."))) for name in near}
    return sorted(near, key=lambda name: (-shared[name], len(homes[name])))


def _signals(path: Path, arrays: Mapping[str, np.ndarray], rows: int | None = None) -> Signals:
    """The arrays side by side. The samples run along the longer side, unless `rows` is known."""
    parts, names = [], []
    for name, array in arrays.items():
        array = array.squeeze()
        if array.dtype.kind not in "iufc" or array.ndim not in (1, 2) or not array.size:
            raise InputError(
                f"{path}: {name or 'the array'} has the shape {array.shape} and the type "
                f"{array.dtype}; save numbers as samples × channels"
            )
        array = array.reshape(len(array), -1)
        length = rows if rows in array.shape else max(array.shape)
        parts.append(array if len(array) == length else array.T)
        width = parts[-1].shape[1]
        names += [f"{name} {n + 1}" if name and width > 1 else name for n in range(width)]
    if len(set(map(len, parts))) > 1:
        raise InputError(f"{path}: --variable: the arrays differ in length; give ones that match")
    values = parts[0] if len(parts) == 1 else np.hstack(parts)
    return Signals(values, tuple(names), ("",) * len(names))
