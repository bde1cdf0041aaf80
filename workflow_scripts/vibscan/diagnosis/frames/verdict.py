"""Healthy, damaged or unknown, from a frame's measured modes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from vibscan.diagnosis.frames.calibration import Calibration
from vibscan.diagnosis.frames.evidence import Explanation, normal_equations
from vibscan.diagnosis.frames.inquiry import COMPUTED, DISTURBED, IDEAL, Inquiry, damage_of
from vibscan.diagnosis.frames.search import BEND, Search
from vibscan.measurements.signals import listed
from vibscan.structures.frame import Frame
from vibscan.values.damage import INTACT, Damage
from vibscan.values.modes import MeasuredModes
from vibscan.values.verdict import FALSE_ALARM, Verdict

MOST, BREADTH = 5, 4
# Costs are −2 log odds.
FURTHER_CAUSE = 5  # real damage is more often in one member than in two
ALTERNATIVE_COST = 9
MASS_COST = 6  # by which a loss must beat added mass
# A record is not healthy past this share of a significant gain, nor if such a loss is likelier.
DOUBTFUL, WORRYING_LOSS = 0.5, 0.15
SUSPICION = 0.2  # without a baseline, it is enough that this loss is nearly as likely
LEAST_LOSS, LEAST_LOSS_UNCALIBRATED = 0.045, 0.08
MINOR = 0.3  # a loss under this share of the largest, and near the least, is the model's error
# Past these the residuals are no noise: in its prior's cost, and as a share of a shape.
MAX_EXCESS, MAX_SHAPE_NOISE = 14, 0.15
DISPENSABLE = 3  # one mode in so many may be left out
OUTLYING = 12  # a mode's misfit over the median, if the noise is above the usual
PAIRED = 0.6  # the share of the baseline's modes that a record with as many must match
UNLIKELY_MISFIT = 1e-4
# A record is healthy only if it rules out this loss, by this cost, in members that hold this share
# of the modes' strain energy.
TELLING_LOSS, RULED_OUT, COVERED = 0.3, 6, 0.7


@dataclass(frozen=True, eq=False)
class FrameDiagnosis:
    """Where the verdict is unknown, `alternatives` are leads and there is no `damage`."""

    verdict: Verdict
    reason: str
    damage: Damage
    alternatives: tuple[Damage, ...]
    used: MeasuredModes
    intact_hertz: np.ndarray  # of each used mode, as the baseline or else the model has it
    fitted_hertz: np.ndarray
    misfitting: int | None  # the used mode that fits worst, if it spoils the fit


def diagnose_modes(
    frame: Frame,
    calibration: Calibration,
    modes: MeasuredModes,
    proposals: Sequence[Damage] = (),
    false_alarm: float = FALSE_ALARM,
) -> FrameDiagnosis:
    """The verdict on one record's modes. A network's `proposals` are more starts for the search."""
    expected = min(len(modes.hertz), calibration.measured[:, 0].sum())
    used = Inquiry(calibration, modes).used
    found = _without_strays(frame, calibration, used, proposals, false_alarm)
    if found.verdict == "healthy" and calibration.strain > 1:
        # A model that misses its baseline may miss a change by as much, which must not hide one.
        trusted = replace(calibration, strain=1.0)
        if _without_strays(frame, trusted, used, proposals, false_alarm).verdict != "healthy":
            reason = (
                "the frame misses its baseline by too much to judge this change; check the "
                "frame's file, and each sensor's name and direction"
            )
            return replace(found, verdict="unknown", reason=reason)
    if found.verdict == "unknown" or len(found.used.hertz) >= PAIRED * expected:
        return found
    reason = (
        f"only {len(found.used.hertz)} of the modes can be matched with the baseline's, as after "
        "heavy damage; check the rate and the sensors"
    )
    leads = (found.damage, *found.alternatives[:2]) if found.damage.losses else ()
    return replace(found, verdict="unknown", reason=reason, damage=INTACT, alternatives=leads)


def _without_strays(
    frame: Frame,
    calibration: Calibration,
    modes: MeasuredModes,
    proposals: Sequence[Damage],
    false_alarm: float,
) -> FrameDiagnosis:
    first = found = _examine(frame, calibration, modes, proposals, false_alarm)
    left_out: list[float] = []
    # A peak that is no mode of the frame, or two modes taken for one, must not decide the verdict.
    while found.misfitting is not None and len(left_out) < len(modes.hertz) // DISPENSABLE:
        left_out.append(found.used.hertz[found.misfitting])
        kept = found.used.only(np.arange(len(found.used.hertz)) != found.misfitting)
        found = _examine(frame, calibration, kept, proposals, false_alarm)
    if found.misfitting is not None or not left_out:
        return first
    hertz = " and ".join(f"{each:.4g}" for each in sorted(left_out))
    if found.verdict == "healthy" and len(left_out) > 1:
        return replace(found, verdict="unknown", reason=f"no loss explains the modes at {hertz} Hz")
    return replace(found, reason=f"{found.reason}; left out, as no state fits it: {hertz} Hz")


class Candidate(NamedTuple):
    """A fit under some conditions, with its posterior cost."""

    cost: float
    found: Explanation
    inquiry: Inquiry


def _examine(
    frame: Frame,
    calibration: Calibration,
    modes: MeasuredModes,
    proposals: Sequence[Damage],
    false_alarm: float,
) -> FrameDiagnosis:
    usual, calibrated = Inquiry(calibration, modes), bool(calibration.measured.any())
    least = LEAST_LOSS if calibrated else LEAST_LOSS_UNCALIBRATED
    candidates = _candidates(calibration, usual, proposals)
    losses = [each for each in candidates if _worst(each) >= least]
    sound = next(each for each in candidates if _worst(each) < least)
    cost = losses[0].cost if losses else np.inf
    significance = (sound.cost - cost) / (-2 * np.log(false_alarm))
    _, best, inquiry = losses[0] if significance >= 1 else sound
    leads = _distinct([x.found for x in losses if x.cost < cost + ALTERNATIVE_COST], least)

    misfits = inquiry.misfits(best)
    outlying = best.excess > 1 and misfits.max() > OUTLYING * np.median(misfits)
    misfitting = int(misfits.argmax()) if outlying or not _fits(best) else None

    def said(verdict: Verdict, reason: str, misfitting: int | None = misfitting) -> FrameDiagnosis:
        shown = {"damaged": leads[1:4], "unknown": leads[:3] if significance > -SUSPICION else []}
        return FrameDiagnosis(
            verdict,
            reason,
            leads[0] if verdict == "damaged" else INTACT,
            tuple(shown.get(verdict, [])),
            inquiry.used,
            inquiry.hertz_of(inquiry.intact.table),
            inquiry.hertz_of(best.model.table),
            misfitting,
        )

    if significance >= 1 or not _fits(best):
        masses = [x for each in {usual, inquiry} for x in _ranked(each, each.masses(BREADTH))]
        mass_cost, mass, _ = min(masses, key=lambda each: each.cost)
        if mass.causes and _fits(mass) and mass_cost < cost + MASS_COST:
            nodes = " and ".join(list(frame.nodes)[node] for node in mass.causes)
            reason = f"the modes have changed, but mass added at node {nodes} could be the cause"
            return said("unknown", reason, None)
    if not _fits(best):
        reason = "no state of this frame fits the modes; check the frame's file and the sensors"
        return said("unknown", reason)
    if significance >= 1:
        # A wrong description explains any few frequencies as well, unless the fit is exact.
        if not (calibrated or inquiry.conditions.as_described or np.isfinite(modes.shapes).any()):
            return said("unknown", "the frequencies are not the frame's; give shapes or a baseline")
        return said("damaged", f"{frame.label(leads[0])} fits the modes")
    likely = significance > (0 if calibrated else -SUSPICION)
    if significance > DOUBTFUL or (likely and _worst(losses[0]) > WORRYING_LOSS):
        return said("unknown", "any change is too small to tell damage")
    return said(*_clearance(frame, best, calibrated))


def _candidates(
    calibration: Calibration, usual: Inquiry, proposals: Sequence[Damage]
) -> list[Candidate]:
    """The fits under the usual conditions, and those under others that hold; the best first."""
    # Members that the sensors cannot tell apart each get a fit of their own.
    starts = [*proposals, *usual.single_losses(2 * BREADTH)]
    found = _ranked(usual, usual.losses(MOST, starts, BREADTH))
    if not _fits(found[0].found) or len(found[0].found.causes) > 2:
        more = usual.losses(MOST, usual.several_losses(2 * BREADTH), BREADTH)
        found = sorted(found + _ranked(usual, more), key=lambda each: each.cost)
    starts = [damage_of(each.found) for each in found[: 2 * BREADTH]]
    calibrated, others = calibration.measured.any(), []
    if calibrated and (found[0].found.causes or not _fits(found[0].found)):
        others.append(DISTURBED)
    if not calibrated or np.isnan(usual.used.hertz_errors).all():
        others += [COMPUTED, IDEAL]
    for conditions in others:
        inquiry = Inquiry(calibration, usual.used, conditions)
        ranked = _ranked(inquiry, inquiry.losses(MOST, starts, BREADTH // 2))
        found += [each for each in ranked if _fits(each.found)]
    return sorted(found, key=lambda each: each.cost)


def _ranked(inquiry: Inquiry, search: Search) -> list[Candidate]:
    def cost(found: Explanation) -> float:
        further = FURTHER_CAUSE * max(len(found.causes) - 1, 0)
        return search.cost(found) + further + inquiry.conditions.cost

    return [Candidate(cost(each), each, inquiry) for each in sorted(search.fits.values(), key=cost)]


def _worst(candidate: Candidate) -> float:
    return float(candidate.found.estimates.max(initial=0))


def _clearance(frame: Frame, intact: Explanation, calibrated: bool) -> tuple[Verdict, str]:
    """That nothing shows means health only where a loss would have shown."""
    gram, pull = normal_equations(intact.whitened)
    size = TELLING_LOSS / (1 - BEND * TELLING_LOSS)
    hidden = size**2 * gram.diagonal() - 2 * size * pull < RULED_OUT
    energies = np.abs(intact.model.slopes[:, 0]).sum(axis=0)
    names = listed([frame.groups[group] for group in np.flatnonzero(hidden)])
    blind = f"a loss of {100 * TELLING_LOSS:g} % could hide in {names}"
    if energies[~hidden].sum() < COVERED * energies.sum():
        cure = "more modes or sensors" if calibrated else "a baseline"
        return "unknown", f"the intact frame fits the modes, but {blind}; give {cure}"
    reason = "the intact frame fits the modes, and no loss does significantly better"
    if hidden.any():
        reason += f"; but {blind}"
    if not calibrated:
        reason += "; without a baseline, a small or an even loss would not show"
    return "healthy", reason


def _distinct(fits: list[Explanation], least: float) -> list[Damage]:
    """Each fit's notable losses, unless they only add to those of a better fit."""
    found: list[Damage] = []
    for each in fits:
        notable = max(least, min(MINOR * each.estimates.max(), least + 0.04))
        damage = Damage.of({n: round(x, 3) for n, x in damage_of(each).losses if x >= notable})
        if not any(set(better.groups) <= set(damage.groups) for better in found):
            found.append(damage)
    return found


def _fits(found: Explanation) -> bool:
    strain = found.misfit + found.nuisances @ found.nuisances
    chance = special.chdtrc(max(found.entries - len(found.causes), 1), strain)
    quiet = found.excess < MAX_EXCESS and np.hypot(*np.exp(found.levels[1:])) < MAX_SHAPE_NOISE
    return bool(quiet and chance > UNLIKELY_MISFIT)
