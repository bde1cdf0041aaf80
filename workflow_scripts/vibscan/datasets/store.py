"""Zarr stores that are either whole or refused."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from vibscan.measurements.output import make_folder, whole_folder
from vibscan.values.errors import InputError

FORMAT_VERSION = 1
CHUNK_BYTES = 2**25
_CURE = "delete this folder and run the study again"


def write_store(
    path: str | Path, kind: str, arrays: dict[str, np.ndarray], attributes: dict[str, Any]
) -> None:
    """Write arrays and JSON attributes as a Zarr group, which appears only once it is complete."""
    import zarr

    make_folder(Path(path).parent)
    with whole_folder(path) as draft:
        group = zarr.open_group(draft, mode="w")
        checksums = {}
        for name, given in arrays.items():
            array = np.asarray(given)
            if array.dtype.kind in "UT":
                array = array.astype(np.dtypes.StringDType())
            group.create_array(name, data=array, chunks=_chunks(array))
            checksums[name] = _array_checksum(array)
        header = {"kind": kind, "arrays": checksums, "attributes": attributes}
        header = json.loads(json.dumps(header))
        group.attrs.put(header | {"format_version": FORMAT_VERSION, "checksum": _checksum(header)})


def read_store(path: str | Path, kind: str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The arrays and attributes that were written, or an InputError if any bit of them differs."""
    import zarr

    if not Path(path).is_dir():
        raise InputError(f"{path}: no such store; run the study to make it")
    try:
        group = zarr.open_group(Path(path), mode="r")
        header: dict[str, Any] = dict(group.attrs)
        version, checksum = header.pop("format_version"), header.pop("checksum")
        if version != FORMAT_VERSION:
            raise InputError(f"{path}: format version {version}, not {FORMAT_VERSION}; {_CURE}")
        if checksum != _checksum(header):
            raise ValueError("the attributes differ from their checksum")
        if header["kind"] != kind:
            raise InputError(f"{path}: holds {header['kind']}; give a store of {kind}")
        arrays = {}
        for name, expected in header["arrays"].items():
            array = np.asarray(zarr.open_array(Path(path, name), mode="r")[...])
            # Zarr reads a missing chunk as zeros, so only a checksum of the values can tell.
            if _array_checksum(array) != expected:
                raise ValueError(f"'{name}' differs from its checksum")
            arrays[name] = np.array(array.tolist(), str) if array.dtype.kind == "T" else array
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each codec and parser has errors of its own.
        raise InputError(f"{path}: incomplete or corrupt ({error}); {_CURE}") from None
    return arrays, header["attributes"]


def _chunks(array: np.ndarray) -> tuple[int, ...]:
    """Few files, each of whole rows."""
    sizes = [max(size, 1) for size in array.shape]
    rows = max(1, CHUNK_BYTES // (array.itemsize * int(np.prod(sizes[1:]))))
    return (min(sizes[0], rows), *sizes[1:]) if sizes else ()


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _array_checksum(array: np.ndarray) -> str:
    if array.dtype.kind == "T":
        return _checksum(array.tolist())
    values = hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()
    return _checksum([array.dtype.str, array.shape, values])
