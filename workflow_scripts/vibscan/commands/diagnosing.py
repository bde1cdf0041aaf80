"""From files of measured responses to verdicts."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from vibscan.commands.common import one_thread, require_fill
from vibscan.commands.finding import Finding, Patch
from vibscan.measurements.matching import read_frf
from vibscan.measurements.output import make_folder
from vibscan.structures.tank import Tank, read_tank
from vibscan.values.damage import INTACT, Damage
from vibscan.values.errors import InputError
from vibscan.values.frf import UNITS, Frf, Quantity

MAX_THREADS = 4

Judge = Callable[[Frf], Finding]


def diagnose(
    structure: str | Path,
    files: str | Path | Iterable[str | Path],
    *,
    baseline: str | Path | None = None,
    fill: float | None = None,
    quantity: Quantity | None = None,
    band: tuple[float, float] | None = None,
    false_alarm: float | None = None,
    model: str | Path | None = None,
    plot: str | Path | None = None,
    progress: Callable[[str], object] = lambda _: None,
) -> list[Finding]:
    """A finding for each file of responses of the tank in the YAML file `structure`.

    `baseline` is a file of the same tank when intact. A file that states no quantity holds
    `quantity`, or receptance if None. Only the lines within `band` (Hz) are used.
    `fill` is refined, or estimated if None. `false_alarm` is the
    chance that a healthy record is called damaged, 0.001 if None. The folder `model` of a study
    takes the place of the fit, and the folder `plot` gets a picture of each finding.

    A bad file gives a `refused` finding. Any other mistake raises InputError.
    """
    _require_options(fill, quantity, band, false_alarm)
    if model is not None and (baseline is not None or false_alarm is not None):
        raise InputError(
            "model: a trained model takes no baseline and no false-alarm rate; "
            "leave them out, or leave out the model to fit the records"
        )
    paths = [str(files)] if isinstance(files, str | Path) else list(map(str, files))
    tank = read_tank(structure)
    read = partial(_read, tank=tank, quantity=quantity, band=band)
    intact, baseline_notes = (None, []) if baseline is None else read(baseline)
    trained = None
    if model is not None:
        from vibscan.commands.trained import trained_judge

        with _naming(model):
            trained = trained_judge(Path(model), tank, fill)
    if plot is not None:
        make_folder(plot)

    @cache  # and so made only once a file proves readable
    def fitting() -> Judge:
        progress("Preparing the tank's model; the first time, this can take a minute")
        with _naming(baseline or structure):
            return _fitting_judge(tank, intact, fill, false_alarm)

    def examine(path: str) -> Finding:
        try:
            frf, notes = read(path)
        except InputError as error:
            return Finding("unknown", str(error), refused=True)
        judge = trained or fitting()
        progress(f"Diagnosing {path} ({len(findings) + 1} of {len(paths)})")
        try:
            with _naming(path), one_thread():
                finding = judge(frf)
        except InputError as error:
            finding = Finding("unknown", str(error), refused=True)
        except ValueError as error:  # from the linear algebra, on values far from any tank's
            reason = f"{path}: the fit broke down ({error}); check the file's units and quantity"
            finding = Finding("unknown", reason, refused=True)
        return replace(finding, reason="; ".join([finding.reason, *notes, *baseline_notes]))

    findings: list[Finding] = []
    for path in paths:
        finding = replace(examine(path), file=path)
        findings.append(finding if plot is None else _pictured(finding, tank, Path(plot)))
    return findings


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


def _read(
    path: str | Path, tank: Tank, quantity: Quantity | None, band: tuple[float, float] | None
) -> tuple[Frf, list[str]]:
    """The record within the band, and what the user should know of its reading."""
    frf, silent = read_frf(path, tank.channels, quantity)
    if band is not None:
        inside = (band[0] <= frf.hertz) & (frf.hertz <= band[1])
        if not inside.any():
            raise InputError(
                f"{path}: no line lies in the band; "
                f"give one within {frf.hertz[0]:g} to {frf.hertz[-1]:g} Hz"
            )
        frf = replace(frf, hertz=frf.hertz[inside], values=frf.values[inside])
    names = ", ".join(map(str, silent))
    return frf, [f"left out of {path}, as empty or all zero: {names}"] if silent else []


@contextmanager
def _naming(file: str | Path) -> Iterator[None]:
    """Start the message of an InputError with the file's name."""
    try:
        yield
    except InputError as error:
        named = str(error).startswith((f"{file}:", f"{file}{os.sep}"))
        raise InputError(error if named else f"{file}: {error}") from None


def _fitting_judge(
    tank: Tank, baseline: Frf | None, fill: float | None, false_alarm: float | None
) -> Judge:
    from vibscan.diagnosis.diagnoser import Diagnoser
    from vibscan.diagnosis.verdict import FALSE_ALARM

    rate, threads = false_alarm or FALSE_ALARM, min(os.cpu_count() or 1, MAX_THREADS)
    with one_thread():
        diagnoser = Diagnoser(tank, baseline, fill, false_alarm=rate, threads=threads)

    def patches(damage: Damage) -> tuple[Patch, ...]:
        return tuple(Patch(*tank.damage_grid.patch(n), round(x, 4)) for n, x in damage.losses)

    def judge(frf: Frf) -> Finding:
        found = diagnoser.diagnose(frf)
        damage, others = found.damage, found.alternatives
        if found.verdict == "unknown" and damage.losses:  # a poor fit is a lead, and no finding
            damage, others = INTACT, (damage, *others[:2])
        return Finding(
            found.verdict,
            found.reason,
            patches(damage),
            tuple(map(patches, others)),
            round(float(found.fill), 4),
            found.measured,
            found.fitted,
        )

    return judge


def _pictured(finding: Finding, tank: Tank, folder: Path) -> Finding:
    from vibscan.reporting.diagnosis_figure import diagnosis_figure, save_picture
    from vibscan.reporting.style import styled

    with styled():
        figure = diagnosis_figure(
            tank,
            finding.file,
            finding.verdict,
            finding.reason,
            damage=finding.damage,
            alternatives=finding.alternatives,
            fill=finding.fill,
            measured=finding.measured,
            fitted=finding.fitted,
        )
        return replace(finding, picture=save_picture(figure, folder, Path(finding.file)))
