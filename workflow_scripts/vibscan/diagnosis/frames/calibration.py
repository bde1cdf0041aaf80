"""A frame's model as it is known before any damage: as described, or fitted to a baseline."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from vibscan.diagnosis.fitting import Fit, fit
from vibscan.diagnosis.frames.evidence import Evidence, LinearTrial
from vibscan.diagnosis.frames.noise import expected
from vibscan.diagnosis.frames.pairing import UNLIKE, Paired, pair, pairable, pairing_costs, table_of
from vibscan.dynamics.frames import converged_model, lowest_modes
from vibscan.dynamics.reduced import Reduced, State
from vibscan.structures.frame import Frame
from vibscan.values.errors import InputError
from vibscan.values.modes import MeasuredModes

# Standard deviations of the description's errors. Of log stiffness: each group's, and all groups'.
SCATTER, COMMON = 0.04, 0.25
# What no stiffness explains, such as masses and gains: in a log frequency, and in a shape's entry.
HERTZ_ERROR, SHAPE_ERROR = 0.005, 0.02
MAX_MODES, SURVEYED_MODES, SPARE_MODES = 12, 30, 2
MAX_GROUPS = 1000
WEAKEST = 0.5  # the share of its stiffness for which each member's mesh is converged
RESTARTS = 4
MAX_STRAIN = 4.0


@dataclass(frozen=True, eq=False)
class Calibration:
    """The model, and how far it can be trusted. Tables are those of `pairing`, by model's mode."""

    reduced: Reduced
    spread: np.ndarray  # [group, nuisance]: the errors that remain in log stiffness
    measured: np.ndarray  # [mode, 1 + sensor]; which entries the baseline has
    offsets: np.ndarray  # [mode, 1 + sensor]; the baseline less the model
    known: np.ndarray  # [mode, 1 + sensor]; the baseline's own variances, where it gives them
    strain: float = 1.0  # the baseline's misfit, over what the description's errors allow
    exact: bool = False


def exact_model(frame: Frame, count: int) -> Calibration:
    """For modes that were simulated from this very description, among its lowest `count`."""
    ones = np.ones(len(frame.groups))
    reduced = Reduced(converged_model(frame, WEAKEST * ones, count), ones, count + SPARE_MODES)
    return Calibration(reduced, np.zeros((len(ones), 0)), *_no_baseline(reduced), exact=True)


def calibrate(frame: Frame, modes: MeasuredModes, *, intact: bool) -> Calibration:
    """The model whose overall stiffness suits `modes`. If they are `intact`, each group's does."""
    groups = len(frame.groups)
    if groups > MAX_GROUPS:
        raise InputError(f"the frame has {groups} parts, and the diagnosis takes {MAX_GROUPS}")
    table, seen = table_of(modes)
    count, common = _survey(frame, table, seen)
    model = converged_model(frame, np.full(groups, WEAKEST), count)
    prior = np.column_stack([np.full(groups, COMMON), SCATTER * np.eye(groups)])

    @cache
    def reduced_at(nuisances: tuple[float, ...]) -> Reduced:
        return Reduced(model, np.exp(prior @ nuisances), count)

    start = np.append(common / COMMON, np.zeros(groups))
    described = reduced_at(tuple(start))
    if not intact:
        return Calibration(described, prior, *_no_baseline(described))
    kept = pairable(table, seen, described.intact)[:MAX_MODES]
    modes, table, seen = modes.only(kept), table[kept], seen[kept]
    known = known_variances(modes)
    evidence = Evidence(table, seen, known + model_variances(table), expected(modes))

    def predict(_: np.ndarray, nuisances: np.ndarray) -> LinearTrial:
        at = pair(table, seen, reduced_at(tuple(nuisances)).intact)
        white = evidence.whiten(at.table, -at.slopes @ prior, at.slopes[..., :0], evidence.known)
        return LinearTrial(white.residuals, white.slopes)

    def strain(found: Fit) -> float:
        return float(np.sqrt((found.misfit + found.nuisances @ found.nuisances) / evidence.entries))

    # Where two modes nearly coincide, the description may mix them in the wrong way.
    fits, random = list[Fit](), np.random.default_rng(0)
    while not fits or (min(map(strain, fits)) > 1.3 and len(fits) <= RESTARTS):
        shaken = start + np.append(0, random.standard_normal(groups)) * bool(fits)
        fits.append(fit(predict, np.zeros(0), shaken, (0, 0), steps=8))
        reduced_at.cache_clear()
    best = min(fits, key=strain)
    reduced = reduced_at(tuple(best.nuisances))
    at = pair(table, seen, reduced.intact)
    measured, offsets, variances = _no_baseline(reduced)
    measured[at.partners], variances[at.partners] = seen, known
    offsets[at.partners] = (table - at.table) * signs(at, reduced.intact)
    return Calibration(reduced, prior @ best.spread(), measured, offsets, variances, strain(best))


def known_variances(modes: MeasuredModes) -> np.ndarray:
    """[mode, 1 + sensor]; 0 where the error is not known."""
    errors = np.column_stack([modes.hertz_errors, *[modes.shape_errors] * modes.shapes.shape[1]])
    return np.nan_to_num(errors) ** 2


def model_variances(table: np.ndarray) -> np.ndarray:
    variances = SHAPE_ERROR**2 * (1 + np.square(table))
    variances[:, 0] = HERTZ_ERROR**2
    return variances


def signs(paired: Paired, state: State) -> np.ndarray:
    """[mode, 1 + sensor]: what turns the rows of a paired table to the state's own signs."""
    turned = (paired.table[:, 1:] * state.shapes[paired.partners]).sum(axis=1, keepdims=True) < 0
    return np.where(turned & (np.arange(paired.table.shape[1]) > 0), -1.0, 1.0)


def _survey(frame: Frame, table: np.ndarray, seen: np.ndarray) -> tuple[int, float]:
    """How many of the frame's modes it takes, and the log of the stiffness that pairs them best."""
    hertz, shapes = lowest_modes(frame, np.ones(len(frame.groups)), SURVEYED_MODES)
    commons = np.linspace(-3, 3, 61) * COMMON
    # High modes lie so close that one is near any frequency, so the lowest count for more.
    order = 2 * np.log(np.arange(1, len(hertz) + 1))
    costs = np.array([pairing_costs(table, seen, hertz * np.exp(x / 2), shapes) for x in commons])
    totals = np.minimum(costs + order, UNLIKE + order[-1]).min(axis=2).sum(axis=1)
    best = np.argmin(totals + (commons / COMMON) ** 2 / 4)
    liked = costs[best].min(axis=1) < UNLIKE
    if 2 * liked.sum() < min(
        len(liked), 2 * MAX_MODES, np.sum(table[:, 0] < np.log(hertz[-1])) or 1
    ):
        raise InputError(
            f"its modes are not this frame's, which has {', '.join(f'{x:.3g}' for x in hertz[:5])} "
            "Hz; check the frame's file, the rate, and each sensor's name and direction"
        )
    partners = np.sort((costs[best] + order).argmin(axis=1)[liked])[:MAX_MODES]
    return max(partners[-1] + 1, len(partners)) + SPARE_MODES, float(commons[best])


def _no_baseline(reduced: Reduced) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    modes, sensors = reduced.intact.shapes.shape
    shape = modes, 1 + sensors
    return np.zeros(shape, bool), np.zeros(shape), np.zeros(shape)
