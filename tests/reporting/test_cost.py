from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vibscan.reporting.cost import CostParameters, results, total
from vibscan.reporting.cost_tables import own_parameters
from vibscan.reporting.timing import watched_memory

TABLE_3 = CostParameters(
    *(0.4 / 0.7, 0.25, 0.2, 1 / 28), *(4, 5, 10, 0.02, 1000, 2.21), *(200, 100, 5, 1280, 1, 4, 0.7)
)
shares = st.floats(0.05, 0.95)
studies = st.builds(
    lambda **changes: replace(TABLE_3, **changes),
    **dict.fromkeys(["alpha", "beta_1", "beta_2", "xi", "t_dnn0"], shares),
    t_fm=st.floats(1, 10),
    t_c=st.floats(0.01, 5),
)
seeded = settings(derandomize=True, max_examples=30, deadline=None)


def test_table_3_gives_the_papers_costs():
    found = results(TABLE_3)
    assert found["t_1"] == pytest.approx(7_920_640)
    savings = [found[name] for name in ("saving_2", "saving_3", "saving_3_over_2")]
    assert savings == pytest.approx([0.32, 0.39, 0.07], abs=0.005)
    assert found["total_3"] == pytest.approx(0.61, abs=0.005)
    assert found["least_t_fm"] == pytest.approx(0.007, abs=0.0005)
    # Figure 14 says 11 %, where the equations give 10.5 %.
    assert 1 - found["total_3"] / found["total_2"] == pytest.approx(0.11, abs=0.01)


@pytest.mark.parametrize(("t_c", "xi"), [(5, 0.144), (10, 0.125)])
def test_equation_6_for_both_of_the_papers_fitness_times(t_c, xi):
    assert results(replace(TABLE_3, t_c=t_c))["greatest_xi"] == pytest.approx(xi, abs=0.0005)


@seeded
@given(studies)
def test_the_totals_are_the_sums_of_their_parts(p):
    records = p.n_ds * p.n_lc * p.n_oc * p.r_train
    first, second, network = p.alpha * records, (1 - p.alpha) * records, p.t_dnn0 * records
    judging = p.n_selection * p.n_sa * p.n_folds * p.alpha * network
    fine, coarse = p.n_raw * p.t_fm, p.n_raw * p.t_fm * p.xi
    search = p.g * p.p_0 * p.t_c
    assert [total(p, method) * p.t_1 for method in (1, 2, 3)] == pytest.approx(
        [
            records * fine + network,
            (first + second * p.beta_1) * fine + judging + network,
            first * (fine + coarse) + second * p.beta_2 * coarse + judging + network + search,
        ]
    )


@seeded
@given(studies)
def test_the_thresholds_are_where_the_savings_change(p):
    def saving(name, **changes):
        return results(replace(p, **changes))[name]

    found = results(p)
    assert saving("saving_2", t_fm=found["least_t_fm"]) == pytest.approx(0, abs=1e-9)
    assert saving("saving_3_over_2", xi=found["greatest_xi"]) == pytest.approx(0, abs=1e-9)
    nearly = saving("saving_3", xi=found["least_useful_xi"], t_dnn0=0)
    assert nearly == pytest.approx(0.99 * saving("saving_3", xi=0, t_dnn0=0))


def test_fewer_lines_save_time_with_the_direct_solver_only():
    solved = ("t_fm", "xi", "beta_1", "beta_2")
    sizes = {name: value for name, value in vars(TABLE_3).items() if name not in solved}
    direct, fast = (
        results(own_parameters(sizes, solver, (2.21, 2.21 / 28), (250, 200)))
        for solver in ("direct", "reanalysis")
    )
    assert direct == pytest.approx(results(TABLE_3))
    assert fast["saving_2"] < 0
    assert fast["least_t_fm"] == np.inf


def test_the_memory_of_a_block_is_seen():
    with watched_memory() as sizes:
        block = np.ones(10_000_000)
    assert max(sizes) - sizes[0] > 0.9 * block.nbytes
