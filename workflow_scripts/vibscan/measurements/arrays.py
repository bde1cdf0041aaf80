"""Arrays in the files of NumPy and MATLAB."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from vibscan.measurements.axis import Axis, axis_named
from vibscan.measurements.signals import Signals, letters, require_size, side_by_side
from vibscan.values.errors import InputError

RATES = ("fs", "rate", "samplerate", "samplingrate", "samplingfrequency", "fsample", "fsamp")
RIVAL = 0.1  # an array this much shorter than the longest is no rival to it

Variables = Iterator[tuple[str, Any]]


def read_npy(path: Path) -> Signals:
    """Mapped into memory; a change to the values never reaches the file."""
    array = np.load(path, mmap_mode="c")
    if names := array.dtype.names:
        values = side_by_side(path, [array[name] for name in names])
        return Signals(values, names, ("",) * len(names))
    return _signals(path, {"": array})


def read_npz(path: Path, variable: str | None) -> Signals:
    with np.load(path) as archive:
        require_size(path, sum(each.file_size for each in archive.zip.infolist()) / 8)
        return _among(path, dict(archive), variable)


def read_mat(path: Path, variable: str | None) -> Signals:
    from scipy.io import matlab

    if matlab.matfile_version(path)[0] == 2:
        import h5py

        with h5py.File(path) as file:
            return _among(path, dict(_datasets(file)), variable)
    require_size(path, sum(np.prod(shape) for _, shape, _ in matlab.whosmat(path)))
    return _among(path, dict(_fields(matlab.loadmat(path, simplify_cells=True))), variable)


def _fields(struct: Mapping[str, Any], prefix: str = "") -> Variables:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray | float | int) and not name.startswith("__"):
            yield prefix + name, np.asarray(value)


def _datasets(group: Any, prefix: str = "") -> Variables:
    """The arrays of a version 7.3 file, not yet loaded."""
    for name, item in group.items():
        if name.startswith("#") or item.attrs.get("MATLAB_class") in (b"char", b"logical"):
            continue
        if hasattr(item, "items"):
            yield from _datasets(item, f"{prefix}{name}.")
        elif not {"MATLAB_empty", "MATLAB_object_decode"} & set(item.attrs):
            yield prefix + name, item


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
        names = [name.strip() for name in variable.split(",")]
    if not lengths:
        raise InputError(f"{path}: holds no array of numbers; save the signals as a plain matrix")
    if not set(names) <= set(lengths) or (variable is None and len(names) != 1):
        listed = ", ".join(
            f"{name} ({lengths[name]} × {arrays[name].size // lengths[name]})"
            for name in sorted(lengths, key=lambda name: -lengths[name])[:20]
        )
        fault = "holds several arrays" if variable is None else f"has no array {variable!r:.60}"
        raise InputError(f"{path}: {fault}; give --variable, as one or more of {listed}")

    # Of an axis or a rate in several structs, that in the signals' own comes first.
    home = names[0].rpartition(".")[0]
    near = [name for name in arrays if name.rpartition(".")[0] in (home, "")]
    near.sort(key=lambda name: "." not in name)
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
        if name not in lengths and own in (("df",) if complex_values else (*RATES, "dt")):
            number = float(_loaded(path, arrays[name]).real.item())
            if 0 < number < np.inf:
                step = 1 / number if own in RATES else number
                return replace(signals, kind="frf" if complex_values else "time", step=step)
    return signals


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
