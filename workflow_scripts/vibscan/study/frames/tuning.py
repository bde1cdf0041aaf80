"""The paper's comparisons of settings (its Tables 3 to 8), on the validation samples alone."""

from itertools import product
from time import process_time
from typing import Any

import pandas as pd

from vibscan.datasets.frame_samples import Samples
from vibscan.learning.regression import Architecture, train_regressor
from vibscan.reporting.frame_study_tables import scores
from vibscan.study.frames.settings import Tuning
from vibscan.values.seeds import generator
from vibscan.values.settings import validate

# The settings that each comparison varies together. As in the paper, the first four use a DFNN.
DENSE = {
    "modes": ("modes",),
    "layers": ("layers",),
    "neurons": ("neurons",),
    "training": ("activation", "optimiser"),
}
COMPARISONS = DENSE | {name: (name,) for name in ("convolutions", "kernels", "kernel_size")}


def trials(comparison: str, tuning: Tuning) -> list[dict[str, Any]]:
    names = COMPARISONS[comparison]
    values = product(*(getattr(tuning, name) for name in names))
    return [dict(zip(names, each, strict=True)) for each in values]


def compare(
    comparison: str,
    tuning: Tuning,
    network: Architecture,
    training: Samples,
    validation: Samples,
    counted_from: float,
    seed: int,
) -> pd.DataFrame:
    """A row for each trial. One that the samples' modes are too few for has no scores."""
    base = dict(network) | {"max_epochs": tuning.max_epochs}
    base |= {"convolutions": 0} if comparison in DENSE else {}
    noisy = [each.noisy(tuning.noise) for each in (training, validation)]
    rows: list[dict[str, Any]] = []
    for trial in trials(comparison, tuning):
        rows.append({"comparison": comparison, "value": " + ".join(map(str, trial.values()))})
        modes = trial.pop("modes", len(training.intact_hertz))
        settings = validate(Architecture, base | trial, "tuning")
        learn, hold = ((each.inputs(modes), each.losses) for each in noisy)
        if modes > len(training.intact_hertz) or settings.places(learn[0].shape[1]) < 1:
            continue
        start = process_time()
        trained = train_regressor(learn, hold, settings, generator(seed, "tuning"))
        rows[-1] |= {"epochs": len(trained.errors), "cpu_seconds": process_time() - start}
        rows[-1] |= scores(hold[1], trained.predict(hold[0]), counted_from)
    return pd.DataFrame(rows)
