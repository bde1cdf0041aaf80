from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vibscan.measurements.frf_csv import write_frf
from vibscan.values.frf import Channel, Frf

SAMPLE = Path(__file__).parents[3] / "shared/data/tank_other_solver/a_1.csv"


def test_the_text_of_a_file(tmp_path):
    channels = (Channel("push", "Süd"), Channel("push", "B"))
    values = np.array([[1 - 2j, 3e-9j], [-0.25, 4 + 5j]])
    write_frf(tmp_path / "a.csv", Frf(np.array([10, 10.5]), values, channels))
    assert (tmp_path / "a.csv").read_text(encoding="utf-8").splitlines() == [
        "frequency_hz,push_Süd_re,push_Süd_im,push_B_re,push_B_im",
        "10,1,-2,0,3e-09",
        "10.5,-0.25,0,4,5",
    ]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(1, 5), st.integers(1, 4), st.integers(-18, 3), st.sampled_from("FD"))
def test_another_reader_gets_the_values_back(tmp_path_factory, lines, count, decades, precision):
    parts = np.random.default_rng(lines).normal(size=(2, count, lines)) * 10.0**decades
    values = (parts[0] + 1j * parts[1]).astype(precision).T
    hertz = 1000 + np.arange(lines) / 3e6
    path = tmp_path_factory.mktemp("frf") / "a.csv"
    write_frf(path, Frf(hertz, values, tuple(Channel("F", f"S{n}") for n in range(count))))
    table = pd.read_csv(path)
    read = table.filter(like="_re").to_numpy() + 1j * table.filter(like="_im").to_numpy()
    np.testing.assert_allclose(read, values, rtol=1e-8)
    np.testing.assert_allclose(table["frequency_hz"], hertz, rtol=1e-14)


@pytest.mark.skipif(not SAMPLE.exists(), reason="needs ../shared/data/tank_other_solver")
def test_the_form_is_that_of_another_solvers_file(tmp_path):
    theirs = pd.read_csv(SAMPLE)
    values = theirs.filter(like="_re").to_numpy() + 1j * theirs.filter(like="_im").to_numpy()
    channels = tuple(Channel(f"LC{case}", f"S{n}") for case in (1, 2) for n in (1, 2, 3, 4))
    write_frf(tmp_path / "a.csv", Frf(theirs["frequency_hz"].to_numpy(), values, channels))
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "a.csv"), theirs, rtol=1e-9, atol=0)
