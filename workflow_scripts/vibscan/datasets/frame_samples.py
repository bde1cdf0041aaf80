"""Random damaged states of a frame, their modes, and the noise on those (the paper's §3)."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import Field

from vibscan.datasets.store import read_store, write_store
from vibscan.dynamics.reduced import Reduced
from vibscan.values.seeds import generator
from vibscan.values.settings import Settings

BATCH = 250


class Sampling(Settings):
    modes: int = Field(5, ge=1, le=12, description="The lowest modes that are measured.")
    most: int = Field(4, ge=1, le=8, description="Damaged elements; each count is as likely.")
    max_loss: float = Field(0.5, gt=0, le=0.9, description="Losses are uniform from 0 to this.")


@dataclass(frozen=True, eq=False)
class Samples:
    """Modes by ascending frequency, of unit modal mass, with the signs of the intact frame's."""

    losses: np.ndarray  # [sample, group]
    hertz: np.ndarray  # [sample, mode]
    shapes: np.ndarray  # [sample, mode, sensor]
    draws: np.ndarray  # [sample, mode, 1 + sensor]; Eq. 5's 2·rand() − 1
    intact_hertz: np.ndarray  # [mode]
    intact_shapes: np.ndarray  # [mode, sensor]

    def __len__(self) -> int:
        return len(self.losses)

    def only(self, kept: np.ndarray | slice) -> "Samples":
        own = self.losses, self.hertz, self.shapes, self.draws
        losses, hertz, shapes, draws = (values[kept] for values in own)
        return replace(self, losses=losses, hertz=hertz, shapes=shapes, draws=draws)

    def noisy(self, level: float, additive: bool = False) -> "Samples":
        """Eq. 5. If `additive`, a shape's errors follow its RMS instead of each entry's size."""
        sizes = rms(self.shapes) if additive else self.shapes
        return replace(
            self,
            hertz=self.hertz * (1 + level * self.draws[..., 0]),
            shapes=self.shapes + level * sizes * self.draws[..., 1:],
        )

    def inputs(self, modes: int | None = None) -> np.ndarray:
        """The paper's input [sample, input]: mode after mode, its frequency and then its shape."""
        hertz, shapes = self.hertz / self.intact_hertz, self.shapes / rms(self.intact_shapes)
        table = np.concatenate([hertz[..., None], shapes], axis=2, dtype=np.float32)
        return table[:, :modes].reshape(len(self), -1)


def draw_samples(
    reduced: Reduced, sampling: Sampling, count: int, seed: int, *identity: object
) -> Samples:
    """Each sample follows from the seed, the set's identity and its own number."""
    intact, most = reduced.intact, min(sampling.most, reduced.groups)
    hertz, shapes = intact.hertz[: sampling.modes], intact.shapes[: sampling.modes]
    losses = np.zeros((count, reduced.groups), np.float32)
    draws = np.zeros((count, len(shapes), 1 + shapes.shape[1]), np.float32)
    for number in range(count):
        random = generator(seed, "frame sample", *identity, number)
        groups = random.permutation(reduced.groups)[: random.integers(most) + 1]
        losses[number, groups] = sampling.max_loss * (1 - random.random(len(groups)))
        draws[number] = random.uniform(-1, 1, draws.shape[1:])
    # An eigenvector's sign is the solver's whim; here, the first large entry is positive.
    leading = (np.abs(shapes) > 0.9 * np.abs(shapes).max(axis=1, keepdims=True)).argmax(axis=1)
    shapes = shapes * np.sign(shapes[np.arange(len(shapes)), leading])[:, None]
    return Samples(losses, *modes_of(reduced, losses, shapes), draws, hertz, shapes)


def modes_of(
    reduced: Reduced, losses: np.ndarray, reference: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Hz and shapes for `losses[sample, group]`, signed like `reference[mode, sensor]`."""
    hertz = np.zeros((len(losses), len(reference)), np.float32)
    shapes = np.zeros((len(losses), *reference.shape), np.float32)
    counts = np.maximum(np.count_nonzero(losses, axis=1), 1)
    for count in np.unique(counts):
        alike = np.flatnonzero(counts == count)
        for rows in np.split(alike, range(BATCH, len(alike), BATCH)):
            groups = np.argsort(-losses[rows], kind="stable")[:, :count]
            found = reduced.modes(groups, losses[rows[:, None], groups].astype(float))
            hertz[rows], shapes[rows] = (each[:, : len(reference)] for each in found)
    return hertz, np.where((shapes * reference).sum(axis=2, keepdims=True) < 0, -shapes, shapes)


def rms(shapes: np.ndarray) -> np.ndarray:
    """Over the sensors, whose axis is kept. A mode that no sensor sees gets a tiny one."""
    return np.sqrt(np.square(shapes).mean(axis=-1, keepdims=True) + 1e-30)


def write_samples(path: str | Path, samples: Samples) -> None:
    write_store(path, "frame samples", vars(samples), {})


def read_samples(path: str | Path) -> Samples:
    return Samples(**read_store(path, "frame samples")[0])
