import numpy as np

from vibscan.identification.mode import Mode
from vibscan.identification.tracking import follow


def mode(hertz, shape, damping=0.02):
    return Mode(hertz, damping, np.array(shape, complex), 0.001, 0.05)


def test_crossing_modes_are_matched_by_shape_whatever_the_units():
    a, b, c = [1, 1e6, 1], [1, -1e6, -0.2], [1, 0, -1]
    series = [[mode(4, a), mode(4.1, b)], [mode(4.1, b)], [mode(3.9, b), mode(4, a), mode(9, c)]]
    tracks = follow(series, np.tile([1, 1e6, 1], (3, 1)))
    hertz = [[each and each.mode.frequency_hz for each in track] for track in tracks]
    assert hertz == [[4, None, 4], [4.1, 4.1, 3.9], [None, None, 9]]
    assert [each.since_previous for each in tracks[1]] == [(), (), ("frequency",)]


def test_a_dead_channel_does_not_break_a_track():
    series = [[mode(4, [1, 1, 2])], [mode(4, [1, 1, 0])], [mode(4, [1, 1, 2])]]
    assert len(follow(series, np.array([[1, 1, 1], [1, 1, 0], [1, 1, 1.0]]))) == 1


def test_a_slow_drift_shows_against_the_first_record():
    [track] = follow([[mode(4, [1], 0.02 * 1.1**i)] for i in range(6)], np.ones((6, 1)))
    assert not any(each.since_previous for each in track)
    assert (track[1].since_first, track[5].since_first) == ((), ("damping",))


def test_an_unchanged_structure_is_seldom_marked():
    random, marked = np.random.default_rng(0), 0
    for _ in range(200):
        draws = np.exp(random.standard_normal((8, 2)) * [0.001, 0.05])
        [track] = follow([[mode(4 * f, [1], 0.02 * z)] for f, z in draws], np.ones((8, 1)))
        marked += any(each.since_previous or each.since_first for each in track)
    assert marked <= 6
