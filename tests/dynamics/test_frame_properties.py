"""What must hold for any frame, on seeded random ones."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from vibscan.dynamics.frames import FrameSimulator, converged_model, lowest_modes, solve
from vibscan.dynamics.reduced import Reduced
from vibscan.structures.frame import Frame
from vibscan.structures.frame_model import build_frame, require_stable
from vibscan.structures.reading import read_frame
from vibscan.values.damage import Damage, Parameters
from vibscan.values.errors import InputError

STRUCTURES = Path(__file__).parents[2] / "config/structures"
KINDS = ["space", "square", "massless", "springs", "slabs", "floors", "rails"]
COUNT = 5


def tower(kind, seed=0):
    """Three storeys on four columns."""
    random, corners = np.random.default_rng(seed), [(0, 0), (1, 0), (1, 1), (0, 1)]
    skew = 0.4 * (kind in ("space", "massless", "springs"))
    spans = [4, 4 if kind == "square" else 5, 3]
    nodes = {
        f"{k}{n}": (np.multiply([*at, k], spans) + random.uniform(-skew, skew, 3)).tolist()
        for k, (n, at) in product(range(4), enumerate(corners))
    }
    upper = list(product((1, 2, 3), range(4)))
    ends = [(f"{k - 1}{n}", f"{k}{n}", "column") for k, n in upper]
    ends += [(f"{k}{n}", f"{k}{(n + 1) % 4}", "beam") for k, n in upper]
    frame = {
        "materials": {"m": {"young": 3e10, "density": 2500 * (kind != "massless")}},
        "sections": {
            "column": {"area": 0.09, "iy": 7e-4, "iz": 7e-4, "torsion": 1e-3},
            "beam": {"area": 0.08, "iy": 1e-3, "iz": 3e-4, "torsion": 7e-4},
        },
        "nodes": nodes,
        "members": {
            f"M{n}": {"nodes": [a, b], "section": s, "material": "m", "roll": skew * 40 * n}
            for n, (a, b, s) in enumerate(ends)
        },
        "supports": {f"0{n}": "fixed" for n in range(4)},
        "masses": {f"{k}{n}": 2000 * (1 + random.uniform(-skew, skew)) for k, n in upper},
        "sensors": {f"{d}{k}": {"node": f"{k}1", "direction": d} for k in "123" for d in "xyz"},
    }
    floors = {k: [f"{k}{n}" for n in range(4)] for k in (1, 2, 3)}
    if kind == "space":
        frame["members"]["M13"]["pinned"] = "end"
        frame["members"]["M2"]["section"] = ["beam", "column"]
    if kind == "springs":
        soil = {"x": 2e7, "y": 3e7, "z": 1e8, "rx": 1e7, "ry": 1e7, "rz": 1e7}
        frame["springs"] = {
            f"K{n}": {"nodes": [n], "stiffness": soil} for n in frame.pop("supports")
        }
    if kind == "slabs":
        panel = {"thickness": 0.15, "material": "m"}
        frame |= {
            "slab_divisions": 2,
            "slabs": {k: panel | {"nodes": x} for k, x in floors.items()},
        }
    if kind == "floors":
        frame["rigid_floors"] = floors
    if kind == "rails":
        frame["supports"] = {node: ["y", "z", "rx", "ry", "rz"] for node in frame["supports"]}
    return frame


def built(description):
    require_stable(frame := Frame.model_validate(description))
    return frame


def frequencies(description):
    frame = built(description)
    return lowest_modes(frame, np.ones(len(frame.groups)), 8)[0]


@pytest.mark.parametrize("kind", ["space", "slabs", "floors"])
def test_frequencies_ignore_place_heading_and_numbering(kind):
    frame, random = tower(kind, 1), np.random.default_rng(2)
    expected = frequencies(frame)
    turn = Rotation.from_euler("z", random.uniform(0, 6))
    frame["nodes"] = {
        name: (turn.apply(place) + np.array([5e5, -4e6, 300])).tolist()
        for name, place in frame["nodes"].items()
    }
    for key in ("nodes", "members"):
        frame[key] = {name: frame[key][name] for name in random.permutation(list(frame[key]))}
    np.testing.assert_allclose(frequencies(frame), expected, rtol=1e-6)


def test_frequencies_ignore_any_rotation_of_round_members():
    frame = tower("slabs")
    frame["sections"]["beam"] = frame["sections"]["column"]
    expected, turn = frequencies(frame), Rotation.from_rotvec([0.4, -1.1, 0.7])
    frame["nodes"] = {name: turn.apply(place).tolist() for name, place in frame["nodes"].items()}
    np.testing.assert_allclose(frequencies(frame), expected, rtol=1e-6)


def test_frequencies_ignore_a_members_direction_and_a_node_along_it():
    frame = tower("space")
    for each in frame["members"].values():
        each["roll"] = 0
    expected = frequencies(frame)
    frame["members"]["M13"] |= {"nodes": frame["members"]["M13"]["nodes"][::-1], "pinned": "start"}
    tapered = frame["members"]["M2"]
    tapered |= {"nodes": tapered["nodes"][::-1], "section": tapered["section"][::-1]}
    frame["nodes"]["mid"] = np.average(
        [frame["nodes"][x] for x in tapered["nodes"]], 0, [1, 2]
    ).tolist()
    np.testing.assert_allclose(frequencies(frame), expected, rtol=3e-4)


@pytest.mark.parametrize("kind", [*KINDS, "damper"])
def test_modal_and_direct_responses_agree_and_are_reciprocal(kind):
    description = tower(kind)
    if kind == "damper":
        description["springs"] = {"K": {"nodes": ["31"], "stiffness": 3e6, "loss_factor": 0.8}}
    frame, hertz = built(description), np.linspace(0.2 * (kind == "rails"), 20, 41)
    state = Damage.of({0: 0.6, 14: 0.3}), Parameters(young=1.1, density=0.9)
    modal, direct = (
        FrameSimulator(frame, 20, solver).frf(hertz, *state).values.reshape(-1, 9, 9)
        for solver in ("reanalysis", "direct")
    )
    size = np.abs(direct).max(axis=(1, 2), keepdims=True)
    assert (np.abs(modal - direct) < 1e-4 * size).all()
    assert (np.abs(direct - direct.mT) < 1e-7 * size).all()
    assert (direct.diagonal(axis1=1, axis2=2).imag <= 0).all()


def test_a_rods_response_above_hundreds_of_modes():
    frame = built(
        {
            "plane": "xz",
            "materials": {"m": {"young": 1e8, "density": 1000, "loss_factor": 0.2}},
            "sections": {"s": {"area": 1e-2, "iy": 1e-9}},
            "nodes": {1: [0, 0], 2: [5, 0]},
            "members": {"M": {"nodes": [1, 2], "section": "s", "material": "m"}},
            "supports": {1: "fixed"},
            "sensors": {"A": {"node": 2, "direction": "x"}},
        }
    )
    found = FrameSimulator(frame, 600).frf(np.array([600.0])).values[0, 0]
    rigidity = 1e6 * (1 + 0.2j)
    wave = 2 * np.pi * 600 * np.sqrt(10 / rigidity)
    assert found == pytest.approx(np.tan(5 * wave) / (rigidity * wave), rel=1e-3)


def test_a_sensor_on_a_massless_overhang_answers_statically():
    frame = built(
        {
            "plane": "xz",
            "materials": {"m": {"young": 1e8, "density": 0, "loss_factor": 0}},
            "sections": {"s": {"area": 1e-2, "iy": 1e-5}},
            "nodes": {1: [0, 0], 2: [3, 0], 3: [5, 0]},
            "members": {"M": {"nodes": [1, 3], "section": "s", "material": "m"}},
            "supports": {2: "fixed"},
            "masses": {3: 10},
            "sensors": {"A": {"node": 1, "direction": "z"}},
        }
    )
    np.testing.assert_allclose(FrameSimulator(frame, 5).frf(np.arange(6.0)).values, 27 / 3e3)


def test_a_rigid_floor_does_not_hide_a_mechanism():
    frame = tower("space") | {"supports": {"00": "pinned"}}
    frame["rigid_floors"] = {"all": list(frame["nodes"])}
    with pytest.raises(InputError, match="mechanism"):
        built(frame)


def test_an_oscillators_response():
    spring = {"nodes": [1], "stiffness": {"x": 4e4}, "loss_factor": 0.1}
    frame = built(
        {"nodes": {1: [0, 0, 0]}, "springs": {"K": spring}, "masses": {1: {"x": 10}}}
        | {"sensors": {"A": {"node": 1, "direction": "x"}}}
    )
    hertz = np.linspace(0, 30, 7)
    exact = 1 / (3e4 * (1 + 0.1j) - 10 * (2 * np.pi * hertz) ** 2)
    for solver in ("reanalysis", "direct"):
        found = FrameSimulator(frame, 30, solver).frf(hertz, frame.parse("K(25)"))
        np.testing.assert_allclose(found.values[:, 0], exact, rtol=1e-9)


@pytest.fixture(scope="module", params=[*KINDS, "portal_frame", "building"])
def case(request):
    kind = request.param
    frame = built(tower(kind)) if kind in KINDS else read_frame(STRUCTURES / f"{kind}.yaml")
    groups = len(frame.groups)
    factors = np.exp(np.random.default_rng(3).normal(0, 0.1 * (kind == "space"), groups))
    model = converged_model(frame, factors / 2, COUNT)
    return model, factors, Reduced(model, factors, COUNT)


def whole(model, factors, groups, losses, count=COUNT):
    factors = factors.copy()
    factors[groups] *= 1 - losses
    squares, vectors = solve(model, factors, count=count)
    return np.sqrt(squares[model.slides :]) / (2 * np.pi), (model.sensors @ vectors).T[
        model.slides :
    ]


@pytest.mark.parametrize(("most", "limits"), [(0.5, (1e-4, 0.005)), (0.9, (2e-3, 0.03))])
def test_reduced_modes_are_the_whole_models(case, most, limits, request):
    (model, factors, reduced), random = case, np.random.default_rng(4)
    groups = np.array([random.choice(reduced.groups, 4, replace=False) for _ in range(6)])
    losses = np.column_stack([np.full(6, most), random.uniform(0, most, (6, 3))])
    errors = []
    for state, hertz, shapes in zip(range(6), *reduced.modes(groups, losses), strict=True):
        true_hertz, true_shapes = whole(model, factors, groups[state], losses[state])
        signs = np.sign((shapes * true_shapes).sum(axis=1, keepdims=True))
        apart = np.linalg.norm(signs * shapes - true_shapes, axis=1)
        errors.append([np.abs(hertz / true_hertz - 1), apart / np.linalg.norm(true_shapes, axis=1)])
    print(f"\n{request.node.name}:", worst := np.max(errors, axis=(0, 2)))
    assert (worst < limits).all()


def test_a_higher_mode_may_fall_among_the_wanted():
    """Two separate cantilevers, of which the stiffer is damaged."""
    frame = built(
        {
            "plane": "xz",
            "materials": {"m": {"young": 2e11, "density": 7850}},
            "sections": {"s": {"area": 5e-3, "iy": 5e-5}},
            "nodes": {1: [0, 0], 2: [0, 4], 3: [1, 0], 4: [1, 3.8]},
            "members": {n: {"nodes": [n, n + 1], "section": "s", "material": "m"} for n in (1, 3)},
            "supports": {1: "fixed", 3: "fixed"},
        }
    )
    reduced = Reduced(build_frame(frame, 50), np.ones(2), 1)
    state = reduced.state(np.array([1]), np.array([0.36]))
    assert state.hertz == pytest.approx(0.8 * (4 / 3.8) ** 2 * reduced.intact.hertz, rel=1e-4)
    assert state.log_hertz_slopes[0] == pytest.approx([0, -0.5 / 0.64], abs=1e-4)


def test_a_batch_without_losses_is_the_intact_frame(case):
    model, factors, reduced = case
    hertz, _ = reduced.modes(np.zeros((1, 0), int), np.zeros((1, 0)))
    assert hertz[0] == pytest.approx(whole(model, factors, [], 0)[0], rel=1e-6)


def test_slopes_are_those_of_the_whole_model(case):
    (model, factors, reduced), step = case, 1e-3
    groups, losses = np.array([1, 6, 12]), np.array([0.4, 0.2, 0.0])
    state = reduced.state(groups[:2], losses[:2])

    def direction(shapes):
        signs = np.sign((shapes * state.shapes).sum(axis=1, keepdims=True))
        return signs * shapes / np.linalg.norm(shapes, axis=1, keepdims=True)

    for group, change in zip(groups, step * np.eye(3), strict=True):
        less, more = (whole(model, factors, groups, losses + x) for x in (-change, change))
        expected = np.log(more[0] / less[0]) / (2 * step)
        np.testing.assert_allclose(state.log_hertz_slopes[:, group], expected, 0.01, 1e-5)
        turned = (direction(more[1]) - direction(less[1])) / 2
        found = direction(state.shapes + step * state.shape_slopes[..., group])
        found = (found - direction(state.shapes - step * state.shape_slopes[..., group])) / 2
        assert np.linalg.norm(found - turned) < 0.03 * np.linalg.norm(turned) + 1e-4 * step


def test_a_double_modes_slopes_are_finite_and_sum_to_its_shift():
    model, ones = build_frame(built(tower("square")), 20), np.ones(24)
    intact = Reduced(model, ones, COUNT).intact
    assert intact.hertz[0] == pytest.approx(intact.hertz[1], rel=1e-9)
    assert np.abs(intact.shape_slopes).max() < np.abs(intact.shapes).max()
    shift = np.log(whole(model, ones, [12], 1e-4)[0] / intact.hertz) / 1e-4
    assert intact.log_hertz_slopes[:2, 12].sum() == pytest.approx(shift[:2].sum(), rel=1e-3)


@pytest.mark.parametrize("kind", ["space", "rails"])
def test_slopes_by_mass(kind):
    frame, ones = tower(kind), np.ones(24)
    model, node = build_frame(built(frame), 20), list(frame["nodes"]).index("21")
    state = Reduced(model, ones, COUNT).mass_state()
    first = model.motion @ solve(model, ones, count=1)[1][:, -1]
    frame["masses"]["21"] += 1e-4 / np.square(first.reshape(-1, 6)[:, :3]).sum(axis=1).max()
    heavier = whole(build_frame(built(frame), 20), ones, [], 0)[0]
    shift = np.log(heavier / state.hertz) / 1e-4
    np.testing.assert_allclose(state.log_hertz_slopes[:, node], shift, 2e-3, 1e-6)
