"""`modes` and `frf` on a frame's file, as people type it."""

import json
from pathlib import Path

import numpy as np
import pytest

FRAME = """kind: frame
plane: xz
materials:
  steel: {young: 2.1e11, density: 7850}
sections:
  column: {area: 7.81e-3, iy: 5.70e-5}
  beam: {area: 5.38e-3, iy: 8.36e-5}
nodes: {1: [0, 0, 0], 2: [6, 0, 0], 3: [0, 0, 3.5], top: [6, 0, 3.5]}
members:
  C1: {nodes: [1, 3], section: column, material: steel}
  C2: {nodes: [2, top], section: column, material: steel}
  B1: {nodes: [3, top], section: beam, material: steel}
supports: {1: fixed, 2: fixed}
masses: {3: 4000, top: 4000}
sensors:
  A1: {node: 3, direction: x}
  A2: {node: top, direction: z}
"""
FIXED = "{1: fixed, 2: fixed}"
TABLE = """materials: {m: {young: 3e10, density: 2500}}
sections: {s: {area: 0.09, iy: 7e-4, iz: 7e-4, torsion: 1e-3}}
nodes: {1: [0, 0, 3], 2: [4, 0, 3], 3: [4, 4, 3], 4: [0, 4, 3], foot: [1, 1, 0], head: [1, 1, 3]}
members: {C: {nodes: [foot, head], section: s, material: m}}
slabs: {S: {nodes: [1, 2, 3, 4], thickness: 0.2, material: m}}
supports: {foot: fixed, 1: pinned, 2: pinned, 3: pinned}
"""


def write(changes, text=FRAME):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    Path("frame.yaml").write_text(text)


def hertz(vibscan, options=""):
    modes = json.loads(vibscan(f"modes frame.yaml --count 4 --json {options}").out)["modes"]
    return [mode["frequency_hz"] for mode in modes]


@pytest.mark.parametrize(
    "changes",
    [
        {"kind: frame\n": ""},
        {"kind: frame": "kind: Frame", "xz": "XZ", "direction: x": "direction: X"},
        {FIXED: "{1: Fixed, '2': clamped}"},
        {FIXED: "{1: [X, Z, RY], 2: 'x, z, ry'}"},
        {"section: column": "section: Column", "[3, top]": "['3', TOP]", "top: 4000": "Top: 4e3"},
        {", 0, ": ", "},
        {", 0, ": ", ", "xz": "xy", "direction: z": "direction: y"},
        {", 0, ": ", ", "xz": "yz", "direction: x": "direction: y"},
        {", 0, ": ", 2.5, "},
        {"3: 4000": "3: {X: 4000, z: 4000}"},
        {"C1": "1", "C2": "NO", "top": "04"},
        {"supports:": "springs:\nslabs:\nsupports:"},
        {"iy: 5.70e-5": "iy: 5.70e-5, iz: 1e-5, torsion: 1e-6"},
        {"\n": "\r\n"},
    ],
)
def test_another_spelling_gives_the_same_modes(vibscan, changes):
    write({})
    expected = hertz(vibscan)
    write(changes)
    assert hertz(vibscan) == pytest.approx(expected, rel=1e-8)


PIECE = {
    "{1: [0": "{7: [9, 0, 0], 8: [9, 0, 3], 1: [0",
    "members:": "members:\n  X: {nodes: [7, 8], section: beam, material: steel}",
}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({FIXED: ""}, "mechanism: nothing resists node"),
        ({FIXED: "{1: [z], 2: [z]}"}, "in x; add a support"),
        ({FIXED: "{1: pinned}"}, "mechanism: nothing resists node"),
        ({"fixed": "pinned", "section: beam": "section: beam, pinned: both"}, "in x; add a"),
        ({"iy: 5.70e-5": "iy: 0"}, "mechanism"),
        (PIECE, ("resists node 7", "resists node 8")),
        (PIECE | {FIXED: "{1: [z, ry], 2: [z, ry], 7: [z, ry]}"}, "mechanism"),
        ({"{1: [0": "{9: [9, 0, 0], 1: [0"}, "nodes.9: is loose"),
        ({"top: [6, 0, 3.5]": "top: [0, 0, 3.5]"}, "members.B1: has zero length"),
        ({"[3, top]": "[3, 3]"}, "members.B1: has zero length"),
        ({"section: beam": "section: bean"}, "members.B1: unknown section 'bean'; use column, b"),
        ({"material: steel": "material: S355"}, "members.C1: unknown material 'S355'"),
        ({"[3, top]": "[3, 5]"}, "members.B1: unknown node '5'"),
        ({"section: beam": "section: {area: 1, iy: 1}"}, "describe it under sections"),
        ({"plane: xz\n": ""}, "sections.column: a space frame needs iy, iz and torsion"),
        ({"plane: xz\n": "", ", 0, ": ", "}, "nodes: 1: write [x, y, z]"),
        ({"3.5]": "3,5]"}, "nodes: 3: write [x, y, z] with decimal points"),
        ({"[6, 0, 0]": "[6, 1, 0]"}, "nodes.2: lies outside the plane xz"),
        ({"2.1e11": "210"}, "young: give it in Pa"),
        ({"2.1e11": "210000"}, "young: give it in Pa"),
        ({"2.1e11": "210 GPa"}, "materials.steel.young"),
        ({"7850": "7.85"}, "density: give it in kg/m³"),
        ({"[6,": "[6000,", "3.5]": "3500]"}, "give coordinates in metres"),
        ({"[6,": "[600,", "3.5]": "350]"}, "members.B1: is 600 m long"),
        ({"e-3": "e3", "e-5": "e7"}, "give area in m²"),
        ({"e-3": "e1", "e-5": "e3"}, "give area in m²"),
        ({FIXED: "[1, 2]"}, "supports: write each"),
        ({"2: fixed": "2: roller"}, "supports.2: write fixed, pinned, or a list"),
        ({"3: 4000": "3: [4000, 0, 4000]"}, "masses.3: give one number"),
        ({"3: 4000": "3: yes"}, "masses.3"),
        ({"3: 4000": "TOP: 1"}, "node 'top' is given twice"),
        ({"7850": "0", "4000": "0"}, "masses: nothing that can move has mass"),
        ({"7850": "0", "4000": "{z: 1}", "fixed": "[z, ry]"}, "masses: the frame slides in x"),
        ({"node: 3": "node: 1"}, "sensors.A1: node 1 does not move in x"),
        ({"direction: x": "direction: y"}, "sensors.A1: node 3 does not move in y"),
        ({"steel}": "steel, pinned: both}", "direction: x": "direction: ry"}, "mechanism"),
        ({"A2": "A1_A1"}, "use names without '_'"),
        ({"C2": "c1"}, "the name 'c1' is given twice"),
        ({"{1: [0": "{1.1: [1, 0, 0], 1.10: [2, 0, 0], 1: [0"}, "start the names with a letter"),
        ({"kind: frame": "kind: truss"}, "kind: must be 'tank' or 'frame'"),
    ],
)
def test_a_bad_frame_is_refused_by_name(vibscan, changes, message):
    write(changes)
    error = vibscan("modes frame.yaml", 2).err
    assert error.startswith("Error: frame.yaml: ")
    assert any(each in error for each in np.atleast_1d(message)), error


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"[1, 1, ": "[1.2, 1, "}, "nodes.head: lies on slab S between"),
        ({"[1, 2, 3, 4]": "[1, 3, 2, 4]"}, "slabs.S: give the corners"),
        ({"thickness: 0.2": "thickness: 200"}, "slabs.S.thickness: give it in metres"),
    ],
)
def test_a_bad_slab_is_refused_by_name(vibscan, changes, message):
    write({}, TABLE)
    vibscan("modes frame.yaml")
    write(changes, TABLE)
    assert message in vibscan("modes frame.yaml", 2).err


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--damage 'C9(30)'", "'C9' is no member; use C1, C2, B1"),
        ("--damage C1", "write it like C1(30)"),
        ("--damage 'C1(30)+c1(10)'", "C1 is given twice"),
        ("--damage 'C1(100)'", "at most 99 %"),
        ("--fill 0.5", "a frame holds no liquid"),
    ],
)
def test_a_bad_state_is_refused(vibscan, option, message):
    write({})
    assert message in vibscan(f"modes frame.yaml {option}", 2).err


def test_an_equal_loss_everywhere_scales_the_frequencies(vibscan):
    write({})
    damaged = hertz(vibscan, "--damage 'c1(36) + C2(36%)+B1(36,0)'")
    assert damaged == pytest.approx(0.8 * np.array(hertz(vibscan)), rel=1e-6)


def test_few_masses_give_few_modes(vibscan):
    write({"7850": "0", "4000": "{x: 4000}"})
    assert len(hertz(vibscan)) == 2


def test_the_response_starts_at_the_static_sway_of_a_portal(vibscan):
    write({"7.81e-3": "78.1", "5.38e-3": "53.8"})  # The closed form has no axial strain.
    vibscan("frf frame.yaml --hertz 0 10 --lines 3 --out frf.csv")
    table = np.genfromtxt("frf.csv", delimiter=",", names=True)
    ratio = (8.36e-5 / 6) / (5.7e-5 / 3.5)
    sway = 24 * 2.1e11 * 5.7e-5 / 3.5**3 * (6 * ratio + 1) / (6 * ratio + 4)
    static = table["A1_A1_re"][0] + 1j * table["A1_A1_im"][0]
    assert static == pytest.approx(1 / (sway * (1 + 0.02j)), rel=1e-4)


def test_a_frame_on_rails_has_no_static_response(vibscan):
    write({"fixed": "[z, ry]"})
    assert "start above 0 Hz" in vibscan("frf frame.yaml --hertz 0 9 --lines 3 --out x.csv", 2).err
