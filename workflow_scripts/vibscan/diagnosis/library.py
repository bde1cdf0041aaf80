"""Any damaged state as a small matrix, interpolated in a table of simulated ones.

A state is an array [mode + point, mode] in the coordinates of the intact modes: a flexibility in
1/Hz² for unit mass, over the shapes at the points. Patches add up, but for an interaction between
two patches of one level, or of one sector.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product

import numpy as np
from scipy.interpolate import CubicSpline

from vibscan.diagnosis.intact import IntactModes
from vibscan.structures.damage_grid import DamageGrid
from vibscan.values.damage import Damage

SINGLE_LOSSES = (0.15, 0.3, 0.45, 0.6, 0.72, 0.82)
MAX_VIEWS = 600
PAIR_LOSSES = (0.3, 0.6)
_SINGLE, _PAIR = (
    CubicSpline((0, *nodes), np.eye(len(nodes) + 1)[:, 1:])
    for nodes in (SINGLE_LOSSES, PAIR_LOSSES)
)
# How a patch's effect grows with its loss, roughly; 1 at the largest of PAIR_LOSSES.
_STACK = CubicSpline((0, *PAIR_LOSSES), (0, 0.36, 1))


@dataclass(frozen=True, eq=False)
class Library:
    """Its tables hold changes of state, at every image of the sensors.

    They are for a patch in sector 1, and for that with another 1, 2, … sectors further on, or
    above it.
    """

    grid: DamageGrid
    max_hertz: float
    intact: IntactModes
    maps: np.ndarray  # [map, mode, mode], as `symmetry_maps` gives them
    images: np.ndarray  # [map, sensor]
    singles: np.ndarray  # [level, loss, mode + image, mode]
    pairs: np.ndarray  # [level, offset, loss, loss, mode + image, mode]
    stacked: np.ndarray  # [pair of levels, …], by upper and then lower; at PAIR_LOSSES[-1]
    local: np.ndarray  # [level, loss, image]: the relative growth of a point's residual vector
    _views: dict[tuple[int, ...], np.ndarray] = field(default_factory=dict, init=False)

    @property
    def fill(self) -> float:
        return self.intact.fill

    def state(self, groups: Sequence[int], losses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The state, and its slope by each loss."""
        state = self.intact.state.copy()
        slopes = np.zeros((len(groups), *state.shape))
        weights, rates = _SINGLE(losses), _SINGLE(losses, 1)
        for index, group in enumerate(groups):
            state += np.tensordot(weights[index], self._single(group), 1)
            slopes[index] = np.tensordot(rates[index], self._single(group), 1)
        weights, rates = _PAIR(losses), _PAIR(losses, 1)
        for i, j in combinations(range(len(groups)), 2):
            if groups[i] // self.grid.sectors == groups[j] // self.grid.sectors:
                table = self._pair(groups[i], groups[j])
                state += np.tensordot(np.outer(weights[i], weights[j]), table)
                slopes[i] += np.tensordot(np.outer(rates[i], weights[j]), table)
                slopes[j] += np.tensordot(np.outer(weights[i], rates[j]), table)
            elif (groups[i] - groups[j]) % self.grid.sectors == 0:
                table, (one, two) = self._stack(groups[i], groups[j]), _STACK(losses[[i, j]])
                state += one * two * table
                slopes[i] += _STACK(losses[i], 1) * two * table
                slopes[j] += one * _STACK(losses[j], 1) * table
        return state, slopes

    def lookalikes(self, group: int, loss: float, max_hertz: float) -> list[tuple[int, float]]:
        """On each level, the patch in this one's sector with the loss that best mimics it."""
        level, sector = divmod(group, self.grid.sectors)
        low = np.flatnonzero((self.intact.squares < max_hertz**2) & (self.intact.orders >= 0))
        hertz = np.sqrt(self.intact.squares[low])
        effects = self.singles[:, :, low[:, None], low] * np.outer(hertz, hertz)
        effects = effects.reshape(*effects.shape[:2], -1)
        losses = np.linspace(0.05, SINGLE_LOSSES[-1], 40)
        gaps = np.linalg.norm(_SINGLE(losses) @ effects - _SINGLE(loss) @ effects[level], axis=-1)
        best = losses[gaps.argmin(axis=1)].tolist()
        return [(row * self.grid.sectors + sector, x) for row, x in enumerate(best)]

    @cached_property
    def classes(self) -> list[tuple[np.ndarray, list[int], list[Damage]]]:
        """Each tabulated state at all the images; and the maps that make distinct twins of it."""
        symmetries, sectors = self.grid.symmetries(), self.grid.sectors
        count = self.singles.shape[-1]
        intact = np.zeros(self.singles.shape[2:])
        intact[:count] = np.diag(1 / self.intact.squares[:count])
        for images, turn in zip(self.images, self.maps, strict=True):
            intact[count + images] = self.intact.shapes[:, :count] @ turn.T
        classes = []
        for level, singles in enumerate(self.singles):
            found = [({0: loss}, table) for loss, table in zip(SINGLE_LOSSES, singles, strict=True)]
            for offset, i, j in pair_nodes(sectors):
                first, second = (SINGLE_LOSSES.index(PAIR_LOSSES[k]) for k in (i, j))
                moved = self.turned(singles[second], offset)
                losses = {0: PAIR_LOSSES[i], offset: PAIR_LOSSES[j]}
                found.append((losses, singles[first] + moved + self.pairs[level, offset - 1, i, j]))
            for losses, change in found:
                twins = {
                    Damage.of(
                        {level * sectors + int(np.argmax(image == s)): x for s, x in losses.items()}
                    ): k
                    for k, image in enumerate(symmetries)
                }
                classes.append(
                    ((intact + change).astype(np.float32), list(twins.values()), list(twins))
                )
        return classes

    def viewed(self, table: np.ndarray, index: int) -> np.ndarray:
        """At the sensors, the state that this map takes to the tabulated one."""
        turn = self.maps[index]
        flexibility, shapes = np.split(table, [len(turn)], axis=-2)
        return np.concatenate([turn.T @ flexibility, shapes[..., self.images[index], :]], -2) @ turn

    def turned(self, table: np.ndarray, sectors: int, *, mirror: bool = False) -> np.ndarray:
        """At all the images, the state whose sector s has moved to `sectors` ± s."""
        count, symmetries = self.grid.sectors, self.grid.symmetries()
        index = count + (sectors + 1) % count if mirror else -sectors % count
        turn, order = self.maps[index], np.empty(self.images.max() + 1, int)
        for other, images in enumerate(self.images):
            # With one or two sectors, only its kind tells a mirror from a rotation.
            same = (symmetries == symmetries[index][symmetries[other]]).all(axis=1)
            kind = (np.arange(2 * count) >= count) == (mirror != (other >= count))
            order[images] = self.images[np.argmax(same & kind)]
        flexibility, shapes = np.split(table, [len(turn)], axis=-2)
        return np.concatenate([turn.T @ flexibility, shapes[..., order, :]], -2) @ turn

    def _single(self, group: int) -> np.ndarray:
        return self._in_place((group,), self.singles[group // self.grid.sectors])

    def _pair(self, first: int, second: int) -> np.ndarray:
        count = self.grid.sectors
        if 2 * (offset := (second - first) % count) > count:
            return self._pair(second, first).swapaxes(0, 1)
        return self._in_place((first, second), self.pairs[first // count, offset - 1])

    def _stack(self, *groups: int) -> np.ndarray:
        lower, upper = sorted(group // self.grid.sectors for group in groups)
        return self._in_place(groups, self.stacked[upper * (upper - 1) // 2 + lower])

    def _in_place(self, groups: tuple[int, ...], table: np.ndarray) -> np.ndarray:
        """The table, turned to the sector of the first of its groups."""
        if groups not in self._views:
            if len(self._views) > MAX_VIEWS:
                self._views.clear()
            index, count = -groups[0] % self.grid.sectors, table.shape[-1]
            viewed, size = self.viewed(table.astype(float), index), len(self.intact.squares)
            whole = np.zeros((*table.shape[:-2], *self.intact.state.shape))
            whole[..., :count, :count] = viewed[..., :count, :]
            whole[..., size:, :count] = viewed[..., count:, :]
            if size > count and len(groups) == 1:
                growth = self.local[groups[0] // self.grid.sectors][:, self.images[index], None]
                whole[:, size:, count:] = growth * np.diag(self.intact.shapes[:, count:].diagonal())
            self._views[groups] = whole
        return self._views[groups]


def pair_nodes(sectors: int) -> list[tuple[int, int, int]]:
    """The offset and the two losses' places of each pair that is no mirror image of another."""
    nodes = range(len(PAIR_LOSSES))
    return [
        each for each in product(range(1, sectors // 2 + 1), nodes, nodes) if each[1] <= each[2]
    ]
