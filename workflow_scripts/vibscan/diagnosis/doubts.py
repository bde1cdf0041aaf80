"""The ways in which a tank differs from its drawing, named alike at every fill."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from vibscan.diagnosis.intact import IntactModes
from vibscan.diagnosis.prior import Layout, Prior

SCATTER = 0.02  # of a patch's thickness
SPLIT = 0.003  # of a double mode's log f², by flaws that follow no patch
BUMP_SPACING = 3  # harmonics


class Doubt(NamedTuple):
    """One standard deviation's corrections, and the shares of it by which the truth may move."""

    corrections: np.ndarray
    drift: float  # from one record to the next
    transfer: float  # to a fill that is far from the last


def uncalibrated(modes: IntactModes, gains: int, fill_spread: float, looseness: float) -> Prior:
    """What is known of a tank from its drawing, if its wall is taken as flawless."""
    layout = Layout(modes, gains, np.zeros((0, *modes.state.shape), np.float32))
    named = doubts(layout, lead_harmonic(modes), fill_spread, looseness)
    factor = np.column_stack([each.corrections for each in named.values()])
    return Prior.of(np.zeros(len(factor)), factor, layout)


def flawed(modes: IntactModes, gains: int) -> Layout:
    """The flaws are the loss of each patch, two that split each double mode, and the fill's."""
    first, second = np.nonzero(modes.quarter_turn > 0)
    splits, pair = np.zeros((len(first), 2, *modes.state.shape), np.float32), np.arange(len(first))
    sizes = 1 / modes.squares[first]
    splits[pair, 0, first, first], splits[pair, 0, second, second] = sizes, -sizes
    splits[pair, 1, first, second] = splits[pair, 1, second, first] = sizes
    fill = np.vstack([np.zeros((len(modes.squares),) * 2), modes.fill_shapes])
    flaws = [modes.thinning, splits.reshape(-1, *fill.shape), fill[None]]
    return Layout(modes, gains, np.vstack(flaws, dtype=np.float32))


def lead_harmonic(modes: IntactModes) -> int:
    return max(int(modes.harmonics[modes.squares.argmin()]), 3)


def doubts(
    layout: Layout, lead: int, fill_spread: float, looseness: float
) -> dict[Hashable, Doubt]:
    """Material and mesh, each off by some percent; and sensors, masses and any flaws.

    Trends over the harmonic are in units of `lead`. `looseness` scales the errors that follow none.
    """
    modes, named = layout.modes, dict[Hashable, Doubt]()

    def add(
        keys: Iterable[Hashable], drift: float = 0, transfer: float = 0, **parts: np.ndarray | float
    ) -> None:
        for key, column in zip(keys, layout.columns(**parts).T, strict=True):
            named[(*parts, key)] = Doubt(column, drift, transfer)

    harmonics, orders, true = modes.harmonics, modes.orders, modes.orders[:, None] >= 0
    liquid, one = modes.liquid_share[:, None], np.ones(true.shape)
    logs = np.log(modes.squares / modes.squares.min())[:, None]
    waviness = np.square(harmonics / lead / 2)[:, None]
    squares, amplitudes = fill_spread * modes.fill_slopes[:, :, None]
    flaws, patches = np.eye(len(layout.flaws)), len(modes.thinning)
    by_fill = {"flaws": fill_spread * flaws[:, -1:]} if len(flaws) else {}
    column = layout.columns(squares=squares, amplitudes=amplitudes, fill=fill_spread, **by_fill)
    named["fill"] = Doubt(column[:, 0], 0.01 / fill_spread, 0)
    add(["material"], 0.4, squares=0.08 * one)
    add(["liquid"], 0.04, 0.1, squares=0.05 * liquid)
    trends = [0.04 * waviness, 0.01 * waviness**2, 0.02 * waviness * liquid, 0.02 * (logs - 1)]
    trends.append(0.01 * (orders[:, None] > 0))
    add(range(len(trends)), 0, 0.15, squares=true * np.hstack(trends))
    add(["material"], 0.25, amplitudes=0.08 * one)
    add(range(2), 0, 0.3, amplitudes=np.hstack([0.03 * liquid, 0.02 * waviness]))

    # The two halves of a double mode move together, and like their neighbours.
    pairs, pair = np.unique([harmonics, orders], axis=1, return_inverse=True)
    own, names = np.eye(pairs.shape[1])[pair], list(map(tuple, pairs.T.tolist()))
    add(names, 0.1, 1, squares=0.0006 * looseness * own)
    add(names, 0.2, 1, amplitudes=np.where(true, 0.004 * looseness, 0.1) * own)
    centres = np.arange(-BUMP_SPACING, harmonics.max() + 2 * BUMP_SPACING, BUMP_SPACING)
    near = 0.75 * np.exp(-0.5 * np.square((harmonics[:, None] - centres) / BUMP_SPACING))
    for order in set(orders[orders >= 0].tolist()):
        keys = [("near", centre, order) for centre in centres.tolist()]
        add(keys, 0, 0.3, squares=0.003 * looseness * near * (orders[:, None] == order))

    points = np.eye(len(modes.shapes))
    add(range(layout.gains), 2, gains=0.01 * looseness * np.eye(layout.gains))
    add(range(len(points)), angles=0.0008 * looseness**2 * points)
    add(range(len(points)), 0.05, masses=0.1 * points)
    add(range(2), 0.35, damping=np.diag([1.0, 0.5]))
    if len(layout.flaws):
        doubles = np.nonzero(modes.quarter_turn > 0)[0]
        add(range(patches), flaws=SCATTER * flaws[:, :patches])
        splits = [(*names[pair[mode]], axis) for mode in doubles for axis in ("cos", "sin")]
        add(splits, 0, 0.7, flaws=SPLIT * flaws[:, patches:-1])
    return named
