"""Courses, rings, the roof and point masses, against closed forms and invariants."""

import numpy as np
import pytest
from scipy import linalg, optimize

from vibscan.dynamics.harmonics import Harmonics
from vibscan.dynamics.natural import first_frequency
from vibscan.dynamics.solvers import simulator
from vibscan.structures.tank_model import build_model
from vibscan.values.damage import Damage

YOUNG, DENSITY, POISSON, RADIUS, HEIGHT = 2.05e11, 7850, 0.3, 6, 10
SENSORS = {"A": {"angle": 7, "height": 0.6}, "B": {"angle": 155, "height": 0.83}}


@pytest.fixture(scope="module")
def small(steel):
    mesh, grid = {"around": 32, "along": 10, "radial": 3}, {"levels": 2, "sectors": 4}
    return steel.changed(mesh=mesh, damage_grid=grid, sensors=SENSORS, sloshing=False)


@pytest.mark.parametrize("n", [2, 3, 6])
def test_a_ring_alone_has_the_frequencies_of_a_free_ring(small, n):
    """Hoppe's formula in its plane, and Michell's out of it."""
    area, radial, vertical, torsion = 2e-3, 4e-6, 1e-6, 5e-7
    inertia = {"radial": radial, "vertical": vertical}
    ring = {"height": 1, "area": area, "inertia": inertia, "torsion": torsion}
    wall = build_model(small.changed(rings=[ring], mesh={"around": 180, "along": 2}), 0).wall
    wave = np.kron([[np.exp(2j * np.pi * n / 180)], [1]], np.eye(6))
    stiffness, mass = (
        wave.conj().T @ matrix[12:, 12:] @ wave
        for matrix in (wall.ring_stiffness[-1], np.diag(wall.ring_mass[-1]))
    )
    ours = linalg.eigvalsh(mass, stiffness)[::-1][:2] ** -0.5
    unit = YOUNG / (DENSITY * area * RADIUS**4) * (n**3 - n) ** 2
    twist = vertical * (2 + 2 * POISSON) / torsion
    exact = np.sqrt([unit * vertical / (n**2 + twist), unit * radial / (n**2 + 1)])
    print(f"free ring: {np.abs(ours / exact - 1).max():.2%}")
    assert ours == pytest.approx(exact, rel=0.005)


def test_a_ring_on_the_base_does_nothing(small):
    low = small.changed(rings=[dict(small.rings[0], height=1e-4)])
    assert first_frequency(low, 0) == pytest.approx(first_frequency(small.changed(rings=()), 0))


@pytest.mark.parametrize("share", [0.3, 5])
def test_a_roof_twists_the_wall_as_a_disc_twists_a_shaft(small, share):
    """β·tan β is the shaft's inertia over the disc's."""
    wall = 2 * np.pi * RADIUS * HEIGHT * 0.008 * DENSITY
    mesh = {"around": 96, "along": 16}
    tank = small.changed(courses=(), thickness=0.008, rings=(), roof_mass=share * wall, mesh=mesh)
    model = build_model(tank, 0)
    squares, shapes = Harmonics(model, 1).pencil(0).modes(2)
    twisting = np.abs(shapes[model.wall.directions == 1]).sum(axis=0).argmax()
    beta = optimize.brentq(lambda beta: beta * np.tan(beta) - 1 / share, 0, 1.57)
    exact = beta / HEIGHT * np.sqrt(YOUNG / (2 + 2 * POISSON) / DENSITY)
    print(f"roof: {np.sqrt(squares[twisting]) / exact - 1:.2%}")
    assert np.sqrt(squares[twisting]) == pytest.approx(exact, rel=0.005)


@pytest.mark.parametrize("seed", range(5))
def test_each_level_loses_the_mass_of_its_own_courses_and_none_of_a_ring(small, seed):
    rng = np.random.default_rng(seed)
    heights, thicknesses = HEIGHT * rng.dirichlet([2] * 4), rng.uniform(0.005, 0.02, 4)
    courses = [{"height": x, "thickness": t} for x, t in zip(heights, thicknesses, strict=True)]
    tank = small.changed(courses=courses, roof_mass=900, damage_grid={"levels": 3, "sectors": 1})
    wall = build_model(tank, 0).wall
    girth = 64 * RADIUS * np.sin(np.pi / 32)
    steps = np.append(0, heights.cumsum()), np.append(0, (heights * thicknesses).cumsum())
    exact = DENSITY * girth * np.diff(np.interp(np.linspace(0, HEIGHT, 4), *steps))
    lost = (wall.elements()[1] - wall.elements(0.5)[1]).sum(axis=(1, 2)) * 32 / 3
    assert np.bincount(wall.level, lost)[1:] == pytest.approx(exact / 2, rel=0.003)
    carried = 900 + DENSITY * girth * 1.92e-3
    assert wall.ring_mass.sum() * 32 / 3 == pytest.approx(carried)


def test_nothing_jumps_as_a_course_edge_passes_a_level_edge(small):
    def static(edge):
        courses = [{"height": edge, "thickness": 0.01}, {"height": 10 - edge, "thickness": 0.006}]
        mesh = {"around": 32, "along": 24}
        sensors = {"A": {"angle": 0, "height": 0.52}}
        tank = small.changed(courses=courses, mesh=mesh, sensors=sensors)
        return simulator(tank, 0, 1).frf(np.zeros(1)).values[0, 0].real

    aligned = static(5)
    near = [static(edge) for edge in (4.99, 5.01)]
    print(f"course edge: {np.abs(np.divide(near, aligned) - 1).max():.2%}")
    assert near == pytest.approx([aligned] * 2, rel=0.01)


def test_a_small_mass_shifts_each_mode_as_rayleigh_says(small):
    """Δω²/ω² = −m·φ², for shapes of unit modal mass."""
    damage = Damage.of({5: 0.5, 2: 0.3})  # which parts the double modes
    loaded = small.changed(force_points={"F": SENSORS["A"] | {"mass": 0.01}})
    bare, found = (simulator(tank, 0.5, 8).modes(damage) for tank in (small, loaded))
    shifts = np.square(found.hertz[:6] / bare.hertz[:6]) - 1
    assert shifts == pytest.approx(-0.01 * bare.shapes[:6, 0] ** 2, rel=0.01)


@pytest.mark.parametrize("solver", ["reanalysis", "direct"])
def test_a_heavy_mass_keeps_reciprocity_and_obeys_newton(small, solver):
    """The mass m at A pushes the bare wall with m·ω² times its motion."""
    hertz, damage = np.array([3, 5.5, 8]), Damage.of({5: 0.5})
    loaded = small.changed(sensors=SENSORS | {"A": SENSORS["A"] | {"mass": 300}})
    bare, found = (
        simulator(tank, 0.5, 8, solver).frf(hertz, damage).values.reshape(3, 2, 2)
        for tank in (small, loaded)
    )
    push = 300 * (2 * np.pi * hertz[:, None, None]) ** 2 * found[:, :, :1]
    np.testing.assert_allclose(found, bare + push * bare[:, :1], rtol=0.003)
    np.testing.assert_allclose(found, found.mT, rtol=1e-6)
    assert np.abs(found / bare - 1).max() > 0.2
