import numpy as np
import pytest

from vibscan.fem.line import integrate


@pytest.mark.parametrize("seed", range(5))
def test_meshes_that_do_not_match_are_integrated_exactly(seed):
    rng = np.random.default_rng(seed)
    nodes = np.append(0, np.sort(rng.random(5)))
    other = np.concatenate([[0], np.sort(rng.random(8)), [1]])
    top = nodes[-1]
    assert nodes @ integrate(nodes, other, power=1) @ other == pytest.approx(top**4 / 4)
    assert nodes @ integrate(nodes, other, slopes=True) @ other == pytest.approx(top)
    kink = other[1]
    ramp = np.maximum(other - kink, 0)
    assert integrate(nodes, other).sum(axis=0) @ ramp == pytest.approx(max(top - kink, 0) ** 2 / 2)
