import numpy as np
import pytest

from vibscan.commands.common import one_thread
from vibscan.identification.mode import mac
from vibscan.identification.simulation import respond
from vibscan.values.time_record import TimeRecord

SHAPES = [[0.4, 0.8, 1.0], [1.0, 0.3, -0.8]]


@pytest.fixture(autouse=True)
def single_threaded():
    with one_thread():
        yield


@pytest.fixture
def ambient():
    """Makes a record at 50 Hz and its true modes, from white modal forces and 3 % of noise."""

    def make(
        hertz=(2.0, 6.0),
        damping=(0.02, 0.01),
        shapes=SHAPES,
        seconds=400,
        seed=0,
        forces=lambda white: white,
    ):
        random = np.random.default_rng(seed)
        white = random.standard_normal((50 * seconds, len(hertz)))
        values, modes = respond(*map(np.array, (hertz, damping, shapes)), forces(white), 50)
        values += 0.03 * values.std() * random.standard_normal(values.shape)
        names = tuple("abcdefgh"[: values.shape[1]])
        return TimeRecord(values, 50.0, names, ("",) * len(names)), modes

    return make


@pytest.fixture
def assert_finds():
    def check(found, truth, shapes=True):
        """Each true mode and no other, within 3.5 of the stated standard errors."""
        assert len(found.modes) == len(truth), [mode.frequency_hz for mode in found.modes]
        for mode, true in zip(found.modes, truth, strict=True):
            assert mode.frequency_hz == pytest.approx(true.frequency_hz, rel=true.damping_ratio)
            assert (
                abs(np.log(mode.damping_ratio / true.damping_ratio)) < 3.5 * mode.damping_error < 1
            )
            assert not shapes or mac(mode.real_shape, true.shape) > 0.98

    return check


@pytest.fixture
def noted():
    return lambda found, *words: any(all(x in note for x in words) for note in found.notes)
