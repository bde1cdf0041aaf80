"""What it takes for a loss, or a misfit, to be believed."""

from statistics import NormalDist
from typing import NamedTuple

from vibscan.diagnosis.calibration import FAR_FILL, Calibration
from vibscan.diagnosis.intact import IntactModes
from vibscan.diagnosis.record import Comparison

LEAST_LOSS, LEAST_LOSS_UNCALIBRATED, LEAST_LOSS_TRANSFERRED = 0.01, 0.03, 0.15
SURE_LOSS_TRANSFERRED = 0.22  # flaws that the baseline's fill hid have mimicked 0.16
NEGLIGIBLE = 0.001  # of the record's energy, beyond what the baseline left unexplained


class Limits(NamedTuple):
    """A loss must be at least `least_loss`, and `loss_sigmas` standard errors.

    Under `sure_loss` it is only a lead.
    """

    least_loss: float
    sure_loss: float
    loss_sigmas: float
    noise_sigmas: float
    known: float  # the share of a record's energy that the model is known to miss

    def left(self, comparison: Comparison) -> float:
        return comparison.unexplained - self.known

    def faultless(self, comparison: Comparison) -> float:
        """What a perfect fit may leave."""
        return NEGLIGIBLE + self.noise_sigmas * comparison.spread


def limits_of(modes: IntactModes, calibration: Calibration | None, false_alarm: float) -> Limits:
    """Every patch has its chance of a false alarm. Far from a baseline, errors count for more."""
    sigmas = -NormalDist().inv_cdf(false_alarm / len(modes.thinning))
    if not calibration:
        return Limits(LEAST_LOSS_UNCALIBRATED, 0, sigmas, sigmas, 0)
    distance = abs(modes.fill - calibration.fill) / FAR_FILL
    least = max(LEAST_LOSS, 3 * calibration.scatter, LEAST_LOSS_TRANSFERRED * min(2 * distance, 1))
    sure = SURE_LOSS_TRANSFERRED * min(distance, 1)
    return Limits(least, sure, sigmas * (1 + 0.6 * distance), sigmas, 2 * calibration.unexplained)
