from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from vibscan.datasets.frame_samples import Sampling, read_samples, write_samples
from vibscan.structures.frame import Frame
from vibscan.study.frames.sampling import datasets, require_agreement, spot_check
from vibscan.values.errors import InputError

MASS, STIFFNESS, STOREYS = 2.0, 1e4, 6
CHAIN = Frame(
    plane="xz",
    nodes={str(n): (0, 0, n) for n in range(STOREYS + 1)},
    springs={
        f"S{n}": {"nodes": (str(n), str(n + 1)), "stiffness": {"x": STIFFNESS}}
        for n in range(STOREYS)
    },
    supports={"0": "fixed"} | {str(n + 1): ["z", "ry"] for n in range(STOREYS)},
    masses={str(n + 1): {"x": MASS} for n in range(STOREYS)},
    sensors={f"X{n}": {"node": str(n + 1), "direction": "x"} for n in range(STOREYS)},
)


def drawn(seed=1, **counts):
    return datasets(CHAIN, "chain", Sampling(modes=3), counts, seed)


@pytest.fixture(scope="module")
def samples():
    return drawn(training=2000)["training"]


def test_samples_are_the_modes_of_a_chain_of_springs(samples):
    stretch = np.eye(STOREYS) - np.eye(STOREYS, k=-1)
    stiffness = stretch.T * (STIFFNESS * (1 - samples.losses[:, None].astype(float))) @ stretch
    squares, vectors = np.linalg.eigh(stiffness / MASS)
    assert samples.hertz == pytest.approx(np.sqrt(squares[:, :3]) / (2 * np.pi), rel=1e-5)
    shapes = vectors.mT[:, :3] / np.sqrt(MASS)
    shapes *= np.sign((shapes * samples.intact_shapes).sum(axis=2, keepdims=True))
    assert np.abs(samples.shapes - shapes).max() < 1e-5


def test_counts_places_and_losses_are_uniform(samples):
    counts = np.bincount(np.count_nonzero(samples.losses, axis=1))
    assert len(counts) == 5 and counts[0] == 0 and stats.chisquare(counts[1:]).pvalue > 1e-3
    assert stats.chisquare(np.count_nonzero(samples.losses, axis=0)).pvalue > 1e-3
    assert stats.kstest(samples.losses[samples.losses > 0], "uniform", (0, 0.5)).pvalue > 1e-3


def test_noise_is_equation_5_or_follows_each_shapes_rms(samples):
    noisy, added = samples.noisy(0.05), samples.noisy(0.05, additive=True)
    sizes = np.linalg.norm(samples.shapes, axis=2, keepdims=True) / np.sqrt(STOREYS)
    errors = noisy.hertz / samples.hertz - 1, noisy.shapes / samples.shapes - 1
    for each in (*errors, (added.shapes - samples.shapes) / sizes):
        assert stats.kstest(each.ravel(), "uniform", (-0.05, 0.1)).pvalue > 1e-3
    assert np.array_equal(samples.noisy(0).inputs(), samples.inputs())


def test_a_sample_follows_from_its_seed_and_identity_and_no_two_sets_share_one(samples, tmp_path):
    write_samples(tmp_path / "a.zarr", samples)
    sets, stored = drawn(test=50, training=50), read_samples(tmp_path / "a.zarr")
    assert np.array_equal(sets["training"].noisy(0.02).inputs(), stored.noisy(0.02).inputs()[:50])
    for other in (sets["test"], drawn(seed=2, training=50)["training"]):
        assert not np.isin(other.losses.sum(axis=1), samples.losses.sum(axis=1)).any()
        assert not (other.draws == samples.draws[:50]).any()


def test_the_spot_check_passes_true_samples_and_fails_false_ones(samples):
    require_agreement(spot_check(CHAIN, samples, 3, 0, "a"))
    for words, change in [
        ("frequency", {"hertz": samples.hertz * 1.002}),
        ("frequency", {"hertz": samples.hertz * np.nan}),
        ("shape", {"shapes": samples.shapes * 1.02}),
        ("shape", {"shapes": samples.shapes[..., ::-1]}),
    ]:
        with pytest.raises(InputError, match=f"a: a {words} differs"):
            require_agreement(spot_check(CHAIN, replace(samples, **change), 1, 0, "a"))


def test_more_modes_than_the_frame_has_are_refused():
    with pytest.raises(InputError, match="only 6 modes"):
        datasets(CHAIN, "chain", Sampling(modes=8), {"test": 1}, 0)
