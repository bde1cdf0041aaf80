"""What the figures show of one mesh's model, and its store."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from vibscan.datasets.store import read_store, write_store


@dataclass(frozen=True, eq=False)
class Example:
    """Natural frequencies at each fill; the nodes and the responses at one of them."""

    fills: np.ndarray
    natural_hertz: np.ndarray  # [fill, harmonic from 1, axial order from 1]
    fill: float
    around: int
    rings: np.ndarray  # the heights of the wall's nodes, m
    liquid_radii: np.ndarray  # m; both are empty for a dry tank
    liquid_heights: np.ndarray
    damage: str
    hertz: np.ndarray  # [line]
    intact: np.ndarray  # [line, reference, sensor], m/N
    damaged: np.ndarray


def write_example(path: str | Path, example: Example) -> None:
    fields = asdict(example)
    arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
    write_store(path, "example", arrays, {k: v for k, v in fields.items() if k not in arrays})


def read_example(path: str | Path) -> Example:
    arrays, attributes = read_store(path, "example")
    return Example(**arrays | attributes)  # type: ignore[arg-type]
