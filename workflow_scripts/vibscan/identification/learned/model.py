"""A trained variant of EFDD, what it was trained on, and its store."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from vibscan.datasets.store import read_store, write_store
from vibscan.identification.learned.grid_weight import grid_weight
from vibscan.identification.learned.stepwise import stepwise
from vibscan.identification.mode import Mode
from vibscan.learning.descent import Trained
from vibscan.values.errors import InputError

VARIANTS = ("grid-weight", "step-wise")
WITH_BAND = "step-wise-with-band"  # the paper discards BandHead, so plain step-wise goes without
FORMAT_VERSION = 1  # of the features and the networks' layout
_LOSSES = ("training_loss", "validation_loss")


@dataclass(frozen=True)
class Scope:
    """The least and the greatest values that training saw, and its records' length."""

    hertz: Sequence[float]
    damping_ratio: Sequence[float]
    seconds: float


@dataclass(frozen=True, eq=False)
class Model:
    """`heads` holds the one network "grid", or "welch", "band" and "gate"."""

    variant: str
    heads: dict[str, Trained]
    scope: Scope

    def modes(
        self, values: np.ndarray, rate: float, peaks: Sequence[float], band_head: bool = False
    ) -> list[Mode | None]:
        """A mode or None for each peak (Hz) of `values[sample, channel]`, whatever the scope."""
        if self.variant == "grid-weight":
            return grid_weight(self.heads["grid"].weights, values, rate, peaks)
        used = {name: x.weights for name, x in self.heads.items() if band_head or name != "band"}
        return stepwise(used, values, rate, peaks)


def write_model(path: str | Path, model: Model) -> None:
    arrays: dict[str, np.ndarray] = {}
    for head, trained in model.heads.items():
        own = trained.weights | {name: getattr(trained, name) for name in _LOSSES}
        arrays |= {f"{head}.{name}": array for name, array in own.items()}
    header = {"version": FORMAT_VERSION, "variant": model.variant, "scope": asdict(model.scope)}
    write_store(path, "a damping model", arrays, header)


def read_model(path: str | Path) -> Model:
    arrays, header = read_store(path, "a damping model")
    if header["version"] != FORMAT_VERSION:
        raise InputError(
            f"{path}: format version {header['version']}, not {FORMAT_VERSION}; run the study again"
        )
    grouped: dict[str, dict[str, np.ndarray]] = {}
    for key, array in arrays.items():
        head, name = key.split(".", 1)
        grouped.setdefault(head, {})[name] = array
    heads = {}
    for head, own in grouped.items():
        losses = {name: own.pop(name) for name in _LOSSES}
        heads[head] = Trained(own, **losses)
    return Model(header["variant"], heads, Scope(**header["scope"]))


def find_model(folder: Path, variant: str | None) -> Model:
    """The model of this variant, by default the first of `VARIANTS`, in or at `folder`."""
    stores = [folder / f"{each}.zarr" for each in VARIANTS] + [folder]
    models = [read_model(each) for each in stores if (each / "zarr.json").is_file()]
    if not models:
        raise InputError(
            f"{folder}: --model: holds no damping model; give a folder like "
            "results/damping/models/floors, which the study config/damping.yaml makes"
        )
    if chosen := [model for model in models if variant in (None, model.variant)]:
        return chosen[0]
    raise InputError(
        f"{folder}: --model: holds no {variant} model; use --method {models[0].variant}"
    )
