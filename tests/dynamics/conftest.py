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
