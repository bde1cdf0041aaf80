"""A campaign's two steps for each file: to read it once, and to judge it against the baselines."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic_core import to_jsonable_python

from vibscan.commands.diagnosing import judge_of, judged
from vibscan.commands.finding import Baseline, Finding, Judge
from vibscan.diagnosis.change_peaks import peaks_of
from vibscan.structures.reading import read_structure
from vibscan.study.runs import require_unedited
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel, Frf
from vibscan.values.modes import MeasuredModes

FORMAT = 1


class Reading(NamedTuple):
    """Of a refused file, `measured` is None and the note says why."""

    path: str
    measured: Frf | MeasuredModes | None
    notes: list[str]

    def hertz(self) -> list[float]:
        """Of its clear peaks, or of its modes."""
        if isinstance(self.measured, Frf):
            peaks = peaks_of(self.measured)
            return peaks.hertz[peaks.clear].tolist()
        return [] if self.measured is None else self.measured.hertz.tolist()


def campaign_judge(given: dict[str, Any], **options: Any) -> Judge[Any]:
    """The judge of the file at `path`, which must still describe the run's `structure`."""
    path = given["path"]
    judge = judge_of(path, **options)
    require_unedited(path, to_jsonable_python(read_structure(path)) == given["structure"])
    return judge


def measure(judge: Judge[Any], path: str, store: str | Path) -> None:
    """Keep what the file measures, or why it is refused, in a NumPy archive."""
    try:
        reading = Reading(path, *judge.read(path))
    except InputError as error:
        reading = Reading(path, None, [str(error)])
    fields = vars(reading.measured) if reading.measured else {}
    arrays = {key: x for key, x in fields.items() if isinstance(x, np.ndarray)}
    plain = {key: x for key, x in fields.items() if key not in arrays}
    about = {"format": FORMAT, "path": path, "notes": reading.notes, "hertz": reading.hertz()}
    np.savez(store, about=json.dumps(about | {"fields": plain}), allow_pickle=False, **arrays)


def stored(store: str | Path) -> Reading:
    about, fields = _opened(store)
    fields |= about["fields"]
    measured: Frf | MeasuredModes | None = None
    if "channels" in fields:
        fields["channels"] = tuple(map(Channel._make, fields["channels"]))
        measured = Frf(**fields)
    elif fields:
        measured = MeasuredModes(**fields)
    return Reading(about["path"], measured, about["notes"])


def overview(store: str | Path) -> dict[str, Any]:
    """The frequencies that a file shows, its notes, and whether it is refused."""
    about, arrays = _opened(store)
    return {"hertz": about["hertz"], "notes": about["notes"], "refused": not arrays}


def _opened(store: str | Path) -> tuple[dict[str, Any], dict[str, Any]]:
    cure = "delete it and run the study again"
    try:
        with Path(store).open("rb") as file:
            arrays = dict(np.load(file))
        about = json.loads(str(arrays.pop("about")))
    except Exception as error:  # the archive's checksums and its parser have errors of their own
        raise InputError(f"{store}: incomplete or corrupt ({error!s:.120}); {cure}") from None
    if about["format"] != FORMAT:
        raise InputError(f"{store}: is of another version of vibscan; {cure}")
    return about, arrays


def finding_of(
    judge: Judge[Any], record: Reading, baselines: Sequence[tuple[Reading, float | None]]
) -> Finding:
    """`baselines` come with their fills. A bad one is left out, and the reason names it."""
    if record.measured is None:
        return Finding("unknown", record.notes[0], refused=True, file=record.path)
    usable = [Baseline(x.path, x.measured, fill) for x, fill in baselines if x.measured]
    faults = [each.notes[0] for each, _ in baselines if not each.measured]
    try:
        verdict_on = judge.against(usable)
    except InputError:
        alone = [_against(judge, [each], faults) for each in usable]
        usable = [each for each, fits in zip(usable, alone, strict=True) if fits]
        if not (retried := _against(judge, usable, faults)):
            return Finding("unknown", "; ".join(faults), refused=True, file=record.path)
        verdict_on = retried
    notes = [*record.notes, *(f"a baseline is left out: {fault}" for fault in faults)]
    return judged(verdict_on, record.path, record.measured, notes)


def _against(
    judge: Judge[Any], baselines: list[Baseline[Any]], faults: list[str]
) -> Callable[[Any], Finding] | None:
    try:
        return judge.against(baselines)
    except InputError as error:
        faults.append(str(error))
        return None
