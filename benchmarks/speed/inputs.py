"""Structures and records of any size, written into the working folder."""

from itertools import product
from pathlib import Path

import numpy as np
import yaml

from vibscan.identification.simulation import respond
from vibscan.structures.meshing import mesh_of
from vibscan.structures.tank import read_tank

ROOT = Path(__file__).resolve().parents[2]
STRUCTURES = ROOT / "config/structures"
LABORATORY, STEEL = (STRUCTURES / f"{name}_tank.yaml" for name in ("laboratory", "steel"))
RATE = 256


def save(name: str, description: dict) -> Path:
    Path(name).write_text(yaml.safe_dump(description, default_flow_style=None, sort_keys=False))
    return Path(name).absolute()


def finer(path: Path, scale: int) -> Path:
    """The tank with about `scale` times the wall's elements."""
    if scale == 1:
        return path
    tank = read_tank(path)
    mesh, sectors = mesh_of(tank), tank.damage_grid.sectors
    around = sectors * round(mesh.around * scale**0.5 / sectors)
    along = round(scale * mesh.around * mesh.along / around)
    mesh = {"around": around, "along": along, "radial": mesh.radial}
    return save(f"fine_{path.name}", yaml.safe_load(path.read_text()) | {"mesh": mesh})


def tower(storeys: int, bays: int) -> Path:
    """A steel space frame on a square grid, with sensors on three floors."""
    grid = product(range(bays + 1), range(bays + 1), range(storeys + 1))
    names = {at: "N{}-{}-{}".format(*at) for at in grid}
    members = [
        {"nodes": [names[at], names[to]], "section": section, "material": "steel"}
        for at in names
        for step, section in {(0, 0, 1): "post", (1, 0, 0): "beam", (0, 1, 0): "beam"}.items()
        if (to := tuple(np.add(at, step))) in names and to[2]
    ]
    floors = {-(-storeys * third // 3) for third in (1, 2, 3)}
    watched = product(sorted(floors), [(0, "x"), (0, "y"), (bays, "x")])
    sensors = [{"node": names[k, k, floor], "direction": way} for floor, (k, way) in watched]
    description = {
        "materials": {"steel": {"young": 2.1e11, "density": 7850}},
        "sections": {
            "post": {"area": 0.02, "iy": 4e-4, "iz": 3e-4, "torsion": 1e-5},
            "beam": {"area": 0.01, "iy": 3e-4, "iz": 1e-4, "torsion": 1e-6},
        },
        "nodes": {name: [6 * x, 5 * y, 3.5 * z] for (x, y, z), name in names.items()},
        "members": {f"M{n}": member for n, member in enumerate(members)},
        "supports": {name: "fixed" for at, name in names.items() if not at[2]},
        "masses": {name: 5000 for at, name in names.items() if at[2]},
        "sensors": {f"A{n}": sensor for n, sensor in enumerate(sensors)},
    }
    return save(f"tower_{storeys}_{bays}.yaml", description)


def ambient(seconds: int, channels: int = 8, seed: int = 0) -> np.ndarray:
    """[sample, channel] of one structure with six modes, at 30 dB."""
    hertz, random = np.array([2.1, 2.6, 6.5, 9.8, 17, 31]), np.random.default_rng(seed)
    shapes = np.random.default_rng(channels).standard_normal((len(hertz), channels))
    forces = random.standard_normal((seconds * RATE, len(hertz)))
    values, _ = respond(hertz, np.full(len(hertz), 0.015), shapes, forces, RATE)
    return values + 0.03 * values.std() * random.standard_normal(values.shape)


def npy(name: str, values: np.ndarray) -> Path:
    np.save(path := Path(f"{name}.npy").absolute(), values)
    return path
