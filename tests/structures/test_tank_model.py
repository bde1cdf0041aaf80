"""The meshed wall, liquid and sensors against geometry and closed forms."""

import numpy as np
import pytest
from scipy import special

from vibscan.structures.tank import Mesh
from vibscan.structures.tank_model import build_model
from vibscan.values.damage import Damage
from vibscan.values.errors import InputError


@pytest.fixture(scope="module")
def tank(laboratory):
    return laboratory.changed(mesh=Mesh(around=24, along=13))


@pytest.mark.parametrize("fill", [0.003, 0.25, 0.5 + 1e-7, 0.613, 1])
def test_the_liquid_has_the_given_depth(tank, fill):
    """The moment about the base of a pressure h − z is 2πR·h³/6."""
    model, depth = build_model(tank, fill), fill * tank.height
    wetted = model.liquid.wetted
    pressure = np.linspace(depth, 0, len(wetted), endpoint=False)
    moment = 24 * pressure @ wetted @ model.wall.radial(model.wall.rings)
    assert moment == pytest.approx(2 * np.pi * tank.radius * depth**3 / 6, rel=1e-10, abs=0)


@pytest.mark.parametrize("fill", [-0.1, 1.2, np.nan])
def test_a_fill_outside_the_tank_is_refused(tank, fill):
    with pytest.raises(InputError, match=r"fill: .*from 0 to 1"):
        build_model(tank, fill)


@pytest.mark.parametrize("seed", range(5))
def test_a_sensor_reads_a_wave_at_its_own_position(tank, seed):
    rng = np.random.default_rng(seed)
    angles, heights = rng.uniform(-400, 400, 6), np.append(rng.random(4), [0.01, 1])
    sensors = {f"S{k + 1}": {"angle": angles[k], "height": heights[k]} for k in range(6)}
    model = build_model(tank.changed(sensors=sensors), 0)
    harmonic, phase = rng.integers(12), rng.random()

    def wave(degrees, height):
        return np.cos(harmonic * np.radians(degrees) + phase) * (height + height**2 - 3 * height**3)

    motion = model.wall.radial(wave(np.c_[0:360:15], model.wall.rings / tank.height))
    assert motion.ravel() @ model.point_loads() == pytest.approx(wave(angles, heights), abs=1e-12)


def test_rigid_tank_has_the_acoustic_modes_of_a_cylinder(laboratory):
    squares = build_model(laboratory, 0.613).liquid.acoustic_modes(np.arange(4))[0]
    radial = np.append(0, [special.jnp_zeros(n, 1) for n in (1, 2, 3)]) / laboratory.radius
    axial = np.array([0.5, 1.5]) * np.pi / (0.613 * laboratory.height)
    exact = 1480 * np.hypot(radial[:, None], axial)
    print(f"acoustic: {np.abs(np.sqrt(squares[:, 0, :2]) / exact - 1).max():.2%}")
    assert np.sqrt(squares[:, 0, :2]) == pytest.approx(exact, rel=0.01)


def test_a_patch_loses_its_own_mass_in_its_own_place(tank):
    wall = build_model(tank, 0).wall
    lost = -wall.change(tank.damage_grid.parse("L4T135(60)"))[1].reshape(24, -1)
    lost = lost[:, wall.directions == 0]
    area = 3 * 2 * tank.radius * np.sin(np.pi / 24) * tank.height / 10
    assert lost.sum() == pytest.approx(0.6 * 1405 * tank.thickness * area)
    assert np.average(np.arange(0, 360, 15), weights=lost.sum(axis=1)) == pytest.approx(112.5)
    assert np.average(wall.rings[1:], weights=lost.sum(axis=0)) == pytest.approx(0.35 * tank.height)


@pytest.mark.parametrize("shell", ["mitc4", "dkq"])
def test_damage_to_every_patch_is_a_thinner_wall(tank, shell):
    wall = build_model(tank.changed(shell=shell), 0).wall
    thinner = build_model(tank.changed(shell=shell, thickness=0.7 * tank.thickness), 0).wall
    stiffness, mass = map(wall.whole, wall.elements())
    thin_stiffness, thin_mass = map(thinner.whole, thinner.elements())
    stiffness_change, mass_change = wall.change(Damage.of(dict.fromkeys(range(80), 0.3)))
    motion = np.random.default_rng(0).normal(size=wall.size)
    assert (stiffness + stiffness_change) @ motion == pytest.approx(thin_stiffness @ motion)
    assert mass.diagonal() + mass_change == pytest.approx(thin_mass.diagonal())
