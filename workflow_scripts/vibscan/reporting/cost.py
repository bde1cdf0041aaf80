"""The paper's cost model, its Equations 1 to 7 (§3.1). Times are in seconds."""

from dataclasses import dataclass
from math import inf

# The paper's number for each way to select lines.
METHOD_NUMBERS = {"cart": 1, "ranking": 2, "search": 3}


@dataclass(frozen=True)
class CostParameters:
    """The paper's Table 3, under its symbols."""

    alpha: float  # set 1's share of the training scenarios
    beta_1: float  # the cost of Method 2's lines over that of the whole band
    beta_2: float  # the same for Method 3
    xi: float  # the time of the coarse mesh over that of the fine one
    n_selection: int  # rankings
    n_sa: int  # shares of the lines tried for each
    n_folds: int
    t_dnn0: float  # training one network, for each record
    n_raw: int  # lines in the band
    t_fm: float  # one line on the fine mesh
    g: int  # generations
    p_0: int  # chromosomes in each
    t_c: float  # the fitness of one chromosome
    n_ds: int  # scenarios
    n_lc: int  # load cases that need a solve of their own
    n_oc: int  # fills
    r_train: float  # the share of the scenarios in sets 1 and 2

    @property
    def t_1(self) -> float:
        """Equation 1: all training records on the fine mesh, at every line."""
        return self.n_ds * self.n_lc * self.n_oc * self.r_train * self.n_raw * self.t_fm

    @property
    def judging(self) -> float:
        """The work of judging the rankings, in trainings of the final network."""
        return self.n_selection * self.n_sa * self.n_folds * self.alpha

    @property
    def gamma_3(self) -> float:
        """The search's time over T₁."""
        return self.g * self.p_0 * self.t_c / self.t_1


def total(p: CostParameters, method: int) -> float:
    """The time of Method 1, 2 or 3 over T₁: Equations 1, 2 and 5."""
    training = p.t_dnn0 / (p.n_raw * p.t_fm)
    networks = (1 + p.judging) * training
    return {
        1: 1 + training,
        2: p.alpha + (1 - p.alpha) * p.beta_1 + networks,
        3: p.alpha * (1 + p.xi) + (1 - p.alpha) * p.beta_2 * p.xi + networks + p.gamma_3,
    }[method]


def results(p: CostParameters) -> dict[str, float]:
    """All that the equations give. Totals and savings are multiples of T₁."""
    spared_lines = (1 - p.alpha) * (1 - p.beta_1) * p.n_raw
    coarse_share = p.alpha + (1 - p.alpha) * p.beta_2
    return {
        "t_1": p.t_1,
        **{f"total_{method}": total(p, method) for method in (1, 2, 3)},
        "saving_2": total(p, 1) - total(p, 2),  # Equation 3
        "saving_3": total(p, 1) - total(p, 3),
        "saving_3_over_2": total(p, 2) - total(p, 3),
        "least_t_fm": p.judging * p.t_dnn0 / spared_lines if spared_lines else inf,  # Equation 4
        "greatest_xi": ((1 - p.alpha) * p.beta_1 - p.gamma_3) / coarse_share,  # Equation 6
        "least_useful_xi": 0.01 * (1 - p.alpha - p.gamma_3) / coarse_share,  # Equation 7
    }
