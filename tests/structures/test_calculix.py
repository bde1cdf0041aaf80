"""The dry wall against CalculiX, whose S8R shells are 20-node bricks on the true cylinder."""

import shutil
import subprocess
from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh, splu

from vibscan.dynamics.natural import natural_modes
from vibscan.structures.tank import Mesh
from vibscan.structures.tank_model import build_model

pytestmark = pytest.mark.skipif(not shutil.which("ccx"), reason="CalculiX's ccx is not on PATH")
AROUND, ALONG, COUNT = 80, 14, 10
S8R_NODES = [(0, 0), (2, 0), (2, 2), (0, 2), (1, 0), (2, 1), (1, 2), (0, 1)]
C3D20_NODES = [
    (*S8R_NODES[first + k], up)
    for first, up in [(0, 0), (0, 2), (4, 0), (4, 2), (0, 1)]
    for k in range(4)
]


def node(column, ring):
    return 1 + column % (2 * AROUND) + 2 * AROUND * ring


def deck(tank, losses):
    """`losses` is by (level, sector), both counted from 1."""
    lines = ["*NODE"]
    grid, material = tank.damage_grid, tank.material
    # Rows are short at the edges of each level, to follow the bending there.
    level, part = np.divmod(np.arange(ALONG + 1) * grid.levels / ALONG, 1)
    edges = tank.height / grid.levels * (level + np.sin(np.pi / 2 * part) ** 2)
    heights = np.interp(np.arange(2 * ALONG + 1) / 2, np.arange(ALONG + 1), edges)
    for ring, column in np.ndindex(2 * ALONG + 1, 2 * AROUND):
        at = tank.radius * np.exp(1j * np.pi * column / AROUND)
        lines.append(f"{node(column, ring)},{at.real:.9f},{at.imag:.9f},{heights[ring]:.9f}")
    for row, column in np.ndindex(ALONG, AROUND):
        loss = losses.get((row * grid.levels // ALONG + 1, column * grid.sectors // AROUND + 1), 0)
        nodes = ",".join(str(node(2 * column + i, 2 * row + j)) for i, j in S8R_NODES)
        lines += [f"*ELEMENT,TYPE=S8R,ELSET=E{100 * loss:.0f}", f"{node(column, row)},{nodes}"]
    lines += ["*MATERIAL,NAME=WALL", "*ELASTIC", f"{material.young},{material.poisson}"]
    lines += ["*DENSITY", f"{material.density}"]
    for loss in {0, *losses.values()}:
        section = f"*SHELL SECTION,ELSET=E{100 * loss:.0f},MATERIAL=WALL"
        lines += [section, f"{(1 - loss) * tank.thickness:.9f}"]
    lines += ["*BOUNDARY", *(f"{node(column, 0)},1,6" for column in range(2 * AROUND))]
    if tank.top != "free":
        last = {"pinned": 3, "clamped": 6}[tank.top]
        lines += [f"{node(column, 2 * ALONG)},1,{last}" for column in range(2 * AROUND)]
    return "\n".join([*lines, "*STEP", "*FREQUENCY", f"{COUNT}", "*END STEP", ""])


def solid_deck(tank, around=48):
    """Half of a wall with courses, in bricks. Its top ring is a flat bar, centred on the wall.

    The bar has the ring's area and radial inertia. As a beam on shells it would be joined by
    CalculiX's rigid knots, which stiffen the ring's modes by 5 %.
    """
    (steps, thicknesses), (ring,), material = tank.steps, tank.rings, tank.material
    width = np.sqrt(12 * ring.inertia.radial / ring.area)
    rise, parts = ring.area / width, np.array([0.01, 0.1, 0.5, 0.9, 0.99, 1])
    edges = np.append(0, steps[:-1, None] + np.outer(np.diff(steps), parts))
    edges[-2:] = tank.height - rise / 2, tank.height + rise / 2
    # A step in thickness is spread over the short rows beside it.
    sides = np.column_stack([steps[:-1] + 0.01, steps[1:] - 0.01]).ravel()
    half = np.interp(edges, sides, thicknesses.repeat(2)) / 2
    sections = [(-half[k : k + 2], half[k : k + 2], edges[k : k + 2]) for k in range(len(half) - 1)]
    sections += [
        ([-width / 2] * 2, -half[-2:], edges[-2:]),
        (half[-2:], [width / 2] * 2, edges[-2:]),
    ]

    numbers, bricks = {}, []
    for (inner, outer, heights), column in product(sections, range(around)):
        nodes = []
        for across, along, up in np.array(C3D20_NODES) / 2:
            offset = np.dot([1 - up, up], (1 - across) * np.array(inner) + across * np.array(outer))
            at = (tank.radius + offset) * np.exp(1j * np.pi * (column + along) / around)
            place = np.round([at.real, at.imag, np.dot([1 - up, up], heights)], 9)
            nodes.append(numbers.setdefault(tuple(place), len(numbers) + 1))
        first, rest = (",".join(map(str, part)) for part in (nodes[:15], nodes[15:]))
        bricks.append(f"{len(bricks) + 1},{first},\n{rest}")
    lines = ["*NODE", *(f"{k},{x:.9f},{y:.9f},{z:.9f}" for (x, y, z), k in numbers.items())]
    lines += ["*ELEMENT,TYPE=C3D20R,ELSET=ALL", *bricks, "*MATERIAL,NAME=WALL", "*ELASTIC"]
    lines += [f"{material.young},{material.poisson}", "*DENSITY", f"{material.density}"]
    lines += ["*SOLID SECTION,ELSET=ALL,MATERIAL=WALL", "*BOUNDARY"]
    lines += [
        f"{k},1,3" if z == 0 else f"{k},2,2" for (_, y, z), k in numbers.items() if y * z == 0
    ]
    return "\n".join([*lines, "*STEP", "*FREQUENCY", f"{COUNT}", "*END STEP", ""])


def calculix_hertz(text, folder):
    (folder / "tank.inp").write_text(text)
    subprocess.run(["ccx", "tank"], cwd=folder, check=True, capture_output=True)
    rows = map(str.split, (folder / "tank.dat").read_text().splitlines())
    return np.array([float(row[3]) for row in rows if len(row) == 5 and row[0].isdigit()][:COUNT])


def our_hertz(tank, label):
    wall = build_model(tank, 0).wall
    stiffness, mass = map(wall.whole, wall.elements())
    stiffness_change, mass_change = wall.change(tank.damage_grid.parse(label))
    stiffness, mass = stiffness + stiffness_change, mass + sparse.diags_array(mass_change)
    factors = splu(stiffness.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    inverse = LinearOperator(stiffness.shape, factors.solve, dtype=float)
    start = np.random.default_rng(0).normal(size=wall.size)
    squares = eigsh(stiffness, COUNT, mass, sigma=0, OPinv=inverse, v0=start, tol=1e-6)[0]
    return np.sqrt(np.sort(squares)) / (2 * np.pi)


@pytest.mark.parametrize(
    ("top", "label", "losses"),
    [
        ("free", "intact", {}),
        ("pinned", "intact", {}),
        ("clamped", "intact", {}),
        ("free", "L1T45(30)+L2T135(60)", {(1, 1): 0.3, (2, 3): 0.6}),
    ],
)
def test_dry_tank_agrees_with_calculix(laboratory, tmp_path, top, label, losses):
    grid = {"levels": 2 if losses else 1, "sectors": 8}
    tank = laboratory.changed(top=top, damage_grid=grid, mesh=Mesh(around=112, along=30))
    ours, theirs = our_hertz(tank, label), calculix_hertz(deck(tank, losses), tmp_path)
    print(f"CalculiX, {top}, {label}: {np.abs(ours / theirs - 1).max():.2%}")
    assert ours == pytest.approx(theirs, rel=0.01)


def test_dry_steel_tank_with_courses_and_ring_agrees_with_calculix(steel, tmp_path):
    ours = np.array(natural_modes(steel, count=COUNT))[:, 0]
    theirs = calculix_hertz(solid_deck(steel), tmp_path)
    print(f"CalculiX, steel: {np.abs(ours / theirs - 1).max():.2%}")
    assert ours == pytest.approx(theirs, rel=0.02)
