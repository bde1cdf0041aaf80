"""A frame's datasets, and their comparison with its whole model."""

import numpy as np
import pandas as pd

from vibscan.datasets.frame_samples import Samples, Sampling, draw_samples, rms
from vibscan.diagnosis.frames.calibration import exact_model
from vibscan.dynamics.frames import lowest_modes
from vibscan.structures.frame import Frame
from vibscan.values.damage import Damage
from vibscan.values.errors import InputError
from vibscan.values.seeds import generator

LIMITS = {"frequency": 0.001, "shape": 0.01}
CLOSE = 0.02  # modes within this share of each other's frequency mix at the least error


def datasets(
    frame: Frame, name: str, sampling: Sampling, counts: dict[str, int], seed: int
) -> dict[str, Samples]:
    reduced = exact_model(frame, sampling.modes).reduced
    if (found := len(reduced.intact.hertz)) < sampling.modes:
        raise InputError(f"sampling.modes: {name} has only {found} modes; lower it")
    return {
        part: draw_samples(reduced, sampling, count, seed, name, part)
        for part, count in counts.items()
    }


def spot_check(frame: Frame, samples: Samples, count: int, seed: int, dataset: str) -> pd.DataFrame:
    """The worst errors of a few samples: relative in frequency, and as RMS over RMS in shape."""
    rows = []
    for row in generator(seed, "spot check", dataset).permutation(len(samples))[:count]:
        losses, own = samples.losses[row].astype(float), samples.shapes[row]
        hertz, shapes = lowest_modes(frame, 1 - losses, len(own) + 2)
        gaps = np.abs(samples.hertz[row, :, None] / hertz - 1)
        errors = [
            min(_distance(shape, shapes[[mode]]), _distance(shape, shapes[gaps[mode] < CLOSE]))
            for mode, shape in enumerate(own)
        ]
        sizes = rms(own)[:, 0]
        rows.append(
            {
                "dataset": dataset,
                "damage": frame.label(Damage.of(dict(enumerate(losses.round(3))))),
                "frequency": gaps.diagonal().max(),
                # A mode that the sensors hardly see is judged by those that they do.
                "shape": np.max(errors / np.maximum(sizes, 0.01 * sizes.max())),
            }
        )
    return pd.DataFrame(rows)


def require_agreement(checks: pd.DataFrame) -> None:
    for row in checks.to_dict("records"):
        for quantity, limit in LIMITS.items():
            if not row[quantity] <= limit:
                raise InputError(
                    f"{row['dataset']}: a {quantity} differs from the whole model's by "
                    f"{row[quantity]:.2%} for {row['damage']}, and the limit is {limit:.1%}; "
                    "lower sampling.max_loss, or divide long members"
                )


def _distance(shape: np.ndarray, others: np.ndarray) -> float:
    """The RMS gap to the nearest mixture of `others[mode, sensor]` that has unit modal mass."""
    shares = np.linalg.lstsq(others.T, shape)[0]
    return rms(shares @ others / max(float(np.linalg.norm(shares)), 1e-30) - shape).item()
