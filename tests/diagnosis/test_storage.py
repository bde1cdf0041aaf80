"""The cache of libraries: whatever befalls it costs time, and never gives a wrong one."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from vibscan.diagnosis import storage
from vibscan.diagnosis.tabulation import tabulate
from vibscan.structures.tank import read_tank

TANK = read_tank(Path(__file__).parents[1] / "workflow/tank.yaml")


@pytest.fixture(scope="module")
def library():
    mesh = {"around": 16, "along": 4, "radial": 2}
    return tabulate(TANK.changed(damage_grid={"levels": 1, "sectors": 2}, mesh=mesh), 1, 150)


@pytest.fixture
def serial(library, tmp_path, monkeypatch):
    """Takes a library from the cache, and says which one in the order of making it is."""
    made = []

    def numbered(*_):
        made.append(None)
        return replace(library, max_hertz=len(made))

    def take(tank=TANK, fill=0.8, top=200.0):
        found = storage.cached_library(tank, fill, top, 1)
        np.testing.assert_array_equal(found.singles, library.singles)
        return found.max_hertz

    (tmp_path / "fem").mkdir()
    (tmp_path / "fem/shell.py").write_text("old")
    monkeypatch.setenv("VIBSCAN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(storage, "tabulate", numbered)
    monkeypatch.setattr(storage, "_PACKAGE", tmp_path)
    monkeypatch.setattr(storage, "_STARTED", time.time() + 1e6)
    return take


def test_it_serves_the_same_tank_fill_and_band_only(serial):
    thicker = TANK.changed(thickness=1.01 * TANK.thickness)
    taken = serial(), serial(), serial(thicker), serial(fill=0.81), serial(top=201.0)
    assert taken == (1, 1, 2, 3, 4)


def test_a_program_that_outlives_an_edit_leaves_nothing_for_the_new_code(
    serial, tmp_path, monkeypatch
):
    assert serial() == 1
    (tmp_path / "fem/shell.py").write_text("new")
    with monkeypatch.context() as running:
        running.setattr(storage, "_STARTED", time.time() - 60)
        assert serial() == 2
    assert (serial(), serial()) == (3, 3)


@pytest.mark.parametrize("name", ["singles/c/0/0/0/0", "zarr.json"])
@pytest.mark.parametrize(
    "spoil", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:-9])]
)
def test_a_damaged_library_is_made_anew(serial, tmp_path, name, spoil):
    serial()
    spoil(*tmp_path.glob(f"cache/*/{name}"))
    assert (serial(), serial()) == (2, 2)


def test_two_at_once_leave_one_whole_library(serial, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        taken = list(pool.map(lambda _: serial(), range(2)))
    assert serial() in taken
    assert len(list(tmp_path.glob("cache/*.zarr"))) == 1


@pytest.mark.parametrize("folder", ["fem/shell.py", "x" * 300], ids=["a file", "too long"])
def test_a_folder_that_cannot_be_used_costs_only_time(serial, tmp_path, monkeypatch, folder):
    monkeypatch.setenv("VIBSCAN_CACHE", str(tmp_path / folder))
    assert (serial(), serial()) == (1, 2)
