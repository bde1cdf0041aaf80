"""One run of a study: its hold on the results' folder, and what it started from."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vibscan.measurements.output import MAKE_ROOM, make_folder, whole_file, writing
from vibscan.values.errors import InputError

RUN = "provenance/run.json"
LOCKS = Path(".snakemake/vibscan")
_AGAIN = "run the same command again, which redoes only what the change outdates"


def checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def describe_run(study: dict[str, Any], folders: Iterable[Path]) -> dict[str, Any]:
    """The study, the time, and a checksum of each Python file in the folders."""
    files = {file.resolve() for folder in folders for file in folder.rglob("*.py")}
    sources = {str(file): checksum(file)[:16] for file in sorted(files)}
    return {"study": study, "started": datetime.now(UTC).isoformat(), "sources": sources}


def begin_run(results: Path, run: dict[str, Any]) -> FileLock:
    """Take the study's folder for as long as the returned lock, or this process, lives."""
    lock = FileLock(LOCKS / f"{results.name}.lock", blocking=False, thread_local=False)
    with writing(LOCKS):
        try:
            lock.acquire()
        except Timeout:
            cure = "wait for it, or give this study another name"
            raise InputError(f"{results}: another run is at work here; {cure}") from None
    make_folder((results / RUN).parent)
    # What killed jobs had half written.
    for draft in list(results.rglob(".vibscan.*")):
        shutil.rmtree(draft, ignore_errors=True)
    with whole_file(results / RUN) as draft:
        draft.write_text(json.dumps(run, indent=1), encoding="utf-8")
    return lock


def read_run(results: Path) -> dict[str, Any]:
    try:
        return json.loads((results / RUN).read_bytes())
    except (OSError, ValueError):
        raise InputError(f"{results / RUN}: was lost during the run; {_AGAIN}") from None


def require_same_study(results: Path, study: dict[str, Any]) -> None:
    """A job on a cluster reads the study's files anew, maybe hours after its run began."""
    require_unedited("the study or its structure", read_run(results)["study"] == study)


def require_same_sources(run: dict[str, Any], files: Iterable[str]) -> None:
    """Snakemake would record the work of edited code under the hash of the old."""
    for file in map(os.path.realpath, files):
        if file in run["sources"]:
            require_unedited(file, checksum(Path(file)).startswith(run["sources"][file]))


def require_unedited(what: object, same: bool) -> None:
    if not same:
        raise InputError(f"{what}: was edited during the run; {_AGAIN}")


def point_to_full_disk() -> None:
    """Snakemake's own writes fail there in many ways, none of which names the cure."""
    if (free := shutil.disk_usage(".").free / 1e6) < 10:
        print(f"The disk has {free:.1f} MB left. If the run failed, {MAKE_ROOM}.", file=sys.stderr)
