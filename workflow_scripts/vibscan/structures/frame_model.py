"""A frame's matrices, on the motions that its supports and rigid floors allow."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import SuperLU, splu

from vibscan.fem.assembly import assemble
from vibscan.structures import frame_elements
from vibscan.structures.frame import Frame
from vibscan.structures.frame_layout import Layout, lay_out
from vibscan.structures.frame_parts import DIRECTIONS
from vibscan.values.errors import InputError

# The least eigenvalue of the stiffness, scaled to a unit diagonal, that is not round-off.
MECHANISM = 1e-14
ROUND_OFF = 1e-12


@dataclass(frozen=True, eq=False)
class FrameModel:
    """The stiffness is BᵀB, where each row of B belongs to one damage group."""

    frame: Frame
    root: sparse.csr_array  # B[strain, unknown]
    owners: np.ndarray  # [strain]; the group, ascending
    loss_factors: np.ndarray  # [group]
    mass: sparse.csr_array
    motion: sparse.csr_array  # [6·node + direction, unknown]
    sensors: sparse.csr_array  # [sensor, unknown]
    slides: int  # the rigid-body modes, of a frame on rails

    def stiffness(self, factors: np.ndarray) -> sparse.csr_array:
        """With each group's stiffness multiplied by its factor."""
        return (self.root.T @ (factors[self.owners, None] * self.root)).tocsr()


def build_frame(frame: Frame, hertz: float | np.ndarray = 0.0) -> FrameModel:
    """The model that is converged up to `hertz`, which may differ by member."""
    layout = lay_out(frame)
    kinds = []
    if frame.members:
        tops = np.broadcast_to(hertz, len(frame.groups))[: len(frame.members)]
        kinds.append(frame_elements.member_elements(frame, layout, tops))
    if frame.slabs:
        kinds.append(frame_elements.slab_elements(frame, layout))
    if frame.springs:
        kinds.append(frame_elements.spring_elements(frame, layout))
    size = 6 * max(len(layout.joints), *(each.dofs.max() // 6 + 1 for each in kinds))
    root = sparse.vstack([_rows(each.roots, each.dofs, size) for each in kinds], format="csr")
    root.eliminate_zeros()
    owners = np.concatenate([each.owners.repeat(each.roots.shape[1]) for each in kinds])
    added = np.zeros(size)
    for node, masses in frame.masses.items():
        added[[_dof(layout, node, each) for each in masses]] = list(masses.values())
    mass = sum((assemble(x.masses, x.dofs, size) for x in kinds), sparse.diags_array(added).tocsr())

    free = _free_motions(frame, layout, size, (abs(root).sum(axis=0) > 0) | (mass.diagonal() > 0))
    # What is left of terms that cancel would pass for a stiffness, and hide a mechanism.
    largest = abs(root).max(axis=1).toarray()
    root, mass = root @ free, (free.T @ mass @ free).tocsr()
    root.data[np.abs(root.data) < ROUND_OFF * largest.repeat(np.diff(root.indptr))] = 0
    if not mass.diagonal().any():
        raise InputError("masses: nothing that can move has mass; give a density, or masses")
    strained = abs(root).sum(axis=1) > 0
    watched = [_dof(layout, sensor.node, sensor.direction) for sensor in frame.sensors.values()]
    return FrameModel(
        frame,
        root[strained],
        owners[strained],
        np.array(frame.loss_factors),
        mass,
        free[: 6 * len(frame.nodes)],
        free[watched],
        len(_rails(frame)),
    )


def require_stable(frame: Frame) -> None:
    """Raise an InputError that names a fault of the geometry, or a mechanism's node."""
    model, nodes = build_frame(frame), list(frame.nodes)
    stiffness = model.stiffness(np.ones(len(frame.groups)))
    for node, direction in _rails(frame):
        if not frame.has_mass(direction):
            raise InputError(f"masses: the frame slides in {direction}; give it mass that way")
        held = model.motion[[6 * nodes.index(node) + DIRECTIONS.index(direction)]]
        if stiffness.diagonal().all():  # else a rigid floor slides, and strains nothing
            stiffness += held.T @ held * stiffness.diagonal().max()
    diagonal = stiffness.diagonal()
    scale = sparse.diags_array(1 / np.sqrt(np.where(diagonal > 0, diagonal, 1)))
    scaled = (scale @ stiffness @ scale).tocsc()
    regular = scaled + MECHANISM * sparse.eye_array(len(diagonal), format="csc")
    factors = symmetric_lu(regular)
    softest = np.random.default_rng(0).standard_normal(len(diagonal))
    for _ in range(4):
        softest = factors.solve(softest)
        softest /= np.linalg.norm(softest)
    if softest @ scaled @ softest < MECHANISM:
        moved = np.abs(model.motion @ (scale @ softest)).reshape(-1, 6) * np.repeat([1, 1e-4], 3)
        node, direction = np.unravel_index(moved.argmax(), moved.shape)
        raise InputError(
            f"the frame is a mechanism: nothing resists node {nodes[node]} in "
            f"{DIRECTIONS[direction]}; add a support or a member, or unpin an end"
        )
    for (name, sensor), moves in zip(frame.sensors.items(), abs(model.sensors).sum(1), strict=True):
        if moves < ROUND_OFF:
            raise InputError(
                f"sensors.{name}: node {sensor.node} does not move in {sensor.direction}; "
                "choose another node or direction"
            )


def symmetric_lu(matrix: sparse.sparray) -> SuperLU:
    """With pivots on the diagonal alone, so that their signs are those of the eigenvalues."""
    return splu(matrix.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})


def _rails(frame: Frame) -> list[tuple[str, str]]:
    """The axes along which the whole frame slides, each with a support that holds all else."""
    held = {each for support in frame.supports.values() for each in support}
    for spring in frame.springs.values():
        held |= {each for each, size in spring.stiffness.items() if size and len(spring.nodes) == 1}
    rails = {
        axis: node
        for node, support in frame.supports.items()
        for axis in set("xyz") - held
        if set(frame.directions) - set(support) == {axis}
    }
    return [(node, axis) for axis, node in rails.items()]


def _free_motions(frame: Frame, layout: Layout, size: int, felt: np.ndarray) -> sparse.csr_array:
    """[dof, unknown]. A dof that is not `felt` by any stiffness or mass has no unknown."""
    held = np.tile([each not in frame.directions for each in DIRECTIONS], size // 6)
    for node, directions in frame.supports.items():
        held[[_dof(layout, node, each) for each in directions]] = True
    own, floors = felt & ~held, []
    for nodes in frame.rigid_floors.values():
        dofs = np.array([_dof(layout, node, each) for node in nodes for each in ("x", "y", "rz")])
        places = np.array([frame.nodes[node] for node in nodes])
        rigid = np.tile(np.eye(3), (len(nodes), 1, 1))
        rigid[:, :2, 2] = (places - places.mean(axis=0))[:, [1, 0]] * [-1, 1]
        rigid = rigid.reshape(-1, 3)
        allowed = rigid @ linalg.null_space(rigid * held[dofs, None])
        allowed[np.abs(allowed) < ROUND_OFF] = 0
        floors.append(_rows(allowed.T[None], dofs[None], size).T)
        own[dofs] = False
    return sparse.hstack([sparse.eye_array(size, format="csc")[:, own], *floors], format="csr")


def _rows(blocks: np.ndarray, dofs: np.ndarray, size: int) -> sparse.csr_array:
    """The rows of `blocks[element, row, dof]`, one below another, with columns at their `dofs`."""
    columns = np.broadcast_to(dofs[:, None], blocks.shape).ravel()
    starts = np.arange(0, blocks.size + 1, blocks.shape[2])
    return sparse.csr_array((blocks.flatten(), columns, starts), shape=(len(starts) - 1, size))


def _dof(layout: Layout, node: str, direction: str) -> int:
    return 6 * layout.numbers[node] + DIRECTIONS.index(direction)
