"""The elements of a frame's members, slabs and springs. Dof 6·p + d is point p's direction d."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vibscan.fem import shell
from vibscan.fem.beam import STATIONS, beam_matrices, local_axes
from vibscan.structures.frame import DIRECTIONS, Frame, Member
from vibscan.structures.frame_layout import Layout

# An element's length times the wave number, which leaves errors under 0.05 % in a frequency.
BENDING_PHASE, AXIAL_PHASE = 0.7, 0.1
TAPER_DIVISIONS, MAX_DIVISIONS = 4, 200


class Elements(NamedTuple):
    """One damage group. Each element's stiffness is BᵀB."""

    roots: np.ndarray  # B[element, strain, dof]
    masses: np.ndarray  # [element, dof, dof]
    dofs: np.ndarray  # [element, dof]
    loss_factor: float


def member_elements(frame: Frame, layout: Layout, hertz: np.ndarray) -> Iterator[Elements]:
    """Each member, divided for its own `hertz`. Its inner points are numbered after the joints."""
    spare = len(layout.joints)
    for member, joints, top in zip(frame.members.values(), layout.members, hertz, strict=False):
        material, places = frame.materials[member.material], layout.joints[joints]
        bar = frame.sections[member.section[0]].iy == 0
        spans = np.diff(places, axis=0)
        lengths = np.linalg.norm(spans, axis=1)
        counts = np.ones(len(spans), int) if bar else _divisions(frame, member, lengths, top)
        points = spare + np.arange(counts.sum() + 1)
        ends, spare = points[[0, -1]], points[-1] + 1
        points[np.append(0, counts.cumsum())] = joints
        dofs = (6 * np.stack([points[:-1], points[1:]], 1)[..., None] + np.arange(6)).reshape(
            -1, 12
        )
        if member.pinned in ("start", "both"):  # a ball joint, with rotations of its own
            dofs[0, 3:6] = 6 * ends[0] + np.arange(3, 6)
        if member.pinned in ("end", "both"):
            dofs[-1, 9:] = 6 * ends[1] + np.arange(3, 6)

        sizes = np.repeat(lengths / counts, counts)
        shares = (sizes.cumsum()[:, None] - sizes[:, None] * (1 - STATIONS)) / lengths.sum()
        sections = _sections(frame, member, shares) * ([1, 0, 0, 0] if bar else 1)
        moduli = material.young * np.array([1, 0.5 / (1 + material.poisson), 1, 1])
        inertias = material.density * sections[..., :2]
        spins = member.pinned == "both" and len(spans) == 1
        inertias[..., 1] *= not spins
        axes = np.repeat([local_axes(x, member.roll, frame.normal) for x in spans], counts, axis=0)
        roots, masses = beam_matrices(sizes, axes, moduli * sections, inertias)
        if spins:  # Between two ball joints nothing twists, so a twist's strain may hold the spin.
            roots[0, 1, 3:6] = 0
        if bar or frame.lumped:
            masses = _lumped(sizes * inertias[..., 0].mean(axis=1), counts)
        yield Elements(roots, masses, dofs, material.loss_factor)


def slab_elements(frame: Frame, layout: Layout) -> Iterator[Elements]:
    for slab, quads in zip(frame.slabs.values(), layout.quads, strict=True):
        material, facets = frame.materials[slab.material], shell.facets(layout.joints[quads])
        linear, cubic = shell.stiffness_terms(facets, material.young, material.poisson, "dkq")
        energies, patterns = np.linalg.eigh(slab.thickness * linear + slab.thickness**3 * cubic)
        roots = (patterns[..., 6:] * np.sqrt(np.abs(energies[:, None, 6:]))).mT  # 6 are rigid
        weights = material.density * slab.thickness * shell.lumped_areas(facets)
        dofs = (6 * quads[..., None] + np.arange(6)).reshape(-1, 24)
        yield Elements(roots, weights[..., None] * np.eye(24), dofs, material.loss_factor)


def spring_elements(frame: Frame, layout: Layout) -> Iterator[Elements]:
    for spring in frame.springs.values():
        joints = np.array([layout.numbers[node] for node in spring.nodes])
        root = np.diag(np.sqrt([spring.stiffness.get(each, 0) for each in DIRECTIONS]))
        roots = np.kron([1, -1][: len(joints)], root)[None]
        dofs = (6 * joints[:, None] + np.arange(6)).reshape(1, -1)
        yield Elements(roots, np.zeros((1, dofs.size, dofs.size)), dofs, spring.loss_factor)


def _sections(frame: Frame, member: Member, shares: np.ndarray) -> np.ndarray:
    """[..., (A, J, Iy, Iz)] along a member. A and J are linear, and so are the inertias' roots."""
    powers, ends = np.array([1, 1, 2, 2]), [frame.sections[name] for name in member.section]
    first, last = np.array([[x.area, x.torsion, x.iy, x.iz] for x in ends]) ** (1 / powers)
    return (first + shares[..., None] * (last - first)) ** powers


def _divisions(frame: Frame, member: Member, spans: np.ndarray, hertz: float) -> np.ndarray:
    material, ends = frame.materials[member.material], _sections(frame, member, np.arange(2.0))
    inertias = ends[:, 2:3] if frame.plane else ends[:, 2:]
    taper = np.abs(np.log(inertias[1] / inertias[0])).max()
    per_metre = TAPER_DIVISIONS * np.expm1(taper / 2) / spans.sum()
    if not frame.lumped:
        axial = 2 * np.pi * hertz * np.sqrt(material.density / material.young)
        bending = np.sqrt(axial) * (ends[:, :1] / inertias).max() ** 0.25
        per_metre = max(per_metre, bending / BENDING_PHASE, axial / AXIAL_PHASE)
    return np.clip(np.ceil(spans * per_metre), 1, MAX_DIVISIONS).astype(int)


def _lumped(weights: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The mass matrices that put half of each span's weight at each of its two joints."""
    firsts, at_ends = counts.cumsum() - counts, np.zeros((len(weights), 2))
    at_ends[firsts, 0] = at_ends[firsts + counts - 1, 1] = np.add.reduceat(weights, firsts) / 2
    return np.kron(at_ends, [1, 1, 1, 0, 0, 0])[..., None] * np.eye(12)
