import numpy as np
import pytest

from vibscan.structures.tank import Tank
from vibscan.values.damage import NOMINAL, Damage, Parameters


@pytest.fixture
def random_state():
    """A tank, a fill, a damage and a material from a seed, on a mesh that solves in a moment."""

    def draw(seed):
        random = np.random.default_rng(seed)

        def between(low, high):
            return float(np.exp(random.uniform(np.log(low), np.log(high))))

        radius, sectors = between(0.1, 15), int(random.choice([3, 5, 8, 12]))
        levels = int(random.integers(2, 7))
        young, density = (2e11, 7850) if radius > 0.5 else (5e9, 1400)
        tank = Tank(
            radius=radius,
            height=radius * between(0.5, 4),
            thickness=radius / between(100, 1200),
            top=random.choice(["free", "pinned", "clamped"]),
            prestress=bool(random.random() < 0.7),
            sloshing=False,
            shell=random.choice(["mitc4", "dkq"]),
            material={
                "young": young,
                "poisson": 0.3,
                "density": density,
                "loss_factor": random.choice([0.002, 0.004, 0.02]),
            },
            mesh={"around": 35 // sectors * sectors, "along": random.integers(7, 11), "radial": 3},
            damage_grid={"levels": levels, "sectors": sectors},
            sensors={
                f"S{number}": {
                    "angle": random.uniform(0, 360),
                    "height": random.uniform(0.15, 0.95),
                }
                for number in range(random.integers(1, 5))
            },
        )
        groups = random.choice(levels * sectors, random.integers(1, 4))
        damage = Damage.of({group: random.uniform(0.05, 0.8) for group in groups})
        material = Parameters(*random.uniform(0.85, 1.15, 3)) if seed % 2 else NOMINAL
        return (
            tank,
            float(random.choice([0, 1, random.random(), random.random()])),
            damage,
            material,
        )

    return draw


@pytest.fixture
def fitted_state(random_state):
    """The same with courses, rings, a roof, a force point, point masses and sloshing."""

    def draw(seed):
        tank, _, damage, material = random_state(seed)
        random, thickness = np.random.default_rng([seed, 1]), tank.thickness
        wall = 2 * np.pi * tank.radius * tank.height * thickness * tank.material.density
        heights = tank.height * random.dirichlet([3] * random.integers(2, 5))
        courses = [
            {"height": x, "thickness": thickness * random.uniform(0.6, 1.5)} for x in heights
        ]
        rings = []
        for height in [1, *random.random(random.integers(3))]:
            side = thickness * random.uniform(1, 6)
            radial, vertical, torsion = side**4 * random.uniform(0.01, 1, 3)
            inertia = {"radial": radial, "vertical": vertical}
            rings.append(
                {"height": height, "area": side**2, "inertia": inertia, "torsion": torsion}
            )
        shaker = {"angle": random.uniform(0, 360), "height": random.uniform(0.15, 0.95)}
        tank = tank.changed(
            thickness=None,
            courses=courses,
            rings=rings,
            roof_mass=wall * random.uniform(0, 0.5),
            sloshing=True if seed % 4 else "stiffness",
            sensors={
                name: dict(point, mass=wall * random.uniform(0, 0.005))
                for name, point in tank.sensors.items()
            },
            force_points={"F": shaker | {"mass": wall * random.uniform(0, 0.03)}},
        )
        return tank, float(random.choice([1, 0.01, *random.random(3)])), damage, material

    return draw
