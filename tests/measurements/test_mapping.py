"""A laboratory's files give the responses that plainly named ones in SI units do."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
import pyuff

from vibscan.dynamics.excitation import simulate_test
from vibscan.measurements.averaging import average
from vibscan.measurements.mapping import read_mapping
from vibscan.measurements.matching import read_frf
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel
from vibscan.values.modes import Modes

PAIRS = list(map(Channel._make, product("ABHK", "AB")))
SHAPES = np.array([[1.0, 0.6, -0.4, 0.9], [0.7, -1.1, 0.8, 0.3]])
MODES = Modes(np.array([20, 47]), np.full(2, 0.03), SHAPES[:, :2], SHAPES, "AB", "ABHK", 100.0)
VALUES = simulate_test(MODES, "H", 4, hits=2).values
G, LBF = 9.80665, 4.4482216152605


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(header, values, mapping="{}"):
    timed = header.startswith("time")
    table = np.column_stack([np.arange(len(values)) / 400, values]) if timed else values
    np.savetxt("a.csv", table, delimiter=",", header=header, comments="", encoding="utf-8")
    return mapped("a.csv", mapping)


def mapped(path, mapping):
    Path("map.yaml").write_text(mapping)
    return read_frf(path, PAIRS, read_mapping("map.yaml"))


@pytest.mark.parametrize(
    ("header", "factors", "mapping"),
    [
        ("time,H (N),A (m/s²),B (m/s2)", 1, "{}"),
        ("time,Force h [lbf],a [g],b [mm/s^2]", [1 / LBF, 1 / G, 1000], "{}"),
        ("time,H,A,B", 1, "quantity: accelerance"),
        ("H,A,B", [1e-3, 1 / G, 1 / G], "{unit: g/kN, rate: 400}"),
        ("", [-1, 1, -1], "{columns: {1: -H, 2: A, 3: -B}, unit: m/s2/N, rate: 400}"),
        (
            "time,ai0 (V),ai1 (V),ai2 (g)",
            [-0.01, 0.1 / G, 1 / G],
            "columns: {AI0: {point: H, unit: N, scale: 100, sign: -1}, "
            "ai1 (V): {point: A, unit: g, scale: 10}, ai2: B}",
        ),
    ],
)
def test_a_hammer_test_is_averaged_in_si_units(header, factors, mapping):
    frf, notes = read(header, VALUES * factors, mapping)
    assert (frf.channels, frf.quantity, notes) == ((("H", "A"), ("H", "B")), "accelerance", [])
    right = average(VALUES[:, 0], VALUES[:, 1:], 400, ["H"], "AB").frf
    np.testing.assert_allclose(frf.values, right.values, rtol=1e-6, atol=1e-9)


def test_a_driving_point_a_dead_sensor_and_a_column_to_leave_out():
    values = np.column_stack([VALUES * [1, 1, 0], VALUES[:, 1]])
    frf, notes = read("time,A (N),A (g),B (g),mic", values, "columns: {mic: null}")
    assert (frf.channels, notes) == ((("A", "A"),), ["left out of a.csv: B is dead"])


def test_a_roving_hammer_in_one_record():
    values = np.vstack([VALUES, simulate_test(MODES, "K", 4, hits=2).values])
    frf, _ = read("time,F (N),A (m/s2),B (m/s2)", values, "columns: {F: [H, K]}")
    assert list(map(str, frf.channels)) == ["H_A", "H_B", "K_A", "K_B"]
    s, omega = 2j * np.pi * frf.hertz[:, None] + frf.decay, 2 * np.pi * MODES.hertz
    residues = (SHAPES[:, 2:, None] * SHAPES[:, None, :2]).reshape(2, 4)
    right = s**2 / (s**2 + 0.06 * omega * s + omega**2) @ residues
    np.testing.assert_allclose(frf.values, right, atol=0.1)


@pytest.mark.parametrize(
    ("header", "mapping", "message"),
    [
        ("time,H,A,B", "{}", "column 'H': has no unit; .* --quantity"),
        ("time,H (N),A (V),B (g)", "quantity: accelerance", "column 'A': is in 'V'"),
        ("time,H (N),A (m/s),B (g)", "{}", "both accelerance and mobility"),
        ("time,H (N),A (g),B (g)", "quantity: mobility", "both accelerance and mobility"),
        ("time,Force (N),A (g),B (g)", "{}", "where does this force act"),
        ("time,C (g),A (g),B (g)", "{}", "no live force"),
        ("time,H (N),C (g),B (g)", "{}", "column 'C': not a sensor"),
        ("H (N),A (g),B (g)", "{}", "give --rate"),
        ("time,H,A,B", "columns: {A: {point: A, sign: 2}}", "map.yaml: columns.A.sign"),
        ("time,H,A,B", "colums: {}", "did you mean 'columns'"),
    ],
)
def test_what_cannot_be_known_is_asked_for(header, mapping, message):
    with pytest.raises(InputError, match=message):
        read(header, VALUES, mapping)


def test_only_a_table_in_our_own_form_is_taken_for_receptances():
    table = np.array([[1, 2, 30], [2, 3, 140]])
    assert read("frequency_hz,H_A_re,H_A_im", table)[0].quantity == "receptance"
    with pytest.raises(InputError, match="give --quantity"):
        read("frequency_hz,H_A_mag,H_A_phase", table)
    columns = "columns: {FRF1: {reference: H, point: B, sign: -1}}"
    with pytest.raises(InputError, match="give --quantity"):
        read("frequency_hz,FRF1 re,FRF1 im", table, columns)
    frf, _ = mapped("a.csv", f"{columns}\nunit: mm/s/N")
    assert (frf.channels, frf.quantity) == ((("H", "B"),), "mobility")
    np.testing.assert_allclose(frf.values[:, 0], [-0.002 - 0.03j, -0.003 - 0.14j])


def test_the_nodes_of_a_universal_file_with_a_roving_hammer():
    values = np.arange(1, 7) * (1 + 2j)
    ends = [(7, 1, 1, 1), (8, -1, 1, 1), (2, 3, 7, 1), (9, 1, 1, 1)]  # the third is reciprocal
    functions = [
        dict(zip(["ref_node", "ref_dir", "rsp_node", "rsp_dir"], each, strict=True))
        | {"type": 58, "func_type": 4, "x": np.arange(6.0), "data": values, "abscissa_spacing": 1}
        | {"abscissa_spec_data_type": 18, "ordinate_spec_data_type": 0}
        | {"orddenom_spec_data_type": 0, "binary": 0}
        for each in ends
    ]
    pyuff.UFF("a.uff").write_sets(functions, "overwrite")
    nodes = "columns: {1: A, 2-Z: B, 7+X: H, 8: K, 9: null}"
    with pytest.raises(InputError, match="give --quantity"):
        mapped("a.uff", nodes)
    frf, _ = mapped("a.uff", f"{nodes}\nunit: g/N")
    assert list(map(str, frf.channels)) == ["H_A", "H_B", "K_A"]
    np.testing.assert_allclose(frf.values, G * values[:, None] * [1, -1, -1])
