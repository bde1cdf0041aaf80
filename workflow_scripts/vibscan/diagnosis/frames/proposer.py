"""The network that proposes a damaged state to the fit.

It sees how each mode differs from its partner in the intact frame, so the order, sign and scale of
measured modes do not matter. It learns from every kind of noise, and from incomplete records.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from vibscan.datasets.frame_samples import Samples, rms
from vibscan.datasets.store import read_store, write_store
from vibscan.diagnosis.frames.calibration import Calibration, signs
from vibscan.diagnosis.frames.pairing import UNLIKE, pair, pairable, pairing_costs, table_of
from vibscan.learning.regression import Architecture, Examples, Regressor, train_regressor
from vibscan.structures.frame import Frame
from vibscan.values.damage import Damage
from vibscan.values.errors import InputError
from vibscan.values.modes import MeasuredModes

KIND = "frame proposer"
LEAST_LOSS = 0.05  # of a proposal; the fit finds smaller ones itself
KNEE = 0.02  # changes above this are compressed, so that mixing modes do not drown the rest
MAX_NOISE = 0.06
# The share of training records that are incomplete, and of the modes and sensors that those lack.
INCOMPLETE, LACKING = 0.2, 0.2


@dataclass(frozen=True, eq=False)
class Proposer:
    network: Regressor
    intact: MeasuredModes  # of the frame as it is described
    most: int  # damaged groups


def propose(proposer: Proposer, calibration: Calibration, modes: MeasuredModes) -> Damage:
    """The network's guess. Any modes and sensors may be missing."""
    intact = _calibrated(proposer.intact, calibration)
    inputs = changes(modes.hertz[None], modes.shapes[None], intact)
    (losses,) = proposer.network.predict(inputs)
    likeliest = np.argsort(-losses)[: proposer.most]
    return Damage.of({n: min(losses[n], 0.9) for n in likeliest if losses[n] >= LEAST_LOSS})


def changes(hertz: np.ndarray, shapes: np.ndarray, intact: MeasuredModes) -> np.ndarray:
    """The inputs [record, input] for `hertz[record, mode]` and `shapes[record, mode, sensor]`.

    For each intact mode: whether it has a partner, then the change of its row of the table.
    """
    records, count, sensors = shapes.shape
    table, seen = table_of(MeasuredModes.of(hertz.ravel(), shapes.reshape(-1, sensors)))
    costs = pairing_costs(table, seen, intact.hertz, intact.shapes)
    costs = np.fmin(costs, UNLIKE).reshape(records, count, len(intact.hertz))
    own, partners = np.array([linear_sum_assignment(each) for each in costs]).transpose(1, 0, 2)
    record, place = np.nonzero(costs[np.arange(records)[:, None], own, partners] < UNLIKE)
    rows, partners = record * count + own[record, place], partners[record, place]
    table, known = table[rows], np.where(seen[rows, 1:], intact.shapes[partners], np.nan)
    before, _ = table_of(MeasuredModes.of(intact.hertz[partners], known))
    table[:, 1:] *= np.where((table[:, 1:] * before[:, 1:]).sum(axis=1, keepdims=True) < 0, -1, 1)
    inputs = np.zeros((records, len(intact.hertz), 2 + sensors), np.float32)
    inputs[record, partners, 0] = 1
    inputs[record, partners, 1:] = np.arcsinh((table - before).astype(np.float32) / KNEE)
    return inputs.reshape(records, -1)


def train_proposer(
    training: Samples, validation: Samples, settings: Architecture, random: np.random.Generator
) -> Proposer:
    intact = MeasuredModes.of(training.intact_hertz, training.intact_shapes)
    examples = [_spoilt(samples, intact, random) for samples in (training, validation)]
    network = train_regressor(examples[0], examples[1], settings, random)
    return Proposer(network, intact, int(np.count_nonzero(training.losses, axis=1).max()))


def write_proposer(folder: str | Path, proposer: Proposer, frame: Frame, **notes: object) -> None:
    arrays, attributes = proposer.network.stored()
    arrays |= {"hertz": proposer.intact.hertz, "shapes": proposer.intact.shapes}
    attributes |= {"most": proposer.most, "frame": _fingerprints(frame)}
    write_store(folder, KIND, arrays, attributes | notes)


def read_proposer(folder: str | Path, frame: Frame) -> Proposer:
    """The model in a folder such as results/frames/models/building/default.zarr."""
    arrays, attributes = read_store(folder, KIND)
    if differing := {key for key, _ in attributes["frame"].items() ^ _fingerprints(frame).items()}:
        raise InputError(
            f"{folder}: was trained for a frame with other {', '.join(sorted(differing))}; "
            "run a study of kind 'frame' on this one, or leave the model out"
        )
    intact = MeasuredModes.of(arrays["hertz"], arrays["shapes"])
    return Proposer(Regressor.restored(arrays, attributes), intact, attributes["most"])


def _fingerprints(frame: Frame) -> dict[str, str]:
    """One for each field. The order of its entries counts, since it numbers inputs and outputs."""
    fields = frame.model_dump(mode="json", exclude_defaults=True)
    return {key: hashlib.sha256(repr(value).encode()).hexdigest() for key, value in fields.items()}


def _calibrated(described: MeasuredModes, calibration: Calibration) -> MeasuredModes:
    """The intact modes as the calibration knows them, in the network's order and signs."""
    if calibration.exact:
        return described
    (table, seen), state = table_of(described), calibration.reduced.intact
    kept = pairable(table, seen, state)
    at = pair(table[kept], seen[kept], state)
    table[kept] = at.table + calibration.offsets[at.partners] * signs(at, state)
    return MeasuredModes.of(np.exp(table[:, 0]), table[:, 1:])


def _spoilt(samples: Samples, intact: MeasuredModes, random: np.random.Generator) -> Examples:
    """Each sample with its own levels of noise: on frequencies, on shapes, and added to shapes."""
    count, modes, sensors = samples.shapes.shape
    on_hertz, on_shapes, added = MAX_NOISE * random.random((3, count, 1)) ** 2
    hertz = samples.hertz * (1 + on_hertz * samples.draws[..., 0])
    shapes = samples.shapes * (1 + on_shapes[..., None] * samples.draws[..., 1:])
    shapes += added[..., None] * rms(shapes) * random.uniform(-1, 1, shapes.shape)
    lacking = LACKING * (random.random((count, 1)) < INCOMPLETE)
    hertz[random.random((count, modes)) < lacking] = np.nan
    shapes = np.where((random.random((count, sensors)) < lacking)[:, None], np.nan, shapes)
    return changes(hertz, shapes, intact), samples.losses
