"""Where a frame's parts lie: its joints, the joints along each member, and its slabs' elements."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from vibscan.structures.frame import Frame
from vibscan.values.errors import InputError

SAME_PLACE = 1e-6  # of the frame's size
# Of a span between joints: typed coordinates miss a sloping member by their last digit.
ON_MEMBER = 2e-4


@dataclass(frozen=True, eq=False)
class Layout:
    """The first joints are the frame's nodes. The others divide its slabs."""

    joints: np.ndarray  # [joint, xyz]
    numbers: dict[str, int]  # of each node's joint
    members: list[np.ndarray]  # each one's joints, from start to end
    quads: np.ndarray  # [slab, element, corner]


def lay_out(frame: Frame) -> Layout:
    """Raises InputError for a member of no length, a misshapen slab or a loose node."""
    numbers = {name: number for number, name in enumerate(frame.nodes)}
    nodes = np.array(list(frame.nodes.values()))
    near = SAME_PLACE * np.linalg.norm(np.ptp(nodes, axis=0))
    joints, quads = _divide_slabs(frame, nodes, numbers, near)
    members = [
        _joints_on(name, [numbers[node] for node in member.nodes], joints, near)
        for name, member in frame.members.items()
    ]
    named = [*frame.rigid_floors.values(), *(spring.nodes for spring in frame.springs.values())]
    used = {*quads.flat, *(joint for each in members for joint in each)}
    used |= {numbers[node] for each in named for node in each}
    if loose := [name for name, number in numbers.items() if number not in used]:
        raise InputError(f"nodes.{loose[0]}: is loose; join it to a member, or leave it out")
    return Layout(joints, numbers, members, quads)


def _joints_on(name: str, ends: list[int], joints: np.ndarray, near: float) -> np.ndarray:
    start, end = joints[ends]
    if (length := np.linalg.norm(end - start)) <= near:
        raise InputError(f"members.{name}: has zero length; give it two nodes that lie apart")
    along, reach = (end - start) / length, ON_MEMBER * length
    places = (joints - start) @ along
    inner = np.flatnonzero((places > reach) & (places < length - reach))
    inner = inner[
        np.linalg.norm(joints[inner] - start - np.outer(places[inner], along), axis=1) < reach
    ]
    inner = inner[np.argsort(places[inner])]
    if (np.diff(places[inner]) < reach).any():
        raise InputError(f"members.{name}: two nodes share a place on it; end it at one of them")
    return np.array([ends[0], *inner, ends[1]])


def _divide_slabs(
    frame: Frame, nodes: np.ndarray, numbers: dict[str, int], near: float
) -> tuple[np.ndarray, np.ndarray]:
    count = frame.slab_divisions
    if not frame.slabs:
        return nodes, np.zeros((0, count**2, 4), int)
    corners = np.array([[numbers[node] for node in slab.nodes] for slab in frame.slabs.values()])
    for name, points in zip(frame.slabs, nodes[corners], strict=True):
        edges = np.roll(points, -1, axis=0) - points
        turns = np.cross(edges, np.roll(edges, -1, axis=0))
        sizes = np.linalg.norm(turns, axis=1)
        if not (turns @ turns[0] > 0.999 * sizes * sizes[0]).all():
            raise InputError(f"slabs.{name}: give the corners of a flat, convex panel, in order")
    u, v = np.mgrid[: count + 1, : count + 1] / count
    shares = np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=-1)
    points = np.vstack([nodes, (shares @ nodes[corners][:, None]).reshape(-1, 3)])
    first = np.array(list(map(min, KDTree(points).query_ball_point(points, near))))
    first[: len(nodes)] = np.arange(len(nodes))
    kept, grid = np.unique(first, return_inverse=True)
    grid = grid[len(nodes) :].reshape(-1, count + 1, count + 1)
    grid[:, [0, -1, -1, 0], [0, 0, -1, -1]] = corners
    quads = np.stack([grid[:, :-1, :-1], grid[:, 1:, :-1], grid[:, 1:, 1:], grid[:, :-1, 1:]], -1)
    return points[kept], quads.reshape(len(corners), -1, 4)
