"""The one fitter: least squares under a Gaussian prior, for a model that is itself a little wrong.

Its unknowns are some losses, and then nuisances of unit prior variance.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import linalg

LOSS_SPREAD = 0.3  # keeps a loss that the data do not see from leaping


class Trial(Protocol):
    """A model's prediction at one point, against the data."""

    @property
    def misfit(self) -> float:
        """The sum of the squared residuals r."""

    @property
    def variance(self) -> float:
        """What a unit of misfit is worth: the noise's, and the model's error's."""

    def normal_equations(self) -> tuple[np.ndarray, np.ndarray]:
        """JᵀJ and Jᵀr, where J is the prediction's slope."""


@dataclass(frozen=True, eq=False)
class Fit:
    losses: np.ndarray
    nuisances: np.ndarray
    misfit: float
    variance: float
    gram: np.ndarray  # JᵀJ

    def precision(self, variance: float) -> np.ndarray:
        """The inverse of the unknowns' covariance."""
        prior = np.append(np.full(len(self.losses), LOSS_SPREAD**-2), np.ones(len(self.nuisances)))
        return self.gram / variance + np.diag(prior)

    def spread(self) -> np.ndarray:
        """S, where S·Sᵀ is the unknowns' covariance."""
        factor = np.linalg.cholesky(self.precision(self.variance), upper=True)
        return linalg.lapack.dtrtri(factor)[0] if factor.size else factor

    def variances(self) -> np.ndarray:
        return np.square(self.spread()).sum(axis=1)

    def cost(self, variance: float) -> float:
        """−2 log evidence at these losses, by Laplace's rule: a model pays for its freedom."""
        count = len(self.losses)
        freedom = np.linalg.slogdet(self.precision(variance)[count:, count:])[1]
        return float(self.misfit / variance + self.nuisances @ self.nuisances + freedom)


def fit(
    predict: Callable[[np.ndarray, np.ndarray], Trial],
    losses: np.ndarray,
    nuisances: np.ndarray,
    bounds: tuple[float, float],
    steps: int,
) -> Fit:
    """Gauss-Newton, halving a step that does not pay."""
    count, trial = len(losses), predict(losses, nuisances)
    for _ in range(steps):
        gram, pull = trial.normal_equations()
        here, variance = Fit(losses, nuisances, trial.misfit, trial.variance, gram), trial.variance
        pull = pull / variance - np.append(np.zeros(count), nuisances)
        step = linalg.cho_solve(
            linalg.cho_factor(here.precision(variance), check_finite=False), pull
        )
        if step @ pull < 1:
            break
        cost = trial.misfit / variance + nuisances @ nuisances
        for share in (1, 0.4, 0.1):
            moved = (
                np.clip(losses + share * step[:count], *bounds),
                nuisances + share * step[count:],
            )
            attempt = predict(*moved)
            if attempt.misfit / variance + moved[1] @ moved[1] < cost:
                trial, (losses, nuisances) = attempt, moved
                break
        else:
            break
    return Fit(losses, nuisances, trial.misfit, trial.variance, gram)
