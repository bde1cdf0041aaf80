"""Frames whose frequencies are published, or known in closed form."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, optimize

from vibscan.dynamics.frames import lowest_modes, remaining
from vibscan.structures.frame import Frame
from vibscan.structures.frame_model import require_stable
from vibscan.structures.reading import read_frame

STRUCTURES = Path(__file__).parents[2] / "config/structures"
YOUNG, DENSITY, AREA, IY, IZ, TORSION, LENGTH = 2e11, 8000, 1e-3, 1e-7, 3e-7, 2e-7, 5
BENDING = np.sqrt(YOUNG * IY / (DENSITY * AREA)) / LENGTH**2 / (2 * np.pi)  # Hz at βL = 1
CLAMPED_FREE = np.array([1.875104, 4.694091, 7.854757, 10.995541]) ** 2
CLAMPED_PINNED = np.array([3.926602, 7.068583, 10.210176, 13.351769]) ** 2
CLAMPED_CLAMPED = np.array([4.730041, 7.853205, 10.995608, 14.137165]) ** 2
PINNED_PINNED = (np.pi * np.arange(1, 5)) ** 2
ROD = {
    "plane": "xz",
    "materials": {"m": {"young": YOUNG, "density": DENSITY}},
    "sections": {"s": {"area": AREA, "iy": IY, "iz": IZ, "torsion": TORSION}},
    "nodes": {"a": [0, 0, 0], "b": [LENGTH, 0, 0]},
    "members": {"M": {"nodes": ["a", "b"], "section": "s", "material": "m"}},
    "supports": {"a": "fixed"},
}
MASSLESS = {"materials": {"m": {"young": YOUNG, "density": 0}}}


@pytest.fixture
def check(request):
    def compare(frame, truth, limit=1e-3, damage="intact"):
        frame = Frame.model_validate(frame)
        require_stable(frame)
        hertz = lowest_modes(frame, remaining(frame, frame.parse(damage)), len(truth))[0]
        print(f"\n{request.node.name}: {np.abs(hertz / truth - 1).max():.1e}", hertz[:5].round(3))
        np.testing.assert_allclose(hertz, truth, rtol=limit)

    return compare


def member(start, end, section="s", **rest):
    return {"nodes": [str(start), str(end)], "section": section, "material": "m", **rest}


def named(parts):
    return {f"P{number}": part for number, part in enumerate(parts)}


def test_bathe_wilson(check):
    grid = list(product(range(11), range(10)))
    columns = [member((i, k - 1), (i, k)) for i, k in grid if k]
    beams = [member((i - 1, k), (i, k)) for i, k in grid if i and k]
    frame = {
        "plane": "xz",
        "lumped": True,
        "materials": {"m": {"young": 432000, "density": 1}},
        "sections": {"s": {"area": 3, "iy": 1}},
        "nodes": {str((i, k)): [20 * i, 10 * k] for i, k in grid},
        "members": named(columns + beams),
        "supports": {str((i, 0)): "fixed" for i in range(11)},
    }
    check(frame, np.sqrt([0.589541, 5.52695, 16.5878]) / (2 * np.pi), 1e-5)


def test_iasc_asce(check):
    plan, floors = list(product((-1, 0, 1), repeat=2)), range(1, 5)
    members, slabs = [], dict(zip(floors, (3200, 2400, 2400, 1600), strict=True))
    for (i, j), k in product(plan, floors):
        members.append(member((i, j, k - 1), (i, j, k), "column"))
        members += [
            member((i, j, k), (*to, k), "beam") for to in ((i + 1, j), (i, j + 1)) if to in plan
        ]
        if i and j:
            members += [member((i, j, k - 1), (*to, k), "brace") for to in ((0, j), (i, 0))]
    frame = {
        "lumped": True,
        "materials": {"m": {"young": 2e11, "density": 7800}},
        "sections": {
            "column": {"area": 1.133e-3, "iy": 1.97e-6, "iz": 0.664e-6, "torsion": 8.01e-9},
            "beam": {"area": 1.43e-3, "iy": 1.22e-6, "iz": 0.249e-6, "torsion": 38.2e-9},
            "brace": {"area": 0.141e-3, "iy": 0},
        },
        "nodes": {
            str((i, j, k)): [1.25 * i, 1.25 * j, 0.9 * k] for i, j in plan for k in (0, *floors)
        },
        "members": named(members),
        "rigid_floors": {k: [str((*at, k)) for at in plan] for k in floors},
        "supports": {str((*at, 0)): "fixed" for at in plan},
        "masses": {
            str((0, 0, k)): {"x": m, "y": m, "rz": m * 2.5**2 / 6} for k, m in slabs.items()
        },
    }
    hertz = [8.59, 9.18, 14.58, 23.45, 25.95, 36.81, 40.65, 42.21, 46.98, 56.74, 62.96, 81.05]
    check(frame, hertz)


@pytest.mark.parametrize(
    ("added", "damage", "hertz"),
    [
        (0, "intact", [29.78, 55.00, 71.83]),
        (1.2, "intact", [28.69, 53.89, 71.43]),
        (0, "P1(21.875)", [27.85, 55.00, 67.90]),
    ],
)
def test_los_alamos_chain_on_rails(check, added, damage, hertz):
    frame = ROD | MASSLESS
    frame["sections"] = {"s": {"area": 6e-4, "iy": 391.5e3 * 0.177**3 / (12 * YOUNG)}}
    frame["nodes"] = {str(k): [0, 0.177 * k] for k in range(4)}
    frame["members"] = named(member(k, k + 1) for k in range(3))
    frame["supports"] = {k: ["z", "ry"] for k in range(4)}
    frame["masses"] = dict(enumerate([6.422 + added, 6.565, 6.565, 6.675]))
    check(frame, hertz, damage=damage)


def test_portal_frame_has_the_papers_frequencies(check):
    frame = read_frame(STRUCTURES / "portal_frame.yaml")
    assert (len(frame.members), len({x.node for x in frame.sensors.values()})) == (16, 5)
    check(frame, [3.482, 3.922, 7.201, 8.595, 15.097], 0.02)


def test_building_has_the_papers_counts():
    frame = read_frame(STRUCTURES / "building.yaml")
    assert (len(frame.nodes), len(frame.members), len(frame.slabs)) == (78, 34, 45)
    assert len({sensor.node for sensor in frame.sensors.values()}) == 28
    assert np.ptp(list(frame.nodes.values()), axis=0).tolist() == [8, 4, 9]


@pytest.mark.parametrize(
    ("supports", "pinned", "roots"),
    [
        ({"a": "fixed"}, "none", CLAMPED_FREE),
        ({"a": "fixed", "b": "fixed"}, "none", CLAMPED_CLAMPED),
        ({"a": "fixed", "b": "fixed"}, "end", CLAMPED_PINNED),
        ({"a": "pinned", "b": "fixed"}, "start", CLAMPED_PINNED),
        ({"a": "fixed", "b": "fixed"}, "both", PINNED_PINNED),
        ({"a": "pinned", "b": ["z"]}, "none", PINNED_PINNED),
    ],
)
def test_uniform_beam(check, supports, pinned, roots):
    members = {"M": member("a", "b", pinned=pinned)}
    check(ROD | {"supports": supports, "members": members}, BENDING * roots)


@pytest.mark.parametrize(("pinned", "roots"), [("none", CLAMPED_CLAMPED), ("both", PINNED_PINNED)])
def test_skew_beam_in_space_bends_both_ways(check, pinned, roots):
    frame = ROD | {"plane": None, "supports": {"a": "fixed", "b": "fixed"}}
    frame["nodes"] = {"a": [0, 0, 0], "b": np.multiply([2, 3, 6], LENGTH / 7).tolist()}
    frame["members"] = {"M": member("a", "b", pinned=pinned, roll=25)}
    check(frame, np.sort(np.outer([1, np.sqrt(IZ / IY)], BENDING * roots), axis=None)[:6])


@pytest.mark.parametrize(
    ("tip", "roll", "direction", "inertia"),
    [
        ([0, 0, 5], 0, "x", IY),
        ([0, 0, 5], 90, "x", IZ),
        ([0, 0, -5], 0, "y", IZ),
        ([3, 4, 0], 0, "z", IY),
        ([0, 5, 0], 0, "x", IZ),
    ],
)
def test_section_axes(check, tip, roll, direction, inertia):
    frame = ROD | MASSLESS | {"plane": None, "masses": {"b": {direction: 10}}}
    frame |= {"nodes": {"a": [0, 0, 0], "b": tip}, "members": {"M": member("a", "b", roll=roll)}}
    check(frame, [np.sqrt(3 * YOUNG * inertia / LENGTH**3 / 10) / (2 * np.pi)], 1e-9)


def test_axial_and_twisting_waves(check):
    stout = {"s": {"area": AREA, "iy": 5e-3, "iz": 5e-3, "torsion": TORSION}}
    frame = ROD | {"plane": None, "sections": stout}
    speeds = np.sqrt(YOUNG / DENSITY / np.array([1, 2.6]))
    frame["supports"] = {"a": "fixed", "b": "fixed"}
    check(frame, np.sort(np.outer(speeds, [1, 2, 3]), axis=None)[:4] / (2 * LENGTH))


def test_disc_on_a_shaft(check):
    frame = ROD | MASSLESS | {"plane": None, "masses": {"b": {"rx": 2}}}
    check(frame, [np.sqrt(YOUNG / 2.6 * TORSION / LENGTH / 2) / (2 * np.pi)], 1e-9)


@pytest.mark.parametrize("ratio", [0.8, 0.5, 0.2])
def test_tapered_cantilever(check, ratio):
    """Two flanges and a web that narrows, against shooting on the equation of the beam."""

    def tip_forces(root):
        def slopes(x, state):
            depth, (w, turn, moment, shear) = 1 + (ratio - 1) * x, state.reshape(4, 2)
            return np.ravel([turn, moment / depth**2, shear, root**2 * depth * w])

        start = np.eye(4)[:, 2:].ravel()
        end = integrate.solve_ivp(slopes, (0, 1), start, "DOP853", rtol=1e-8, atol=1e-10).y[:, -1]
        return np.linalg.det(end[4:].reshape(2, 2))

    roots = [optimize.brentq(tip_forces, *within, xtol=1e-6) for within in ((2, 8), (10, 30))]
    sections = ROD["sections"] | {"tip": {"area": AREA * ratio, "iy": IY * ratio**2}}
    members = {"M": member("a", "b", ["s", "tip"])}
    check(ROD | {"sections": sections, "members": members}, BENDING * np.array(roots))


@pytest.mark.parametrize("stiffness", [1e-2, 1e3, 1e12])
def test_springs_in_series_with_a_beam(check, stiffness):
    frame = ROD | MASSLESS | {"masses": {"c": {"z": 10}}, "supports": {"a": "pinned"}}
    frame["nodes"] = ROD["nodes"] | {"c": [LENGTH, 0, 0]}
    frame["springs"] = {
        "base": {"nodes": ["a"], "stiffness": {"ry": 1e4}},
        "tip": {"nodes": ["b", "c"], "stiffness": {"z": stiffness}},
    }
    flexibility = LENGTH**3 / (3 * YOUNG * IY) + LENGTH**2 / 5e3 + 1 / stiffness
    check(frame, [(10 * flexibility) ** -0.5 / (2 * np.pi)], 1e-5, "base(50)")


def test_free_beam_on_soft_springs(check):
    springs = {name: {"nodes": [name], "stiffness": 0.01} for name in "ab"}
    rigid = np.sqrt(np.array([2, 2, 6]) * 0.01 / (DENSITY * AREA * LENGTH)) / (2 * np.pi)
    check(ROD | {"supports": {}, "springs": springs}, [*rigid, *BENDING * CLAMPED_CLAMPED])


def test_cantilever_of_200_members(check):
    nodes = {str(n): [LENGTH * n / 200, 0] for n in range(201)}
    members = named(member(n, n + 1) for n in range(200))
    frame = ROD | {"nodes": nodes, "members": members, "supports": {0: "fixed"}}
    check(frame, BENDING * CLAMPED_FREE, 1e-5)


def test_rigid_link(check):
    frame = ROD | {"nodes": ROD["nodes"] | {"c": [LENGTH + 1, 0, 0]}, "masses": {"c": {"z": 10}}}
    frame["materials"] = MASSLESS["materials"] | {"rigid": {"young": 1e6 * YOUNG, "density": 0}}
    frame["members"] = ROD["members"] | {"L": member("b", "c", material="rigid")}
    flexibility = (LENGTH**3 / 3 + LENGTH**2 + LENGTH) / (YOUNG * IY)
    check(frame, [(10 * flexibility) ** -0.5 / (2 * np.pi)], 1e-5)


def test_rigid_link_on_a_soft_spring(check):
    frame = ROD | {"nodes": {"a": [0, 0], "b": [2, 0], "c": [4, 2]}, "masses": {"a": 100, "c": 200}}
    frame["materials"] = MASSLESS["materials"] | {"rigid": {"young": 1e6 * YOUNG, "density": 0}}
    frame["members"] = ROD["members"] | {"L": member("b", "c", material="rigid")}
    frame["supports"] = {"a": ["z"], "c": ["z", "ry"]}
    frame["springs"] = {"K": {"nodes": ["a"], "stiffness": 100}}
    link = np.sqrt(8) * (4 / 3 / IY + 0.5 / AREA) / (1e6 * YOUNG)
    flexibility = 2 / (YOUNG * AREA) + link
    squares = np.array([100 / 300, (1 / 100 + 1 / 200) / flexibility])
    check(frame, np.sqrt(squares) / (2 * np.pi))


@pytest.mark.parametrize("copies", [5, 13])
def test_equal_members_repeat_a_frequency(check, copies):
    nodes = {str((n, k)): [n, LENGTH * k] for n in range(copies) for k in (0, 1)}
    frame = ROD | {"nodes": nodes, "supports": {str((n, 0)): "fixed" for n in range(copies)}}
    frame["members"] = named(member((n, 0), (n, 1)) for n in range(copies))
    check(frame, BENDING * CLAMPED_FREE.repeat(copies)[: copies + 2])


def slab_frequencies(panels):
    grid = list(product(range(panels + 1), repeat=2))
    corners = [[(i - 1, j - 1), (i, j - 1), (i, j), (i - 1, j)] for i, j in grid if i and j]
    frame = {
        "slab_divisions": 1,
        "materials": ROD["materials"],
        "nodes": {str((i, j)): [6 * i / panels, 4 * j / panels, 0] for i, j in grid},
        "slabs": named(
            {"nodes": [*map(str, x)], "thickness": 0.05, "material": "m"} for x in corners
        ),
        "supports": {str(at): "pinned" for at in grid if {0, panels} & set(at)},
    }
    return lowest_modes(Frame.model_validate(frame), np.ones(panels**2), 3)[0]


def test_simply_supported_slab_converges_to_naviers_solution():
    waves = np.square(np.array([[1, 1], [2, 1], [1, 2]]) / [6, 4]).sum(axis=1)
    exact = np.pi / 2 * waves * np.sqrt(YOUNG * 0.05**2 / (12 * 0.91 * DENSITY))
    coarse, fine = (slab_frequencies(panels) / exact - 1 for panels in (8, 16))
    print("\nslab:", coarse, fine, (4 * fine - coarse) / 3)
    assert np.abs(fine).max() < 0.01
    assert np.abs(4 * fine - coarse).max() / 3 < 1e-3  # Richardson's limit, for second order
