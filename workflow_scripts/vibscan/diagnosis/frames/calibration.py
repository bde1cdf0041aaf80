"""A frame's model as it is known before any damage: as described, or fitted to a baseline."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special
from scipy.optimize import linear_sum_assignment

from vibscan.diagnosis.fitting import Fit, fit
from vibscan.diagnosis.frames import noise
from vibscan.diagnosis.frames.evidence import Evidence, LinearTrial
from vibscan.diagnosis.frames.pairing import (
    UNLIKE,
    Paired,
    UnlikeError,
    pair,
    pairable,
    pairing_costs,
    table_of,
)
from vibscan.dynamics.frames import converged_model, lowest_modes
from vibscan.dynamics.reduced import Reduced, State
from vibscan.structures.frame import Frame
from vibscan.values.errors import InputError
from vibscan.values.modes import MeasuredModes

# Standard deviations of the description's errors. Of log stiffness: each group's, and all groups'.
SCATTER, COMMON = 0.04, 0.25
MAX_COMMON = 0.55  # that is put down to the description, where no baseline confirms it
# What no stiffness explains, such as masses: in a log frequency, and in a shape's entry.
HERTZ_ERROR, SHAPE_ERROR = 0.005, 0.02
GAIN_ERROR = 0.04  # of each sensor
SPLIT = 0.01  # in log frequency: modes closer than this may blend in any way
MAX_MODES, SURVEYED_MODES, SPARE_MODES = 12, 30, 2
MAX_GROUPS = 1000
WEAKEST = 0.5  # the share of its stiffness for which each member's mesh is converged
RESTARTS = 4
STRAY_CHANCE, STRAY_STRAIN = 1e-3, 2.5  # past both, a baseline's peak is no mode of the frame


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
    common: float = 0.0  # without a baseline, the model's log stiffness over the description's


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
    modes = modes.only(np.argsort(modes.hertz))
    table, seen = table_of(modes)
    count, common = _survey(frame, table, seen)
    if not intact and abs(common) > MAX_COMMON:
        raise UnlikeError(
            f"its frequencies are {np.exp(common / 2):.2g} times the frame's or further off; "
            "check the rate and the frame's file, or give a baseline"
        )
    model = converged_model(frame, np.full(groups, WEAKEST), count)
    prior = np.column_stack([np.full(groups, COMMON), SCATTER * np.eye(groups)])

    @cache
    def reduced_at(nuisances: tuple[float, ...]) -> Reduced:
        return Reduced(model, np.exp(prior @ nuisances), count)

    start = np.append(common / COMMON, np.zeros(groups))
    described = reduced_at(tuple(start))
    if not intact:
        return Calibration(described, prior, *_no_baseline(described), common=common)
    kept = _genuine(modes, described.intact, prior)
    modes, table, seen = modes.only(kept), table[kept], seen[kept]
    known = known_variances(modes)
    evidence = _loosely(modes)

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


def _loosely(modes: MeasuredModes) -> Evidence:
    """The modes, with the errors that a description has whatever its stiffnesses."""
    table, seen = table_of(modes)
    variances = known_variances(modes) + model_variances(table)
    variances[:, 1:] += np.square(GAIN_ERROR * table[:, 1:])
    return Evidence(table, seen, variances, noise.expected(modes))


def _genuine(modes: MeasuredModes, state: State, prior: np.ndarray) -> np.ndarray:
    """The lowest modes that have a partner, less those that the others and the prior belie."""
    candidates = np.arange(len(modes.hertz))
    while True:
        kept = candidates[pairable(*table_of(modes.only(candidates)), state)][:MAX_MODES]
        if len(kept) < 3:
            return kept
        evidence = _loosely(modes.only(kept))
        at, seen = pair(evidence.table, evidence.seen, state), evidence.seen
        blends = noise.turning(at, seen, state, np.full(len(kept), SPLIT))
        errors = np.concatenate([at.slopes @ prior, blends], axis=2)
        white = evidence.whiten(at.table, at.slopes[..., :0], errors, evidence.known)
        precision = np.linalg.inv(np.eye(seen.sum()) + white.nuisances @ white.nuisances.T)
        pull, owners = precision @ white.residuals, np.nonzero(seen)[0]
        # Each mode's misfit to what the others predict of it.
        blocks = [np.flatnonzero(owners == mode) for mode in range(len(kept))]
        misfits = [pull[b] @ np.linalg.solve(precision[np.ix_(b, b)], pull[b]) for b in blocks]
        strains = misfits / special.chdtri(np.maximum(seen.sum(axis=1) - 1, 1), STRAY_CHANCE)
        if strains.max() < STRAY_STRAIN * max(1, 2 * np.quantile(strains, 0.3)):
            return kept
        # A stray peak also casts doubt on its neighbours, and the frame's lowest are the surest.
        stray = np.flatnonzero(strains > 0.7 * strains.max())[-1]
        candidates = candidates[candidates != kept[stray]]


def _survey(frame: Frame, table: np.ndarray, seen: np.ndarray) -> tuple[int, float]:
    """How many of the frame's modes it takes, and the log of the stiffness that pairs them best."""
    hertz, shapes = lowest_modes(frame, np.ones(len(frame.groups)), SURVEYED_MODES)
    # High modes lie so close that one is near any frequency, so the lowest count for more.
    weights = np.arange(1, len(hertz) + 1) ** -0.5

    def matched(common: float) -> tuple[float, np.ndarray]:
        costs = pairing_costs(table, seen, hertz * np.exp(common / 2), shapes)
        gains = np.log(np.minimum((costs + 0.3) / UNLIKE, 1)) * weights
        rows, partners = linear_sum_assignment(gains)
        gains = gains[rows, partners]
        return gains.sum() + (common / COMMON) ** 2 / 8, partners[gains < 0]

    common = min(np.linspace(-4, 4, 81) * COMMON, key=lambda each: matched(each)[0])
    partners = np.sort(matched(common)[1])[:MAX_MODES]
    # Machines and loose parts may add any number of peaks, but then the frame's own are there too.
    logs = np.log(hertz) + common / 2
    spanned = np.sum((table[:, 0].min() - 0.1 < logs) & (logs < table[:, 0].max() + 0.1))
    if 2 * len(partners) < min(len(table), max(spanned, 1), 6):
        raise UnlikeError(
            f"its modes are not this frame's, which has {', '.join(f'{x:.3g}' for x in hertz[:5])} "
            "Hz; check the frame's file, the rate, and each sensor's name and direction"
        )
    return partners[-1] + 1 + SPARE_MODES, float(common)


def _no_baseline(reduced: Reduced) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    modes, sensors = reduced.intact.shapes.shape
    shape = modes, 1 + sensors
    return np.zeros(shape, bool), np.zeros(shape), np.zeros(shape)
