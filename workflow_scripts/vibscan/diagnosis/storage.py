"""A library's store, and the cache of them."""

import hashlib
import os
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import platformdirs

from vibscan.datasets.store import read_store, write_store
from vibscan.diagnosis.intact import IntactModes
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.tabulation import tabulate
from vibscan.structures.damage_grid import DamageGrid
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError

_TABLES = ("maps", "images", "singles", "pairs", "stacked", "local")
_PACKAGE = Path(__file__).parents[1]
_SOURCES = (
    "values/*",
    "fem/*",
    "structures/*",
    "dynamics/*",
    "diagnosis/intact",
    "diagnosis/library",
    "diagnosis/tabulation",
)


def write_library(path: str | Path, library: Library) -> None:
    arrays = {field.name: getattr(library.intact, field.name) for field in fields(IntactModes)}
    arrays |= {name: getattr(library, name) for name in _TABLES}
    attributes = {"grid": dict(library.grid), "max_hertz": library.max_hertz}
    write_store(path, "library", arrays, attributes)


def read_library(path: str | Path) -> Library:
    arrays, attributes = read_store(path, "library")
    intact: dict[str, Any] = {each.name: arrays[each.name][()] for each in fields(IntactModes)}
    return Library(
        DamageGrid(**attributes["grid"]),
        attributes["max_hertz"],
        IntactModes(**intact),
        *(arrays[name] for name in _TABLES),
    )


def cached_library(tank: Tank, fill: float, max_hertz: float, threads: int) -> Library:
    """The library, under a name that changes with the tank, the band and the code that makes it."""
    digest = hashlib.sha256(f"{tank.model_dump_json()} {fill!r} {max_hertz!r}".encode())
    for file in sorted(file for pattern in _SOURCES for file in _PACKAGE.glob(f"{pattern}.py")):
        digest.update(file.read_bytes())
    folder = os.environ.get("VIBSCAN_CACHE") or platformdirs.user_cache_dir("vibscan")
    path = Path(folder, f"{digest.hexdigest()[:24]}.zarr")
    with suppress(InputError):  # absent or corrupt
        return read_library(path)
    library = tabulate(tank, fill, max_hertz, threads)
    with suppress(OSError):  # a cache that cannot be written costs only time
        write_library(path, library)
    return library
