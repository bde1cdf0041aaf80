"""A library's store, and the cache of them."""

import hashlib
import os
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import platformdirs
import psutil

from vibscan.datasets.store import read_store, write_store
from vibscan.diagnosis.intact import IntactModes
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.tabulation import tabulate
from vibscan.structures.damage_grid import DamageGrid
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError

_TABLES = ("maps", "images", "singles", "pairs", "stacked", "local")
_PACKAGE = Path(__file__).parents[1]
_SOURCES = ("values", "fem", "structures", "dynamics", "diagnosis")
_STARTED = psutil.Process().create_time() + 1  # the system knows it to a second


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
    sources = sorted(file for part in _SOURCES for file in _PACKAGE.glob(f"{part}/*.py"))
    digest = hashlib.sha256(f"{tank.model_dump_json()} {fill!r} {max_hertz!r}".encode())
    digest.update(b"".join(map(Path.read_bytes, sources)))
    # After an edit or an upgrade, a running program's code is not that which the name stands for.
    if any(file.stat().st_ctime > _STARTED for file in sources):
        return tabulate(tank, fill, max_hertz, threads)
    folder = os.environ.get("VIBSCAN_CACHE") or platformdirs.user_cache_dir("vibscan")
    path = Path(folder, f"{digest.hexdigest()[:24]}.zarr")
    with suppress(InputError, OSError):  # absent, corrupt or unreadable
        return read_library(path)
    library = tabulate(tank, fill, max_hertz, threads)
    with suppress(InputError, OSError):  # a cache that cannot be written costs only time
        write_library(path, library)
    return library
