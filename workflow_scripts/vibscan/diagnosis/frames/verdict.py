"""Healthy, damaged or unknown, from a frame's measured modes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from vibscan.diagnosis.frames.calibration import Calibration
from vibscan.diagnosis.frames.evidence import Explanation
from vibscan.diagnosis.frames.inquiry import Inquiry, damage_of
from vibscan.diagnosis.frames.search import Search
from vibscan.structures.frame import Frame
from vibscan.values.damage import INTACT, Damage
from vibscan.values.modes import MeasuredModes
from vibscan.values.verdict import FALSE_ALARM, Verdict

MOST, BREADTH = 5, 4
# Costs are −2 log odds.
FURTHER_CAUSE = 5  # real damage is more often in one member than in two
ALTERNATIVE_COST = 9
MASS_COST = 9  # by which a loss must beat added mass
DOUBTFUL = 0.5  # the share of a significant gain from which a record is no longer called healthy
LEAST_LOSS, LEAST_LOSS_UNCALIBRATED = 0.05, 0.1
MINOR = 0.3  # a loss under this share of the largest is the model's error, unless it is over 0.1
# Past these the residuals are no noise: in its prior's cost, and as a share of a shape.
MAX_EXCESS, MAX_SHAPE_NOISE = 14, 0.15
DISPENSABLE = 3  # one mode in so many may be left out
UNLIKELY_MISFIT = 1e-4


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
    misfitting: int | None  # where nothing fits, the used mode that fits worst


def diagnose_modes(
    frame: Frame,
    calibration: Calibration,
    modes: MeasuredModes,
    proposals: Sequence[Damage] = (),
    false_alarm: float = FALSE_ALARM,
) -> FrameDiagnosis:
    """The verdict on one record's modes. A network's `proposals` are more starts for the search."""
    modes = Inquiry(calibration, modes).used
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


def _examine(
    frame: Frame,
    calibration: Calibration,
    modes: MeasuredModes,
    proposals: Sequence[Damage],
    false_alarm: float,
) -> FrameDiagnosis:
    inquiry, calibrated = Inquiry(calibration, modes), calibration.measured.any()
    least = LEAST_LOSS if calibrated else LEAST_LOSS_UNCALIBRATED
    # Members that the sensors cannot tell apart each get a fit of their own.
    search = inquiry.losses(MOST, [*proposals, *inquiry.single_losses(2 * BREADTH)], BREADTH)
    intact = search.fits[()]
    ranking = [each for each in _ranked(search) if each[1].estimates.max(initial=0) >= least]
    cost, best = ranking[0] if ranking else (np.inf, intact)
    significance = (intact.cost - cost) / (-2 * np.log(false_alarm))
    if significance < 1:
        best = intact
    leads = _distinct([x for c, x in ranking if c < cost + ALTERNATIVE_COST], least)

    def said(verdict: Verdict, reason: str, misfitting: int | None = None) -> FrameDiagnosis:
        damage, others = {"damaged": (leads[:1], leads[1:]), "unknown": ([], leads)}.get(
            verdict, ([], [])
        )
        return FrameDiagnosis(
            verdict,
            reason,
            damage[0] if damage else INTACT,
            tuple(others[:3]),
            inquiry.used,
            inquiry.hertz_of(inquiry.intact.table),
            inquiry.hertz_of(best.model.table),
            misfitting,
        )

    if best.causes or not _fits(best):
        mass_cost, mass = _ranked(inquiry.masses(BREADTH))[0]
        if mass.causes and _fits(mass) and mass_cost < cost + MASS_COST:
            nodes = " and ".join(list(frame.nodes)[node] for node in mass.causes)
            reason = f"the modes have changed, but mass added at node {nodes} could be the cause"
            return said("unknown", reason)
    if not _fits(best):
        reason = "no state of this frame fits the modes; check the frame's file and the sensors"
        return said("unknown", reason, int(best.model.costs.argmax()))
    if best.causes:
        return said("damaged", f"{frame.label(leads[0])} fits the modes")
    if significance > DOUBTFUL:
        return said("unknown", "the modes may have changed, but too little to tell damage")
    reason = "the intact frame fits the modes, and no loss does significantly better"
    if not calibrated:
        reason += "; but without a baseline, a small or an even loss would not show"
    return said("healthy", reason)


def _ranked(search: Search) -> list[tuple[float, Explanation]]:
    costs = [
        (search.cost(each) + FURTHER_CAUSE * max(len(each.causes) - 1, 0), each)
        for each in search.fits.values()
    ]
    return sorted(costs, key=lambda each: each[0])


def _distinct(fits: list[Explanation], least: float) -> list[Damage]:
    """Each fit's notable losses, unless they only add to those of a better fit."""
    found: list[Damage] = []
    for each in fits:
        notable = max(least, min(MINOR * each.estimates.max(), LEAST_LOSS_UNCALIBRATED))
        damage = Damage.of({n: round(x, 3) for n, x in damage_of(each).losses if x >= notable})
        if not any(set(better.groups) <= set(damage.groups) for better in found):
            found.append(damage)
    return found


def _fits(found: Explanation) -> bool:
    strain = found.misfit + found.nuisances @ found.nuisances
    chance = special.chdtrc(max(found.entries - len(found.causes), 1), strain)
    quiet = found.excess < MAX_EXCESS and np.hypot(*np.exp(found.levels[1:])) < MAX_SHAPE_NOISE
    return bool(quiet and chance > UNLIKELY_MISFIT)
