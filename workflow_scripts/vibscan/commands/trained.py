"""A study's trained model, applied to a measured record."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from vibscan.diagnosis.finding import Finding, Patch
from vibscan.learning.model import Model, check_structure, classify, read_model
from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf

SAME_LINE = 1e-5  # relative: a frequency written with six digits is still that line
SAME_STEP = 1.02  # and a step between two such frequencies is still the study's
REASON = (
    "the trained model's nearest class; such a model always names damage, "
    "and cannot say healthy or unknown"
)


def model_store(folder: Path, name: str, example: str) -> Path:
    """`folder` if it is a store, or else the one of this `name` in it."""
    for store in (folder, folder / name):
        if (store / "zarr.json").is_file():
            return store
    raise InputError(f"holds no model; give a folder like {example}")


def trained_judge(folder: Path, tank: Tank, fill: float | None) -> Callable[[Frf], Finding]:
    """The classifiers in `folder`, or in its model.zarr, once they prove to suit tank and fill."""
    model = read_model(model_store(folder, "model.zarr", "results/STUDY/methods/method3"))
    check_structure(model, tank.model_dump(mode="json", exclude={"mesh", "shell"}))
    grid = tank.damage_grid
    counts = {"level": grid.levels, "sector": grid.sectors, "severity": len(model.losses)}
    # A study trains no classifier for an attribute that has one class.
    lacking = [name for name in counts if counts[name] != 1 and name not in model.classifiers]
    if lacking or not model.losses:
        raise InputError(
            f"the model cannot tell the {' or '.join(lacking) or 'loss'}; "
            "give one that was trained on every attribute"
        )
    if fill is None and len(model.hertz) == 1:
        [fill] = model.hertz
    if fill is None or fill not in model.hertz:
        fills = ", ".join(f"{each:.15g}" for each in model.hertz)
        raise InputError(f"fill: give --fill, as one of the model's: {fills}")
    hertz = model.hertz[fill]

    def judge(frf: Frf) -> Finding:
        response = _at_lines(frf.as_receptance(), model, hertz)[None]
        labels = classify(
            model, response, hertz=hertz, channels=model.channels, structure=model.structure
        )
        level, sector, severity = (int(labels.get(name, [1])[0]) for name in counts)
        patch = Patch(level, sector, model.losses[severity - 1])
        return Finding("damaged", REASON, (patch,), fill=fill)

    return judge


def _at_lines(frf: Frf, model: Model, hertz: np.ndarray) -> np.ndarray:
    """The values [line, channel] at the model's lines `hertz`, in the order of its channels."""
    names = list(map(str, frf.channels))
    if missing := [name for name in model.channels if name not in names]:
        raise InputError(
            f"the model needs every channel; add {', '.join(missing)}, or leave out the model"
        )
    values = frf.values[:, [names.index(name) for name in model.channels]]
    fenced = np.concatenate([[-np.inf], frf.hertz, [np.inf]])
    above = np.searchsorted(fenced, hertz)
    over, under = fenced[above] - hertz, hertz - fenced[above - 1]
    between = np.minimum(over, under) > SAME_LINE * hertz
    response = values[above - 1 - (under < over)]
    if between.any():
        step = np.ptp(hertz) / max(np.ptp(model.lines), 1)
        if (coarse := between & (over + under > SAME_STEP * step)).any():
            grid = f"from {hertz[0]:g} to {hertz[-1]:g} Hz in steps of at most {step:.4g} Hz"
            raise InputError(
                f"no lines close enough to the model's {hertz[coarse][0]:g} Hz; "
                f"measure {grid if step else 'at that frequency'}, or leave out the model"
            )
        response[between] = CubicSpline(frf.hertz, values)(hertz[between])
    return response
