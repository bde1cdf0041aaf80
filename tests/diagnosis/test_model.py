"""The library against the solver, and the fit's slopes against differences."""

from dataclasses import replace

import numpy as np
import pytest

from vibscan.diagnosis.doubts import uncalibrated
from vibscan.diagnosis.fitting import fit
from vibscan.diagnosis.hypotheses import FINEST, LOOSE, Hypothesis, Problem
from vibscan.diagnosis.prediction import built_modes
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.scan import tabulated
from vibscan.diagnosis.storage import read_library, write_library
from vibscan.diagnosis.tabulation import tabulate
from vibscan.dynamics.solvers import simulator


def assert_same_modes(squares, shapes, exact, tolerance):
    count = (exact.hertz < 0.95 * exact.max_hertz).sum()
    np.testing.assert_allclose(np.sqrt(squares[:count]), exact.hertz[:count], rtol=tolerance)
    # The flexibility at a complex frequency does not depend on signs or on close modes' order.
    at = (0.6 * exact.max_hertz) ** 2 * (1 + 0.3j)
    ours, theirs = (
        (x[:count].T / (q[:count] - at)) @ x[:count]
        for q, x in ((squares, shapes), (exact.hertz**2, exact.shapes))
    )
    assert np.linalg.norm(ours - theirs) < 15 * tolerance * np.linalg.norm(theirs)


@pytest.mark.parametrize(
    ("label", "tolerance"),
    [
        ("L2T180(30)", 5e-4),
        ("L1T60(60)T360(30)", 2e-3),
        ("L3T120(60)T300(30)", 1e-3),
        ("L1T240(60)+L3T240(60)", 1e-3),
        ("L2T300(52)", 3e-3),
        ("L2T120(41)T240(22)", 2e-3),
        ("L1T60(25)+L3T240(35)", 4e-3),
    ],
)
def test_a_state_has_the_solvers_modes(bench, label, tolerance):
    guess = Hypothesis.of(bench.tank.damage_grid.parse(label), np.zeros(0))
    state = bench.library.state(guess.groups, guess.losses)[0]
    prior = uncalibrated(bench.library.intact, 8, 0.01, LOOSE)
    modal = built_modes(state, prior.layout, prior.parts(np.zeros(0)))
    exact = simulator(bench.tank, bench.fill, bench.hertz[-1]).modes(guess.damage)
    assert_same_modes(modal.squares, modal.shapes, exact, tolerance)


@pytest.mark.parametrize("sectors", [1, 2, 5])
def test_each_twin_of_the_scan_is_the_damage_that_it_names(bench, sectors):
    tank = bench.tank.changed(
        mesh={"around": 30, "along": 6, "radial": 3}, damage_grid={"levels": 2, "sectors": sectors}
    )
    top = 0.7 * bench.hertz[-1]
    library, solver = tabulate(tank, 1, top), simulator(tank, 1, top)
    catalogue = tabulated(library, uncalibrated(library.intact, 8, 0.01, LOOSE), np.zeros(0))
    twins = [
        (squares, twin)
        for squares, shapes in zip(catalogue.squares, catalogue.shapes, strict=True)
        for twin in shapes.swapaxes(0, 1)
    ]
    assert len(set(catalogue.damages)) == 2 * (6 * sectors + 4 * sectors * (sectors - 1) // 2)
    mild = [i for i, each in enumerate(catalogue.damages) if max(dict(each.losses).values()) < 0.4]
    for index in mild[::2]:
        assert_same_modes(*twins[index], solver.modes(catalogue.damages[index]), 1e-3)


@pytest.mark.parametrize("label", ["intact", "L2T120(41)T180(22)", "L1T60(50)+L2T60(35)"])
def test_the_slopes_are_those_of_the_prediction(bench, label):
    prior = uncalibrated(bench.library.intact, 8, 0.01, LOOSE)
    problem = Problem(Record(bench.record(), bench.tank), bench.library.state, prior)
    guess = problem.widened(Hypothesis.of(bench.tank.damage_grid.parse(label), np.ones(3)), FINEST)
    functions, coefficients = problem.predict(guess, 0.004).slopes()
    sizes = np.cumsum([len(guess.losses), len(guess.nuisances)])
    start, random = (
        np.concatenate([guess.losses, guess.nuisances, guess.own]),
        np.random.default_rng(0),
    )

    def residual(point):
        losses, nuisances, own = np.split(point, sizes)
        found = problem.predict(replace(guess, losses=losses, nuisances=nuisances, own=own), 0.004)
        return np.vstack([found.residual.real, found.residual.imag])

    for index in {0, 1, *random.integers(len(start), size=12)}:
        slope = functions @ coefficients[:, :, index]
        if np.linalg.norm(slope) > 1e-3:
            step = np.eye(len(start))[index] * min(3 / np.linalg.norm(slope), 0.1)
            difference = (residual(start - step) - residual(start + step)) / (2 * step[index])
            assert np.linalg.norm(difference - slope) < 0.05 * np.linalg.norm(slope)


def test_the_fitter_gives_the_posterior_and_the_evidence_of_a_linear_model():
    random = np.random.default_rng(0)
    slopes, data = random.normal(size=(9, 4)), 5 * random.normal(size=9)

    class Linear:
        variance = 0.5

        def __init__(self, _, nuisances):
            self.residual = data - slopes @ nuisances
            self.misfit = self.residual @ self.residual

        def normal_equations(self):
            return slopes.T @ slopes, slopes.T @ self.residual

    found = fit(Linear, np.zeros(0), np.zeros(4), (0, 1), 3)
    covariance = slopes @ slopes.T + 0.5 * np.eye(9)
    np.testing.assert_allclose(found.nuisances, slopes.T @ np.linalg.solve(covariance, data))
    evidence = data @ np.linalg.solve(covariance, data) + np.linalg.slogdet(covariance / 0.5)[1]
    assert found.cost(0.5) == pytest.approx(evidence)
    posterior = np.eye(4) - slopes.T @ np.linalg.solve(covariance, slopes)
    np.testing.assert_allclose(found.spread() @ found.spread().T, posterior, atol=1e-12)


def test_a_stored_library_gives_the_same_states(bench, tmp_path):
    write_library(tmp_path / "library.zarr", bench.library)
    state = (1, 2, 7), np.array([0.2, 0.5, 0.4])
    stored = read_library(tmp_path / "library.zarr")
    np.testing.assert_array_equal(stored.state(*state)[0], bench.library.state(*state)[0])
