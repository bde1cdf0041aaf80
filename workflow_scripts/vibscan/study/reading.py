"""The reading of study files. A study's `kind` picks its settings."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from vibscan.values.errors import InputError, naming
from vibscan.values.settings import read_yaml

# The module whose `study_of(given, source)` checks a study. What it returns has `settings`.
# Its `require_room(study)`, if any, checks this machine's memory.
KINDS = {
    "tank": "tank_reading",
    "damping": "damping_settings",
    "frame": "frames.settings",
    "external": "external",
    "monitor": "monitor_settings",
}


def read_study(
    files: Sequence[Path], overrides: Mapping[str, Any] | None = None, runs_here: bool = True
) -> Any:
    """The study that the files describe, each amending the one before, and `overrides` last.

    If it `runs_here`, and not on a cluster, it must fit in this machine's memory.
    """
    stem = files[-1].stem
    given: dict[str, Any] = {"name": "default" if stem == "config" else stem}
    for file in files:
        content = read_yaml(file)
        frames = content["frames"].values() if isinstance(content.get("frames"), dict) else ()
        for part in (content, *frames):
            if isinstance(part, dict) and isinstance(part.get("structure"), str):
                part["structure"] = file.parent / Path(part["structure"]).expanduser()
        tables = content["predictions"] if isinstance(content.get("predictions"), dict) else {}
        named = [(content, key) for key in ("labels", "records", "mapping")]
        for part, key in [*named, *((tables, name) for name in tables)]:
            if isinstance(part.get(key), str):
                part[key] = file.parent / Path(part[key]).expanduser()
        given = _amended(given, content)
    source = ", ".join(map(str, files)) + (" with --config" if overrides else "")
    given = _amended(given, overrides or {})
    kind = str(given.get("kind", "tank")).lower()
    if kind not in KINDS:
        raise InputError(f"{source}: kind: use one of {', '.join(KINDS)}, not '{given['kind']}'")
    module = import_module(f"vibscan.study.{KINDS[kind]}")
    study = module.study_of(given, source)
    if runs_here and hasattr(module, "require_room"):
        with naming(source):
            module.require_room(study)
    return study


def _amended(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _amended(base[key], value) if nested else value
    return merged
