import numpy as np
import pytest

from vibscan.commands.common import one_thread
from vibscan.identification.simulation import respond
from vibscan.values.time_record import TimeRecord


@pytest.fixture(autouse=True)
def single_threaded():
    with one_thread():
        yield


@pytest.fixture
def ambient():
    """Makes a record at 50 Hz and its true modes, from white modal forces and 3 % of noise."""

    def make(hertz, damping, shapes, seconds=400, seed=0, forces=lambda white: white):
        random = np.random.default_rng(seed)
        white = random.standard_normal((50 * seconds, len(hertz)))
        values, modes = respond(*map(np.array, (hertz, damping, shapes)), forces(white), 50)
        values += 0.03 * values.std() * random.standard_normal(values.shape)
        names = tuple("abcdefgh"[: values.shape[1]])
        return TimeRecord(values, 50.0, names, ("",) * len(names)), modes

    return make
