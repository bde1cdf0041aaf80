"""From files of measurements to verdicts, for a tank or a frame."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from vibscan.commands.common import one_thread, refuse_fill, require_fill
from vibscan.commands.finding import Finding, Judge, Measured, naming
from vibscan.measurements.mapping import read_mapping
from vibscan.measurements.output import make_folder
from vibscan.structures.reading import read_structure
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError
from vibscan.values.frf import UNITS, Quantity
from vibscan.values.verdict import FALSE_ALARM


def diagnose(
    structure: str | Path,
    files: str | Path | Iterable[str | Path],
    *,
    baseline: str | Path | None = None,
    plot: str | Path | None = None,
    progress: Callable[[str], object] = lambda _: None,
    **options: Any,
) -> list[Finding]:
    """A finding for each file of measurements on the tank or frame in the YAML file `structure`.

    A tank's files hold responses, and a frame's a time record or a table of modes. `baseline` is
    a file of the same structure when intact, and the folder `plot` gets a picture of each finding.
    The other `options` are those of `judge_of`.

    A bad file gives a `refused` finding. Any other mistake raises InputError.
    """
    paths = [str(files)] if isinstance(files, str | Path) else list(map(str, files))
    judge = judge_of(structure, has_baseline=baseline is not None, **options)
    intact, baseline_notes = (None, []) if baseline is None else judge.read(baseline)
    if plot is not None:
        make_folder(plot)

    @cache  # and so made only once a file proves readable
    def calibrated() -> Callable[[Any], Finding]:
        progress("Preparing the model; the first time, this can take a minute")
        with naming(baseline or structure):
            return judge.against(intact)

    findings = []
    for place, path in enumerate(paths, 1):
        progress(f"Diagnosing {path} ({place} of {len(paths)})")
        finding = examine(judge, path, calibrated, baseline_notes)
        findings.append(finding if plot is None else pictured(judge, finding, Path(plot)))
    return findings


def judge_of(
    structure: str | Path,
    *,
    has_baseline: bool = False,
    band: tuple[float, float] | None = None,
    false_alarm: float | None = None,
    model: str | Path | None = None,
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

    For a tank, `fill` is refined, or estimated if None, and a file that states no quantity holds
    `quantity`, or receptance if None. For a frame, `rate` (Hz), `channels` (from 1) and `variable`
    supply what a time record does not say.
    """
    _require_options(fill, quantity, band, false_alarm)
    described, chance = read_structure(structure), false_alarm or FALSE_ALARM
    if isinstance(described, Tank):
        from vibscan.commands.tank_judge import TankJudge

        _refuse("a frame's time records", channels=channels)
        columns = read_mapping(None, quantity=quantity, rate=rate, variable=variable)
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
    frame_judge = FrameJudge(described, band, chance, rate, channels, variable)
    if model is None:
        return frame_judge
    from vibscan.commands.trained import model_store
    from vibscan.diagnosis.frames.proposer import propose, read_proposer

    with naming(model):
        store = model_store(Path(model), "default.zarr", "results/STUDY/models/STRUCTURE")
        return replace(frame_judge, propose=partial(propose, read_proposer(store, described)))


def examine(
    judge: Judge[Measured],
    path: str,
    calibrated: Callable[[], Callable[[Measured], Finding]],
    baseline_notes: Sequence[str] = (),
) -> Finding:
    """One file's finding, `refused` if it is bad. `calibrated` gives `judge.against(baseline)`."""
    try:
        measured, notes = judge.read(path)
    except InputError as error:
        return Finding("unknown", str(error), refused=True, file=path)
    verdict_on = calibrated()
    try:
        with naming(path), one_thread():
            finding = verdict_on(measured)
    except InputError as error:
        finding = Finding("unknown", str(error), refused=True)
    except ValueError as error:  # from the linear algebra, on values far from any structure's
        reason = f"{path}: the fit broke down ({error}); check the file's units and quantity"
        finding = Finding("unknown", reason, refused=True)
    return replace(finding, reason="; ".join([finding.reason, *notes, *baseline_notes]), file=path)


def pictured(judge: Judge[Any], finding: Finding, folder: Path) -> Finding:
    from vibscan.reporting.diagnosis_figure import save_picture
    from vibscan.reporting.style import styled

    with styled():
        picture = save_picture(judge.figure(finding), folder, Path(finding.file))
    return replace(finding, picture=picture)


def _refuse(purpose: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name}: is for {purpose}; leave it out")


def _require_options(
    fill: float | None,
    quantity: str | None,
    band: tuple[float, float] | None,
    false_alarm: float | None,
) -> None:
    if fill is not None:
        require_fill(fill)
    if quantity is not None and quantity not in UNITS:
        raise InputError(f"quantity: use one of {', '.join(UNITS)}, not '{quantity}'")
    if band is not None and not 0 <= band[0] < band[1]:
        raise InputError(
            f"band: give the lowest frequency and then the highest, in Hz, "
            f"not {band[0]:g} and {band[1]:g}"
        )
    if false_alarm is not None and not 1e-12 <= false_alarm <= 0.2:
        raise InputError(
            f"false-alarm: give a chance from 1e-12 to 0.2, like 0.001, not {false_alarm:g}"
        )
