"""Linear elements on a line. The liquid's eight-node elements are products of three of them."""

import numpy as np


def integrate(
    nodes: np.ndarray, other: np.ndarray | None = None, *, power: int = 0, slopes: bool = False
) -> np.ndarray:
    """∫ xᵖ Nᵢ Nⱼ dx over `nodes`, or the same of the slopes: [node, node of `other`].

    The `other` mesh may be longer and need not match: its nodes split the integral.
    """
    other = nodes if other is None else other
    ends = np.union1d(nodes, other[(other > nodes[0]) & (other < nodes[-1])])
    offsets, weights = np.polynomial.legendre.leggauss(3)
    half = np.diff(ends)[:, None] / 2
    points = (ends[:-1, None] + half * (1 + offsets)).ravel()
    weights = (half * weights).ravel() * points**power
    return _hats(nodes, points, slopes).T * weights @ _hats(other, points, slopes)


def _hats(nodes: np.ndarray, points: np.ndarray, slopes: bool) -> np.ndarray:
    """The shape functions or their slopes: [point, node]."""
    element = np.searchsorted(nodes[1:-1], points)
    left, right = np.eye(len(nodes))[[element, element + 1]]
    slope = (right - left) / np.diff(nodes)[element, None]
    return slope if slopes else left + slope * (points - nodes[element])[:, None]
