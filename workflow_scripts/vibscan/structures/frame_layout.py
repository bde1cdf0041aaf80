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
    members = _joints_on_members(frame, numbers, joints, near)
    _require_joined(frame, joints, members, quads, near)
    named = [*frame.rigid_floors.values(), *(spring.nodes for spring in frame.springs.values())]
    used = {*quads.flat, *(joint for each in members for joint in each)}
    used |= {numbers[node] for each in named for node in each}
    if loose := [name for name, number in numbers.items() if number not in used]:
        raise InputError(f"nodes.{loose[0]}: is loose; join it to a member, or leave it out")
    return Layout(joints, numbers, members, quads)


def _joints_on_members(
    frame: Frame, numbers: dict[str, int], joints: np.ndarray, near: float
) -> list[np.ndarray]:
    ends = np.array([numbers[node] for x in frame.members.values() for node in x.nodes], int)
    ends = ends.reshape(-1, 2)
    lengths = np.linalg.norm(joints[ends[:, 1]] - joints[ends[:, 0]], axis=1)
    if (lengths <= near).any():
        name = list(frame.members)[lengths.argmin()]
        raise InputError(f"members.{name}: has zero length; give it two nodes that lie apart")
    nearby = KDTree(joints).query_ball_point(joints[ends].mean(1), lengths * (0.5 - ON_MEMBER))
    return [
        _joints_on(name, pair, np.array(others), joints) if others else pair
        for name, pair, others in zip(frame.members, ends, nearby, strict=True)
    ]


def _joints_on(name: str, ends: np.ndarray, nearby: np.ndarray, joints: np.ndarray) -> np.ndarray:
    start, end = joints[ends]
    length = np.linalg.norm(end - start)
    along, reach = (end - start) / length, ON_MEMBER * length
    offsets = joints[nearby] - start
    places = offsets @ along
    inner = np.flatnonzero(np.linalg.norm(offsets - np.outer(places, along), axis=1) < reach)
    inner = inner[np.argsort(places[inner])]
    if (np.diff(places[inner]) < reach).any():
        raise InputError(f"members.{name}: two nodes share a place on it; end it at one of them")
    return np.array([ends[0], *nearby[inner], ends[1]])


def _require_joined(
    frame: Frame, joints: np.ndarray, members: list[np.ndarray], quads: np.ndarray, near: float
) -> None:
    """Refuse a node that lies on a slab, yet is tied to it neither directly nor by a beam."""
    nodes = joints[: len(frame.nodes)]
    for (name, slab), own in zip(frame.slabs.items(), quads, strict=True):
        corners = np.array([frame.nodes[node] for node in slab.nodes])
        edges = np.roll(corners, -1, axis=0) - corners
        edges /= np.linalg.norm(edges, axis=1, keepdims=True)
        normal = np.cross(edges[0], edges[1])
        inward = np.cross(normal, edges)
        on = np.abs((nodes - corners[0]) @ normal) < near
        on &= (nodes @ inward.T - (corners * inward).sum(axis=1) > -near).all(axis=1)
        for node in set(np.flatnonzero(on)) - set(own.flat):
            if not any(node in each and np.isin(each, own).sum() > 1 for each in members) and (
                np.linalg.norm(joints[own] - nodes[node], axis=-1).min() > near
            ):
                raise InputError(
                    f"nodes.{list(frame.nodes)[node]}: lies on slab {name} between the points of "
                    "its mesh; divide the slab into panels that meet at this node"
                )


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
