import numpy as np
import pytest

from vibscan.dynamics.harmonics import Harmonics
from vibscan.structures.meshing import mesh_of
from vibscan.structures.tank import Mesh
from vibscan.structures.tank_model import build_model

STEEL = {"young": 2.05e11, "poisson": 0.3, "density": 7850}


def random_tank(laboratory, seed):
    rng = np.random.default_rng(seed)
    radius, tallness, slenderness = np.exp(
        rng.uniform(np.log([0.1, 0.3, 30]), np.log([15, 8, 2000]))
    )
    return laboratory.changed(
        radius=radius,
        height=radius * tallness,
        thickness=radius / slenderness,
        material=STEEL if radius > 0.5 else laboratory.material,
        top=["free", "pinned", "clamped"][seed % 3],
        shell=["dkq", "mitc4"][seed % 2],
        prestress=rng.random() < 0.7,
        damage_grid={"levels": rng.integers(1, 11), "sectors": rng.integers(1, 13)},
        mesh=None,
    )


def omega(tank, mesh, fill, harmonics):
    split = Harmonics(build_model(tank.changed(mesh=mesh), fill), 1)
    return np.sqrt([split.pencil(n).modes(6)[0] for n in harmonics])


def change_on_doubling(tank, fill):
    """The largest in the band, at its two end harmonics and at that of the first mode."""
    mesh = mesh_of(tank)
    rough = mesh.model_copy(update={"along": 14})
    firsts = omega(tank, rough, fill, range(mesh.around // 4))[:, 0]
    inside = np.flatnonzero(firsts < 2.5 * firsts.min())
    harmonics = {inside[0], firsts.argmin(), inside[-1]}
    chosen = omega(tank, mesh, fill, harmonics)
    doubled = omega(tank, Mesh(**{key: 2 * count for key, count in mesh}), fill, harmonics)
    return np.abs(chosen / doubled - 1)[chosen < 2.5 * chosen.min()].max()


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 30))]
)
def test_the_chosen_mesh_is_close_to_a_doubled_one(laboratory, seed):
    tank = random_tank(laboratory, seed)
    changes = [change_on_doubling(tank, fill) for fill in (0, 0.25, 1)]
    print(f"{tank.shell}, {mesh_of(tank)}: {max(changes):.2%}")
    assert max(changes) < 0.015


def stiffened_tank(steel, seed):
    """Courses that thin to between a half and a quarter, and up to three rings."""
    rng = np.random.default_rng(seed)
    radius, tallness = np.exp(rng.uniform(np.log([2, 0.5]), np.log([20, 3])))
    count, base = rng.integers(2, 7), radius / rng.uniform(400, 1000)
    thicknesses = base * np.geomspace(1, rng.uniform(0.25, 0.5), count)
    heights = radius * tallness * rng.dirichlet([20] * count)
    rings = []
    for height in [1, *rng.uniform(0.4, 0.9, 2)][: seed % 4]:
        width = radius * rng.uniform(0.01, 0.04)
        area, inertia = width**2 / 10, {"radial": width**4 / 100, "vertical": width**4 / 400}
        rings.append({"height": height, "area": area, "inertia": inertia})
    return steel.changed(
        radius=radius,
        height=radius * tallness,
        courses=[{"height": x, "thickness": t} for x, t in zip(heights, thicknesses, strict=True)],
        rings=rings,
        shell="mitc4" if seed % 3 == 2 else "dkq",
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_the_chosen_mesh_follows_rings_and_thin_courses(steel, seed):
    tank = stiffened_tank(steel, seed)
    changes = [change_on_doubling(tank, fill) for fill in (0, 0.25, 1)]
    print(f"stiffened, {tank.shell}, {mesh_of(tank)}: {max(changes):.2%}")
    assert max(changes) < 0.015


def test_the_chosen_mesh_fits_the_damage_grid(laboratory):
    for seed in range(100):
        tank = random_tank(laboratory, seed)
        mesh, grid = mesh_of(tank), tank.damage_grid
        assert mesh.around % grid.sectors == mesh.along % grid.levels == 0


def test_usual_tanks_get_no_more_than_they_need(laboratory):
    assert mesh_of(laboratory.changed(mesh=None)) == Mesh(around=144, along=40, radial=7)
    size = {"radius": 6, "height": 10, "thickness": 0.008}
    grid = {"levels": 8, "sectors": 12}
    mesh = mesh_of(laboratory.changed(**size, material=STEEL, damage_grid=grid, mesh=None))
    assert mesh.around * mesh.along <= 144 * 40


def test_a_given_mesh_is_kept(laboratory):
    mesh = Mesh(around=16, along=11, radial=2)
    assert mesh_of(laboratory.changed(mesh=mesh)) == mesh
