"""A frame's damaged states in batches, as the frame study draws them."""

from functools import partial

import numpy as np

from speed.inputs import STRUCTURES
from speed.timing import OURS, Feature, Jobs, Work, call
from vibscan.dynamics.frames import converged_model
from vibscan.dynamics.reduced import Reduced
from vibscan.structures.frame import Frame
from vibscan.structures.reading import read_frame

MODES, DAMAGED, MAX_LOSS, BATCH, PEER_SAMPLES = 5, 4, 0.5, 250, 50


def damaged_states(name: str, count: int) -> tuple[Frame, np.ndarray, np.ndarray]:
    """The frame, and the groups and their losses as [state, damaged group]."""
    frame, random = read_frame(STRUCTURES / f"{name}.yaml"), np.random.default_rng(0)
    groups = random.random((count, len(frame.groups))).argsort(axis=1)[:, :DAMAGED]
    return frame, groups, random.uniform(0, MAX_LOSS, groups.shape)


def sample(frame: Frame, groups: np.ndarray, losses: np.ndarray) -> np.ndarray:
    """Hz, as [state, mode]."""
    ones = np.ones(len(frame.groups))
    reduced = Reduced(converged_model(frame, (1 - MAX_LOSS) * ones, MODES), ones, MODES)
    batches = (slice(first, first + BATCH) for first in range(0, len(groups), BATCH))
    return np.vstack([reduced.modes(groups[each], losses[each])[0] for each in batches])


def sampling(name: str, samples: int, scale: int) -> Jobs:
    jobs = {OURS: call(our_samples, name, samples * scale)}
    peer = call(opensees_samples, name, times=samples / PEER_SAMPLES)
    return jobs | {"OpenSeesPy": peer} if scale == 1 else jobs


def our_samples(name: str, count: int) -> Work:
    return partial(sample, *damaged_states(name, count))


def opensees_samples(name: str) -> Work:
    from frames import best_peer

    frame, groups, losses = damaged_states(name, PEER_SAMPLES)
    return partial(list, map(best_peer(frame, groups[0], losses[0]).sample, groups, losses))


FEATURES = [
    Feature("sample-portal", "20,000 states", partial(sampling, "portal_frame", 20_000)),
    Feature("sample-building", "50,000 states", partial(sampling, "building", 50_000), grows=False),
]
