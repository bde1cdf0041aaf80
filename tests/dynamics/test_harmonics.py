"""The intact tank's frequencies against the paper, series solutions and the whole matrices."""

from pathlib import Path

import numpy as np
import pytest
from scipy import linalg, optimize, special

from vibscan.dynamics.harmonics import Harmonics
from vibscan.structures.tank import Liquid, Mesh, read_tank
from vibscan.structures.tank_model import build_model

TANK = read_tank(Path(__file__).parents[2] / "config/structures/laboratory_tank.yaml")
TABLE_2 = {
    0: [198.57, 198.83, 220.28, 226.92, 256.34],
    0.25: [188.34, 189.65, 208.48, 211.21, 232.01],
    0.5: [104.99, 105.64, 108.80, 113.24, 115.17],
    0.75: [58.21, 59.80, 63.11, 65.87, 73.99],
    1: [35.24, 36.95, 38.20, 42.61, 46.20],
}


def hertz(tank, fill, harmonics, count=1, max_hertz=500):
    """[harmonic, mode]"""
    split = Harmonics(build_model(tank, fill), max_hertz)
    return np.sqrt([split.pencil(n).modes(count)[0] for n in harmonics]) / (2 * np.pi)


@pytest.mark.parametrize("shell", ["mitc4", "dkq"])
def test_fine_mesh_meets_table_2(shell):
    tank = TANK.changed(shell=shell)
    ours = [np.sort(hertz(tank, fill, range(16), 2), axis=None)[:5] for fill in TABLE_2]
    error = np.abs(np.divide(ours, list(TABLE_2.values())) - 1).max()
    print(f"Table 2: {error:.2%}")
    assert error < 0.035


def bessel_square(tank, fill, harmonic):
    """The dry wall's lowest ω² under the liquid's exact added mass, as a function of ω.

    The pressure is Σ cos(κz)·Iₙ(qr)·cos(nθ), with cos(κh) = 0 and q² = κ² − ω²/c².
    """
    model = build_model(tank, 0)
    wall, depth = model.wall, fill * tank.height
    squares, shapes = Harmonics(model, 1).pencil(harmonic).modes(1000)
    z = (np.arange(2000) + 0.5) * depth / 2000
    at_rings = wall.radial(np.eye(len(wall.rings))) @ shapes
    radial = [np.interp(z, wall.rings, shape) for shape in at_rings.T]
    kappa = (np.arange(60) + 0.5) * np.pi / depth
    terms = radial @ np.cos(z[:, None] * kappa) * depth / len(z)
    arc = 2 * np.pi * tank.radius / wall.around

    def square(omega):
        q = np.sqrt(kappa**2 - (omega / tank.liquid.sound_speed) ** 2)
        below, own, above = special.ive(harmonic + np.c_[-1:2], q * tank.radius)
        layer = 2 * own / (below + above) / q
        added = tank.liquid.density * arc * 2 / depth * (terms * layer) @ terms.T
        return 1 / linalg.eigvalsh(np.eye(len(squares)) + added, np.diag(squares))[-1]

    return square


def bessel_hertz(tank, fill, harmonic):
    square = bessel_square(tank, fill, harmonic)
    first_acoustic = np.pi / 2 * tank.liquid.sound_speed / (fill * tank.height)
    omega = optimize.brentq(lambda w: square(w) - w**2, 0, 0.9999 * first_acoustic, rtol=1e-6)
    return omega / (2 * np.pi)


@pytest.mark.parametrize(("fill", "top"), [(0.25, "free"), (0.613, "pinned"), (1, "free")])
def test_wet_tank_agrees_with_a_bessel_series(fill, top):
    tank, harmonics = TANK.changed(top=top), [0, 1, 4, 7, 10, 13]
    exact = [bessel_hertz(tank, fill, n) for n in harmonics]
    ours = hertz(tank, fill, harmonics, max_hertz=max(exact))[:, 0]
    print(f"Bessel series: {np.abs(ours / exact - 1).max():.2%}")
    assert ours == pytest.approx(exact, rel=0.01)


def test_a_soft_liquid_agrees_with_the_bessel_series():
    tank = TANK.changed(liquid=Liquid(sound_speed=100))
    exact = [bessel_hertz(tank, 1, n) for n in (0, 1)]
    assert exact[0] < 0.9 * bessel_hertz(TANK, 1, 0)
    ours = hertz(tank, 1, (0, 1))[:, 0]
    print(f"soft liquid: {np.abs(ours / exact - 1).max():.2%}")
    assert ours == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize(("fill", "harmonic"), [(1, 2), (0.613, 3), (0.4, 6)])
def test_prestress_is_that_of_a_stack_of_rings(fill, harmonic):
    """A ring that bends without stretching gains the stiffness p·(n² − 1)/R an area."""
    model = build_model(TANK.changed(prestress=True), fill)
    wall, depth = model.wall, fill * TANK.height
    stiffness = Harmonics(model, 1).pencil(harmonic).prestress
    shape = np.zeros(len(stiffness))
    shape[np.flatnonzero(wall.directions == 0)] = wall.rings[1:]
    shape[np.flatnonzero(wall.directions == 1)] = wall.rings[1:] / harmonic
    exact = 2 * np.pi / wall.around * (harmonic**2 - 1) * 1000 * 9.80665 * depth**4 / 12
    print(f"prestress: {shape @ stiffness @ shape / exact - 1:.2%}")
    assert shape @ stiffness @ shape == pytest.approx(exact, rel=0.01)


def test_frequency_falls_smoothly_as_the_liquid_rises_past_a_ring():
    steps = np.diff([hertz(TANK, fill, [8])[0, 0] for fill in np.linspace(0.485, 0.515, 7)])
    assert steps.max() < 0
    assert steps == pytest.approx(steps.mean(), rel=0.15)


def test_a_film_of_liquid_leaves_the_dry_frequency():
    dry = hertz(TANK, 0, [7])
    for fill in (1e-9, 2e-6, 1e-3):
        assert hertz(TANK, fill, [7]) == pytest.approx(dry, rel=1e-6)


@pytest.mark.parametrize(
    ("around", "top", "fill"), [(8, "free", 0.37), (9, "pinned", 1), (10, "clamped", 0.8)]
)
def test_harmonics_together_have_the_modes_of_equation_8(around, top, fill):
    tank = TANK.changed(
        top=top,
        prestress=True,
        liquid=Liquid(sound_speed=300),
        mesh=Mesh(around=around, along=4, radial=3),
        damage_grid={"levels": 1, "sectors": 1},
    )
    model = build_model(tank, fill)
    wall = model.wall
    elastic, mass = wall.elements()
    k, m = wall.whole(elastic + wall.prestress).toarray(), wall.whole(mass).toarray()
    h, g, b = (matrix.toarray() for matrix in model.liquid.matrices())
    stiffness = np.block([[k, -b.T], [0 * b, h]])
    inertia = np.block([[m, 0 * b.T], [tank.liquid.density * b, g]])
    inverses = np.sort(linalg.eigvals(np.linalg.solve(stiffness, inertia)).real)[::-1]
    whole = inverses[:20] ** -0.5 / (2 * np.pi)
    harmonics = (np.arange(around) + 1) // 2
    split = np.sort(hertz(tank, fill, harmonics, 6, whole[-1]), axis=None)[:20]
    print(f"Equation 8: {np.abs(split / whole - 1).max():.1e}")
    assert split == pytest.approx(whole, rel=1e-6)


def test_shapes_solve_the_pencil_and_have_unit_mass():
    pencil = Harmonics(build_model(TANK, 0.5), 300).pencil(7)
    squares, shapes = pencil.modes(4)
    assert shapes.T @ pencil.mass @ shapes == pytest.approx(np.eye(4), abs=1e-9)
    forces = pencil.stiffness @ shapes
    assert linalg.norm(forces - pencil.mass @ shapes * squares) < 1e-8 * linalg.norm(forces)
