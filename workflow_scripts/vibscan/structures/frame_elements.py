"""The elements of a frame's members, slabs and springs. Dof 6·p + d is point p's direction d."""

from typing import NamedTuple

import numpy as np

from vibscan.fem import shell
from vibscan.fem.beam import STATIONS, beam_matrices, level_axes, local_axes
from vibscan.structures.frame import Frame
from vibscan.structures.frame_checks import MAX_ELEMENTS
from vibscan.structures.frame_layout import Layout
from vibscan.structures.frame_parts import DIRECTIONS
from vibscan.values.errors import InputError

# An element's length times the wave number, which leaves errors under 0.05 % in a frequency.
BENDING_PHASE, AXIAL_PHASE = 0.7, 0.1
TAPER_DIVISIONS, MAX_DIVISIONS = 4, 1000


class Elements(NamedTuple):
    """Elements of one kind. Each one's stiffness is BᵀB."""

    roots: np.ndarray  # B[element, strain, dof]
    masses: np.ndarray  # [element, dof, dof]
    dofs: np.ndarray  # [element, dof]
    owners: np.ndarray  # [element]; the damage group, ascending


def member_elements(frame: Frame, layout: Layout, hertz: np.ndarray) -> Elements:
    """The members, each divided for its own `hertz`. A span runs from one joint to the next."""
    members = list(frame.members.values())
    young, poisson, density = _materials(frame, [each.material for each in members])
    moduli = young[:, None] / np.where(np.arange(4) == 1, 2 + 2 * poisson[:, None], 1)
    table = {name: [x.area, x.torsion, x.iy, x.iz] for name, x in frame.sections.items()}
    ends = np.array([[table[name] for name in each.section] for each in members])
    bar = ends[:, 0, 2] == 0
    ends[bar, :, 1:] = 0
    lumped = bar | frame.lumped

    spans = np.concatenate([np.stack([x[:-1], x[1:]], 1) for x in layout.members])
    of_span = np.repeat(np.arange(len(members)), [len(each) - 1 for each in layout.members])
    chords = np.diff(layout.joints[spans], axis=1)[:, 0]
    lengths = np.linalg.norm(chords, axis=1)
    whole = np.bincount(of_span, lengths)
    carried = np.where(lumped, 0, density)
    per_metre = _elements_per_metre(frame, ends, whole, carried[:, None] / moduli, hertz)
    # One element between two supports might leave nothing to move.
    supported = np.isin(spans, [layout.numbers[node] for node in frame.supports]).all(axis=1)
    least = 1 + (supported & (carried[of_span] > 0))
    counts = np.clip(np.ceil(lengths * per_metre[of_span]), least, MAX_DIVISIONS).astype(int)
    if counts.sum() > MAX_ELEMENTS:
        raise InputError(
            f"the members need over {MAX_ELEMENTS} elements; ask for fewer modes, or a lower band"
        )

    owners, sizes = of_span.repeat(counts), (lengths / counts).repeat(counts)
    behind = sizes.cumsum() - (whole.cumsum() - whole)[owners]
    shares = (behind[:, None] - sizes[:, None] * (1 - STATIONS)) / whole[owners, None]
    sections = _tapered(ends[owners], shares)
    inertias = density[owners, None, None] * sections[..., :2]
    pins = np.array([[x.pinned in (end, "both") for end in ("start", "end")] for x in members])
    spins = pins.all(axis=1) & (np.bincount(of_span) == 1)
    inertias[spins[owners], :, 1] = 0
    across = frame.normal
    if across is None:
        across = level_axes(
            np.diff(layout.joints[[x[[0, -1]] for x in layout.members]], 1, 1)[:, 0]
        )
        across = across[of_span]
    axes = local_axes(chords, across, np.array([each.roll for each in members])[of_span])
    roots, masses = beam_matrices(
        sizes, axes.repeat(counts, axis=0), moduli[owners, None] * sections, inertias
    )
    # Between two ball joints nothing twists, so a twist's strain may hold the spin.
    roots[np.searchsorted(owners, np.flatnonzero(spins)), 1, 3:6] = 0
    weights = _at_joints(sizes * inertias[..., 0].mean(axis=1), counts)[lumped[owners]]
    masses[lumped[owners]] = np.kron(weights, [1, 1, 1, 0, 0, 0])[..., None] * np.eye(12)
    return Elements(roots, masses, _dofs(len(layout.joints), spans, counts, owners, pins), owners)


def slab_elements(frame: Frame, layout: Layout) -> Elements:
    slabs, each_has = list(frame.slabs.values()), layout.quads.shape[1]
    quads, roots = layout.quads.reshape(-1, 4), np.empty((len(slabs) * each_has, 18, 24))
    young, poisson, density = _materials(frame, [x.material for x in slabs]).repeat(each_has, 1)
    thickness = np.repeat([each.thickness for each in slabs], each_has)
    for ratio in set(poisson):
        alike = poisson == ratio
        facets, t = shell.facets(layout.joints[quads[alike]]), thickness[alike, None, None]
        linear, cubic = shell.stiffness_terms(facets, 1, ratio, "dkq")
        energies, patterns = np.linalg.eigh(young[alike, None, None] * (t * linear + t**3 * cubic))
        roots[alike] = (
            patterns[..., 6:] * np.sqrt(np.abs(energies[:, None, 6:]))
        ).mT  # 6 are rigid
    areas = shell.lumped_areas(shell.facets(layout.joints[quads]))
    masses = ((density * thickness)[:, None] * areas)[..., None] * np.eye(24)
    owners = len(frame.members) + np.arange(len(slabs)).repeat(each_has)
    return Elements(roots, masses, _six_each(quads), owners)


def spring_elements(frame: Frame, layout: Layout) -> Elements:
    springs = list(frame.springs.values())
    joints = np.array([[layout.numbers[each.nodes[end]] for end in (0, -1)] for each in springs])
    signs = np.array([[1, 1 - len(each.nodes)] for each in springs])
    sizes = np.sqrt([[each.stiffness.get(way, 0) for way in DIRECTIONS] for each in springs])
    roots = sizes[..., None] * np.kron(signs[:, None], np.eye(6))
    owners = len(frame.members) + len(frame.slabs) + np.arange(len(springs))
    return Elements(roots, np.zeros((len(springs), 12, 12)), _six_each(joints), owners)


def _materials(frame: Frame, names: list[str]) -> np.ndarray:
    """[(E, ν, ρ), name]."""
    return np.array(
        [[x.young, x.poisson, x.density] for x in map(frame.materials.__getitem__, names)]
    ).T


def _tapered(ends: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """[element, station, (A, J, Iy, Iz)]. A and J are linear, and so are the inertias' roots."""
    powers = np.array([1, 1, 2, 2])
    first, last = np.split(ends ** (1 / powers), 2, axis=1)
    return (first + shares[..., None] * (last - first)) ** powers


def _elements_per_metre(
    frame: Frame, ends: np.ndarray, lengths: np.ndarray, slowness: np.ndarray, hertz: np.ndarray
) -> np.ndarray:
    """What each member's taper and waves ask for. `slowness[member]` is ρ/E and ρ/G."""
    inertias = ends[..., 2:3] if frame.plane else ends[..., 2:]
    inertias = np.where(inertias > 0, inertias, 1)  # a bar has neither taper nor waves
    taper = np.abs(np.log(inertias[:, 1] / inertias[:, 0])).max(axis=1)
    axial, twist = 2 * np.pi * hertz * np.sqrt(slowness[:, :2].T)
    bending = np.sqrt(axial) * (ends[..., :1] / inertias).max(axis=(1, 2)) ** 0.25
    waves = np.maximum(bending / BENDING_PHASE, (axial if frame.plane else twist) / AXIAL_PHASE)
    return np.maximum(TAPER_DIVISIONS * np.expm1(taper / 2) / lengths, waves)


def _dofs(
    joints: int, spans: np.ndarray, counts: np.ndarray, owners: np.ndarray, pins: np.ndarray
) -> np.ndarray:
    """[element, 12]. Points inside spans, and ball joints, are numbered after the joints."""
    own = joints + (np.arange(len(owners)) + owners)[:, None] + np.arange(2)
    points, lasts = own.copy(), counts.cumsum() - 1
    points[lasts - counts + 1, 0], points[lasts, 1] = spans.T
    outer = np.stack([np.diff(owners, prepend=-1) > 0, np.diff(owners, append=-1) != 0], axis=1)
    turning = np.where(outer & pins[owners], own, points)
    return (6 * np.stack([points, turning], axis=2).repeat(3, axis=2) + np.arange(6)).reshape(
        -1, 12
    )


def _six_each(points: np.ndarray) -> np.ndarray:
    return (6 * points[..., None] + np.arange(6)).reshape(len(points), -1)


def _at_joints(weights: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """[element, end]: half of each span's weight at each of its two joints."""
    firsts, at_ends = counts.cumsum() - counts, np.zeros((len(weights), 2))
    at_ends[firsts, 0] = at_ends[firsts + counts - 1, 1] = np.add.reduceat(weights, firsts) / 2
    return at_ends
