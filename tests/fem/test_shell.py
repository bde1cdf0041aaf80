"""Both shell elements against patch tests and published plate and shell solutions."""

import numpy as np
import pytest
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh, spsolve
from scipy.spatial.transform import Rotation

from vibscan.fem import shell
from vibscan.fem.assembly import assemble

pytestmark = pytest.mark.parametrize("formulation", ["mitc4", "dkq"])

# MacNeal and Harder's (1985) patch: five distorted elements in a 0.24 × 0.12 rectangle.
EDGE = [[0, 0, 0], [0.24, 0, 0], [0.24, 0.12, 0], [0, 0.12, 0]]
PATCH = np.array([*EDGE, [0.04, 0.02, 0], [0.18, 0.03, 0], [0.16, 0.08, 0], [0.08, 0.08, 0]])
CELLS = np.array([[0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7], [4, 5, 6, 7]])


def matrices(points, cells, formulation, young, poisson, thickness):
    """The stiffness, and the area that moves with each dof."""
    elements = shell.facets(points[cells])
    linear, cubic = shell.stiffness_terms(elements, young, poisson, formulation)
    dofs = (6 * cells[..., None] + np.arange(6)).reshape(-1, 24)
    areas = np.bincount(dofs.ravel(), shell.lumped_areas(elements).ravel())
    return assemble(thickness * linear + thickness**3 * cubic, dofs, len(areas)), areas


def grid(x, y, z):
    """Points and cells of a surface whose coordinates are [row, column]."""
    points = np.stack(np.broadcast_arrays(x, y, z), axis=-1)
    number = np.arange(points[..., 0].size).reshape(points.shape[:2])
    corners = number[:-1, :-1], number[1:, :-1], number[1:, 1:], number[:-1, 1:]
    return points.reshape(-1, 3), np.stack(corners, axis=-1).reshape(-1, 4)


def check_patch(formulation, exact, strain, rigidity):
    """Inner nodes follow the field given on the edge, and the energy is that of its strain."""
    stiffness = matrices(PATCH, CELLS, formulation, 1e6, 0.25, 0.001)[0].toarray()
    exact = exact.T.ravel()
    inner = np.linalg.solve(stiffness[24:, 24:], -stiffness[24:, :24] @ exact[:24])
    assert inner == pytest.approx(exact[24:], rel=1e-5)
    xx, yy, xy = strain
    density = 1e6 / (1 - 0.25**2) * (xx**2 + yy**2 + 0.5 * xx * yy + 0.375 * xy**2)
    assert exact @ stiffness @ exact == pytest.approx(rigidity * density * 0.24 * 0.12, rel=1e-8)


@pytest.mark.parametrize("seed", range(3))
def test_distorted_patch_carries_constant_stretch(formulation, seed):
    a, b, c, d = np.random.default_rng(seed).normal(size=4)
    x, y, zero = PATCH.T
    exact = np.array([a * x + b * y, c * x + d * y, zero, zero, zero, zero + (c - b) / 2])
    check_patch(formulation, exact, (a, d, b + c), 0.001)


@pytest.mark.parametrize("seed", range(3))
def test_distorted_patch_carries_constant_curvature(formulation, seed):
    a, b, c = np.random.default_rng(seed).normal(size=3)
    x, y, zero = PATCH.T
    deflection = a * x**2 / 2 + b * x * y + c * y**2 / 2
    exact = np.array([zero, zero, deflection, b * x + c * y, -a * x - b * y, zero])
    check_patch(formulation, exact, (a, c, 2 * b), 0.001**3 / 12)


@pytest.mark.parametrize("seed", range(5))
def test_an_element_anywhere_has_just_the_six_rigid_modes(formulation, seed):
    rng = np.random.default_rng(seed)
    flat = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) + rng.uniform(-0.2, 0.2, (4, 2))
    points = Rotation.random(rng=rng).apply(np.pad(flat, [(0, 0), (0, 1)])) + rng.normal(size=3)
    stiffness = matrices(points, np.arange(4)[None], formulation, 1, 0.3, 0.1)[0].toarray()
    shift, turn = rng.normal(size=(2, 3))
    rigid = np.hstack([shift + np.cross(turn, points), np.tile(turn, (4, 1))]).ravel()
    assert stiffness @ rigid == pytest.approx(0, abs=1e-14)
    assert stiffness == pytest.approx(stiffness.T, abs=1e-15)
    assert (linalg.eigvalsh(stiffness) < 1e-12).sum() == 6


def test_free_plate_converges_on_nafems_fv12(formulation):
    converged_ritz = np.array([1.6217, 2.3595, 2.9223, 4.1902, 4.1902, 7.3560, 7.3560])

    def error(count):
        side = np.linspace(0, 10, count + 1)
        stiffness, areas = matrices(*grid(side[:, None], side, 0), formulation, 200e9, 0.3, 0.05)
        free = np.isin(np.arange(len(areas)) % 6, [2, 3, 4])
        mass = sparse.diags_array(8000 * 0.05 * areas[free])
        squares = eigsh(
            stiffness[free][:, free], 10, mass, sigma=-10, v0=np.cos(np.arange(free.sum()))
        )[0]
        return np.abs(np.sqrt(np.sort(squares)[3:]) / (2 * np.pi) / converged_ritz - 1).max()

    coarse, fine = error(16), error(32)
    print(f"FV12: {fine:.2%}")
    assert fine < 0.01
    assert coarse / fine == pytest.approx(4, rel=0.15)


def panel(radius, half_length, degrees, count):
    """A cylinder along x from mid-length to a diaphragm, and from its crown on z toward y."""
    angle = np.radians(np.linspace(0, degrees, count + 1))
    x = np.linspace(0, half_length, count + 1)[:, None]
    held = np.zeros((count + 1, count + 1, 6), dtype=bool)
    held[0, :, [0, 4, 5]] = held[-1, :, [1, 2]] = held[:, 0, [1, 3, 5]] = True
    return *grid(x, radius * np.sin(angle), radius * np.cos(angle)), held


def deflect(stiffness, loads, held):
    free = ~held.ravel()
    motion = np.zeros(held.shape)
    motion[~held] = spsolve(stiffness[free][:, free], loads[free])
    return motion


def test_scordelis_lo_roof(formulation):
    points, cells, held = panel(25, 25, 40, 24)
    stiffness, areas = matrices(points, cells, formulation, 4.32e8, 0, 0.25)
    sag = deflect(stiffness, 90 * areas * (np.arange(len(areas)) % 6 == 2), held)[0, -1, 2]
    print(f"Scordelis-Lo: {sag:.4f}")
    assert sag == pytest.approx(0.3024, rel=0.01)


def test_pinched_cylinder(formulation):
    points, cells, held = panel(300, 300, 90, 40)
    held[:, -1, [2, 3, 4]] = True
    stiffness, areas = matrices(points, cells, formulation, 3e6, 0.3, 3)
    dent = deflect(stiffness, 0.25 * (np.arange(len(areas)) == 2), held)[0, 0, 2]
    print(f"pinched cylinder: {dent:.4e}")
    assert dent == pytest.approx(1.8249e-5, rel=0.015)
