"""From files of measurements to verdicts, for a tank or a frame."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from vibscan.commands.common import (
    as_paths,
    one_thread,
    refuse_fill,
    require_band,
    require_false_alarm,
    require_fill,
)
from vibscan.commands.finding import Baseline, Finding, Judge, Measured
from vibscan.measurements.mapping import ColumnMap, read_mapping
from vibscan.measurements.output import make_folder
from vibscan.structures.reading import read_structure
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError, naming
from vibscan.values.frf import UNITS, Quantity
from vibscan.values.verdict import FALSE_ALARM


def diagnose(
    structure: str | Path,
    files: str | Path | Iterable[str | Path],
    *,
    baseline: str | Path | Iterable[str | Path] | None = None,
    baseline_fill: float | Sequence[float] | None = None,
    plot: str | Path | None = None,
    progress: Callable[[str], object] = lambda _: None,
    **options: Any,
) -> list[Finding]:
    """A finding for each file of measurements on the tank or frame in the YAML file `structure`.

    A tank's files hold responses or a hammer or shaker test, and a frame's a time record or a
    table of modes. `baseline` is one or more files of the same structure when intact.
    `baseline_fill` is one fill for them all or one for each, and by default the `fill` of the
    others. The folder `plot` gets a picture of each finding.
    The other `options` are those of `judge_of`.

    A bad file gives a `refused` finding. Any other mistake raises InputError.
    """
    paths, names = as_paths(files), as_paths(baseline)
    fills = _fills(options.get("fill") if baseline_fill is None else baseline_fill, len(names))
    if baseline_fill is not None and not (names and isinstance(read_structure(structure), Tank)):
        raise InputError("baseline-fill: is for a tank's --baseline; leave it out")
    judge = judge_of(structure, has_baseline=bool(names), **options)
    readings = list(map(judge.read, names))
    baselines = list(map(Baseline, names, (measured for measured, _ in readings), fills))
    baseline_notes = [note for _, notes in readings for note in notes]
    if plot is not None:
        make_folder(plot)

    @cache  # and so made only once a file proves readable
    def calibrated() -> Callable[[Any], Finding]:
        progress("Preparing the model; the first time, this can take a minute")
        with nullcontext() if names else naming(structure):
            return judge.against(baselines)

    findings = []
    for place, path in enumerate(paths, 1):
        progress(f"Diagnosing {path} ({place} of {len(paths)})")
        try:
            measured, notes = judge.read(path)
        except InputError as error:
            finding = Finding("unknown", str(error), refused=True, file=path)
        else:
            finding = judged(calibrated(), path, measured, [*notes, *baseline_notes])
        findings.append(finding if plot is None else _pictured(judge, finding, Path(plot)))
    return findings


def judge_of(
    structure: str | Path,
    *,
    has_baseline: bool = False,
    band: tuple[float, float] | None = None,
    false_alarm: float | None = None,
    model: str | Path | None = None,
    mapping: str | Path | ColumnMap | None = None,
    fill: float | None = None,
    quantity: Quantity | None = None,
    rate: float | None = None,
    channels: Sequence[int] | None = None,
    variable: str | None = None,
) -> Judge[Any]:
    """The judge of the structure in a YAML file, once the options prove to suit it.

    Only the lines or modes within `band` (Hz) are used. `false_alarm` is the chance that a healthy
    record is called damaged, 0.001 if None. A study's folder `model` takes the place of a tank's
    fit, and gives a frame's one more start.

    A tank's `fill` is refined, or estimated if None. The `mapping`, or its YAML file, says what the
    files' columns are. `quantity`, `rate` (Hz) and `variable` amend it, and `channels` (from 1)
    choose among those of a frame's time record.
    """
    require_fill(fill or 0)
    require_band(band)
    require_false_alarm(false_alarm)
    if quantity is not None and quantity not in UNITS:
        raise InputError(f"quantity: use one of {', '.join(UNITS)}, not '{quantity}'")
    columns = read_mapping(mapping, quantity=quantity, rate=rate, variable=variable)
    described, chance = read_structure(structure), false_alarm or FALSE_ALARM
    if isinstance(described, Tank):
        from vibscan.commands.tank_judge import TankJudge

        _refuse("a frame's time records", channels=channels)
        tank_judge = TankJudge(described, band, chance, fill, columns)
        if model is None:
            return tank_judge
        if has_baseline or false_alarm is not None:
            raise InputError(
                "model: a tank's trained model takes no baseline and no false-alarm rate; "
                "leave them out, or leave out the model to fit the records"
            )
        from vibscan.commands.trained import trained_judge

        with naming(model):
            return replace(tank_judge, trained=trained_judge(Path(model), described, fill))
    from vibscan.commands.frame_judge import FrameJudge

    refuse_fill(fill)
    _refuse("a tank's responses", quantity=quantity)
    frame_judge = FrameJudge(described, band, chance, columns, channels)
    if model is None:
        return frame_judge
    from vibscan.commands.trained import model_store
    from vibscan.diagnosis.frames.proposer import propose, read_proposer

    with naming(model):
        store = model_store(Path(model), "default.zarr", "results/STUDY/models/STRUCTURE")
        return replace(frame_judge, propose=partial(propose, read_proposer(store, described)))


def judged(
    verdict_on: Callable[[Measured], Finding], path: str, measured: Measured, notes: Sequence[str]
) -> Finding:
    try:
        with naming(path), one_thread():
            finding = verdict_on(measured)
    except InputError as error:
        finding = Finding("unknown", str(error), refused=True)
    except ValueError as error:  # from the linear algebra, on values far from any structure's
        reason = f"{path}: the fit broke down ({error}); check the file's units and quantity"
        finding = Finding("unknown", reason, refused=True)
    return replace(finding, reason="; ".join([finding.reason, *notes]), file=path)


def _pictured(judge: Judge[Any], finding: Finding, folder: Path) -> Finding:
    from vibscan.reporting.diagnosis_figure import save_picture
    from vibscan.reporting.style import styled

    with styled():
        picture = save_picture(judge.figure(finding), folder, Path(finding.file))
    return replace(finding, picture=picture)


def _refuse(purpose: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name}: is for {purpose}; leave it out")


def _fills(given: float | Sequence[float] | None, count: int) -> list[float | None]:
    fills: list[float | None] = list(given) if isinstance(given, Iterable) else [given]
    if count and len(fills) not in (1, count):
        raise InputError(f"baseline-fill: give one for all {count} baselines, or one for each")
    for fill in fills:
        require_fill(fill or 0)
    return fills * count if len(fills) == 1 else fills
