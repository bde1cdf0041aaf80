"""The record that each result has of its study, seed and versions."""

import hashlib
import json
import platform
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from vibscan import __version__
from vibscan.study.runs import checksum
from vibscan.values.errors import InputError

FORMAT_VERSION = 1
# Those that can change a number or a picture. A name stands for its builds too, as xgboost-cpu.
LIBRARIES = [
    *("numpy", "scipy", "pypardiso", "mkl", "scikit-learn", "xgboost", "catboost", "tensorflow"),
    *("pygad", "zarr", "pandas", "matplotlib", "snakemake"),
]


def versions() -> dict[str, str]:
    found = {"vibscan": __version__, "python": platform.python_version()}
    for name in LIBRARIES:
        builds = [*distributions(name=f"{name}-cpu"), *distributions(name=name)]
        found |= {name: builds[0].version} if builds else {}
    return found


def record_of(result: Path, results: Path) -> Path:
    """A store carries its record with it. A table or a figure has it under provenance/."""
    if result.is_dir():
        return result / "provenance.json"
    return results / "provenance" / f"{result.relative_to(results)}.json"


def lineage(parameters: Iterable[object], parents: Iterable[str | None]) -> str:
    """A hash of all that decides a result: its settings and code, and its inputs' lineages."""
    return hashlib.sha256(json.dumps([list(parameters), list(parents)]).encode()).hexdigest()[:32]


def recorded_lineage(result: Path, results: Path) -> str | None:
    try:
        return json.loads(record_of(result, results).read_bytes())["lineage"]
    except (OSError, ValueError, KeyError):  # absent, or cut short
        return None


def write_records(outputs: Iterable[str], results: Path, origin: dict[str, Any]) -> None:
    shared = {"format_version": FORMAT_VERSION, "versions": versions(), **origin}
    for result in filter(Path.exists, map(Path, outputs)):
        record = record_of(result, results)
        record.parent.mkdir(parents=True, exist_ok=True)
        own = {"sha256": checksum(result)} if result.is_file() else {}
        record.write_text(json.dumps(own | shared, indent=1), encoding="utf-8")


def require_unchanged(inputs: Iterable[str], results: Path) -> None:
    """Refuse a file that differs from what its job wrote. A store checks itself as it is read."""
    for file in filter(Path.is_file, map(Path, inputs)):
        record = record_of(file, results)
        if record.exists() and checksum(file).encode() not in record.read_bytes():
            raise InputError(
                f"{file}: has changed since it was made; move or delete it and run the study again"
            )
