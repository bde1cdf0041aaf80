"""Gravity on the free surface, against the rigid tank's formula and an exact series."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import linalg, optimize, special

from vibscan.diagnosis.meshes import thinned
from vibscan.dynamics.cyclic import Cyclic
from vibscan.dynamics.harmonics import Harmonics
from vibscan.dynamics.natural import first_frequency, natural_modes, sloshing_modes
from vibscan.dynamics.ritz import SLOSHING
from vibscan.dynamics.solvers import simulator
from vibscan.structures.surface import ORDERS, _roots
from vibscan.structures.tank import Tank
from vibscan.structures.tank_model import build_model
from vibscan.values.damage import Damage

GRAVITY = 9.80665
TANK = Tank(
    radius=6,
    height=10,
    thickness=0.008,
    material={"young": 2.05e11, "poisson": 0.3, "density": 7850, "loss_factor": 0.002},
    mesh={"around": 24, "along": 8, "radial": 3},
    damage_grid={"levels": 2, "sectors": 4},
    sensors={"A": {"angle": 10, "height": 0.8}},
)
WIDE = TANK.changed(radius=20, height=15, thickness=0.012)


def rigid_hertz(tank, fill, roots):
    k = np.array(roots) / tank.radius
    return np.sqrt(GRAVITY * k * np.tanh(k * fill * tank.height)) / (2 * np.pi)


@pytest.mark.parametrize("fill", [0.01, 0.3, 1])
def test_sloshing_agrees_with_the_rigid_tank_formula(fill):
    waves = sorted((root, n) for n in range(12) for root in special.jnp_zeros(n, 4))
    roots, harmonics = zip(*waves[:10], strict=True)
    hertz, found = zip(*sloshing_modes(TANK, fill, 50), strict=True)
    print(f"sloshing: {np.abs(hertz / rigid_hertz(TANK, fill, roots) - 1).max():.2%}")
    assert hertz == pytest.approx(rigid_hertz(TANK, fill, roots), rel=0.01)
    assert found == harmonics


@pytest.mark.parametrize("solver", ["reanalysis", "direct"])
def test_the_wall_responds_most_at_the_first_sloshing_mode(solver):
    hertz = rigid_hertz(TANK, 0.9, 1.8412) * np.linspace(0.99, 1.01, 11)
    lag = -simulator(TANK, 0.9, hertz[-1], solver).frf(hertz).values[:, 0].imag
    assert (lag - lag.min()).argmax() == 5


def added_mass(tank, depth, harmonic, omega, z):
    """Pressure over ρω², at the heights z, for the wall's motion there.

    It is a series in the vertical modes of an incompressible liquid under gravity at this very ω:
    one travelling wave, k·tanh(kh) = ω²/g, and decaying ones, κ·tan(κh) = −ω²/g.
    """
    deep, radius = omega**2 / GRAVITY, tank.radius
    k = optimize.brentq(lambda k: k * np.tanh(k * depth) - deep, 0, deep + 1 / depth)
    kappa = turns = np.pi / depth * np.arange(1, 81)
    for _ in range(60):
        kappa = turns - np.arctan(deep / kappa) / depth
    travelling = np.exp(k * (z - z[-1])) * (1 + np.exp(-2 * k * z))
    shapes = np.column_stack([travelling, np.cos(z[:, None] * kappa)])
    below, own, above = special.ive(harmonic + np.c_[-1:2], kappa * radius)
    wave = special.jv(harmonic, k * radius) / special.jvp(harmonic, k * radius) / k
    layers = np.append(wave, 2 * own / (below + above) / kappa)
    return shapes * layers / np.square(shapes).sum(axis=0) @ shapes.T


def series_hertz(tank, fill, harmonic, hertz):
    """The wall's first frequency, under the exact added mass at this frequency."""
    model, depth = replace(build_model(tank, fill), liquid=None, surface=None), fill * tank.height
    squares, shapes = Harmonics(model, 1).pencil(harmonic).modes(1000)
    z = (np.arange(500) + 0.5) * depth / 500
    at_rings = model.wall.radial(np.eye(len(model.wall.rings))) @ shapes
    radial = np.array([np.interp(z, model.wall.rings, shape) for shape in at_rings.T])
    area = 2 * np.pi * tank.radius / model.wall.around * depth / len(z)
    added = radial @ added_mass(tank, depth, harmonic, 2 * np.pi * hertz, z) @ radial.T
    inertia = np.eye(len(squares)) + tank.liquid.density * area * added
    return linalg.eigvalsh(inertia, np.diag(squares))[-1] ** -0.5 / (2 * np.pi)


@pytest.mark.parametrize("harmonic", [5, 8, 11])
def test_a_wide_tank_agrees_with_the_series_in_which_every_wave_is_exact(harmonic):
    """Midway between two sloshing modes, the series has their mean effect on the wall."""
    tank = WIDE.changed(mesh={"around": 240, "along": 24, "radial": 14})
    ours, weightless = (
        Harmonics(build_model(tank.changed(sloshing=each), 1), 2).pencil(harmonic).modes(1)[0][0]
        ** 0.5
        / (2 * np.pi)
        for each in (True, False)
    )
    poles = rigid_hertz(tank, 1, special.jnp_zeros(harmonic, 300))
    between = poles[np.searchsorted(poles, ours) - 1 :][:2].mean()
    exact, limit = (series_hertz(tank, 1, harmonic, hertz) for hertz in (between, 1000))
    rise, exact_rise = ours / weightless - 1, exact / limit - 1
    print(f"series: {ours / exact - 1:.2%}; gravity adds {rise:.3%} for {exact_rise:.3%}")
    assert ours == pytest.approx(exact, rel=0.01)
    assert rise == pytest.approx(exact_rise, rel=0.2)


def test_the_wall_is_listed_without_the_waves_that_lie_among_its_modes():
    mesh, grid = {"around": 64, "along": 6, "radial": 3}, {"levels": 2, "sectors": 32}
    tank = WIDE.changed(prestress=False, mesh=mesh, damage_grid=grid)
    intact = natural_modes(tank, 1, count=3)
    modes = simulator(tank, 1, 1.001 * intact[-1].frequency_hz, "direct").modes()
    hertz, sloshes = modes.hertz[: len(modes.harmonics)], modes.harmonics == SLOSHING
    assert hertz[sloshes].max() > hertz[~sloshes].min() == pytest.approx(first_frequency(tank, 1))
    doubled = np.repeat(intact, 2, axis=0)
    assert hertz[~sloshes] == pytest.approx(doubled[:, 0])
    damaged = natural_modes(tank, 1, Damage.of({0: 0.01}), 6)
    assert np.array(damaged) == pytest.approx(doubled, rel=1e-3)


def test_a_diagnosis_has_the_weight_of_the_surface_without_its_modes():
    cyclic = Cyclic(build_model(thinned(TANK, 1), 1), 5)
    lowest = np.sqrt(cyclic.squares.min()) / (2 * np.pi)
    exact, weightless = (first_frequency(TANK.changed(sloshing=each), 1) for each in (True, False))
    assert abs(lowest - exact) < (exact - weightless) / 5
    assert thinned(TANK.changed(sloshing=False), 1).sloshing is False


@pytest.mark.parametrize(("sloshing", "fill"), [(False, 1), ("stiffness", 1), (True, 0)])
def test_some_tanks_do_not_slosh(sloshing, fill):
    assert sloshing_modes(TANK.changed(sloshing=sloshing), fill) == []


@pytest.mark.parametrize("harmonic", [1, 2, 30, 500])
def test_the_waves_are_the_zeros_of_bessels_slope(harmonic):
    assert _roots(harmonic) == pytest.approx(special.jnp_zeros(harmonic, ORDERS), rel=1e-12)


@pytest.mark.parametrize("count", [10, 150])
def test_unsolved_harmonics_hold_none_of_the_wanted_modes(count):
    model = build_model(TANK.changed(mesh={"around": 96, "along": 10}), 0.8)
    some, every = Cyclic(model, 1, lambda in_band: count + in_band), Cyclic(model, 1)
    wanted = every.squares <= some.reach
    assert wanted[every.harmonic_of].sum() > count
    assert np.isinf(some.squares[:, 0]).any()
    assert some.squares[some.squares <= some.reach] == pytest.approx(every.squares[wanted])
