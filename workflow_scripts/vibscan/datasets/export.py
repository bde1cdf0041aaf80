"""A study's datasets as one Zarr group, laid out for xarray. docs/research.md describes it."""

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vibscan.datasets.records import Records, read_records
from vibscan.measurements.output import whole_folder, writing
from vibscan.values.errors import InputError

FORMAT, FORMAT_VERSION = "vibscan dataset", 1
INDEX = "datasets/full_band.json"
CHUNK_BYTES = 2**22
_CURE = "run the study with the target full_band, as in `vibscan run all full_band`"
_DESCRIPTIONS: dict[str, dict[str, Any]] = {
    "response": {"long_name": "receptance, for motion as exp(iωt)", "units": "m/N"},
    "frequency": {"long_name": "frequency of the line", "units": "Hz"},
    "record": {"long_name": "name of the record in a table of predictions"},
    "line": {"long_name": "index of the line in the band"},
    "channel": {"long_name": "name of the channel"},
    "set": {"long_name": "1 and 2 are for training, and 3 is the test"},
    "source": {"long_name": "the model of a training record, or the condition of a test record"},
    "scenario": {"long_name": "name of the damage"},
    "group": {"long_name": "records that are alike, such as rotated and mirrored twins"},
    "validation": {"long_name": "whether the record stops the study's training"},
    "fill": {"long_name": "liquid height over the wall's", "units": "1"},
}


class Part(NamedTuple):
    """One of the study's stores. Its `path` starts at the study's folder of results."""

    path: str
    set: int
    source: str


def write_index(results: Path, parts: Iterable[Part], study: dict[str, Any]) -> None:
    """List the stores that belong together, since the folder may hold those of earlier runs too."""
    listed = [[*part, _checksum(results / part.path)] for part in parts]
    index = {"format_version": FORMAT_VERSION, "study": study, "parts": listed}
    (results / INDEX).write_text(json.dumps(index, indent=1), encoding="utf-8")


def read_index(results: Path) -> tuple[list[Part], dict[str, Any]]:
    """The stores and the study's description, if no store has changed since they were listed."""
    try:
        index = json.loads((results / INDEX).read_bytes())
        parts = {Part(*part): checksum for *part, checksum in index["parts"]}
        fresh = all(_checksum(results / part.path) == parts[part] for part in parts)
        if fresh and index["format_version"] == FORMAT_VERSION:
            return list(parts), index["study"]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{results}: lacks the full band of its sets; {_CURE}") from None
    raise InputError(f"{results}: its datasets have changed since they were listed; {_CURE}")


def write_dataset(
    out: Path, results: Path, parts: Iterable[Part], study: dict[str, Any]
) -> dict[str, int]:
    """Write the parts one at a time, and give the size of each dimension."""
    import zarr

    with _draft_for(out) as draft:
        group = zarr.open_group(draft, mode="w")
        arrays: dict[str, Any] = {}

        def append(name: str, dimensions: Sequence[str], values: np.ndarray) -> None:
            if values.dtype.kind == "U":
                values = values.astype(np.dtypes.StringDType())
            if name not in arrays:
                rows = min(max(CHUNK_BYTES // values[:1].nbytes, 1), 4096)
                arrays[name] = group.create_array(
                    name,
                    shape=(0, *values.shape[1:]),
                    dtype=values.dtype,
                    chunks=(rows, *values.shape[1:]),
                    dimension_names=dimensions,
                    attributes=_DESCRIPTIONS.get(name, {"long_name": "class of the damage"}),
                )
            arrays[name].append(values)

        for part in parts:
            records = read_records([results / part.path])
            append("response", ["record", "line", "channel"], records.response)
            append("frequency", ["record", "line"], records.hertz)
            for name, column in _columns(part, records).items():
                append(name, ["record"], column)
        append("line", ["line"], records.lines)
        append("channel", ["channel"], np.array(records.channels))
        coordinates = [name for name in arrays if name in _DESCRIPTIONS and name != "response"]
        described: dict[str, Any] = study | {"format": FORMAT, "format_version": FORMAT_VERSION}
        described |= {"arrays": list(arrays), "coordinates": " ".join(coordinates)}
        structure = {"structure": json.dumps(records.structure)} if records.structure else {}
        group.attrs.put(described | structure)
        # xarray warns without the consolidated metadata, and Zarr with them.
        with warnings.catch_warnings(action="ignore"):
            zarr.consolidate_metadata(draft)
    return dict(zip(("record", "line", "channel"), arrays["response"].shape, strict=True))


def _columns(part: Part, records: Records) -> dict[str, np.ndarray]:
    columns = records.scenarios.columns()
    columns["group"] = columns.pop("symmetry_class")
    columns["record"] = np.array([f"{part.source}/{name}" for name in records.names])
    columns["set"] = np.full(len(records.fill), part.set)
    columns["source"] = np.full(len(records.fill), part.source)
    return columns | ({"fill": records.fill} if records.structure else {})


def _checksum(store: Path) -> str:
    return json.loads((store / "zarr.json").read_bytes())["attributes"]["checksum"]


@contextmanager
def _draft_for(out: Path) -> Iterator[Path]:
    with writing(out):
        _require_own(out)
    with whole_folder(out) as draft:
        yield draft
        _require_own(out)


def _require_own(out: Path) -> None:
    """Only an earlier export may be replaced, and only while nothing has been added to it."""
    try:
        described = json.loads((out / "zarr.json").read_bytes())["attributes"]
        entries = {each.name for each in out.iterdir()}
        own = described["format"] == FORMAT and entries <= {"zarr.json", *described["arrays"]}
    except (OSError, ValueError, KeyError, TypeError):
        own = False
    if out.exists() and not own:
        raise InputError(f"{out}: exists, and is not just an earlier export; give another name")
