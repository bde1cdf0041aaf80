"""What a frame's parts must satisfy together. A fault is a ValueError that names its field."""

import math
import re
from typing import TYPE_CHECKING

import numpy as np

from vibscan.structures.names import once, require_known, spelling

if TYPE_CHECKING:
    from vibscan.structures.frame import Frame

MAX_ELEMENTS = 100_000  # of the members, and of the slabs
# These catch millimetres. Slenderness is a beam's length over its area's root.
MAX_SIZE, MAX_SLENDERNESS = 3000, 5000


def require_consistent(frame: "Frame") -> None:
    _known_names(frame)
    _fits_its_plane(frame)
    _in_metres(frame)


def _known_names(frame: "Frame") -> None:
    for kind in ("members", "slabs", "springs"):
        for name, part in getattr(frame, kind).items():
            require_known(f"{kind}.{name}", "node", part.nodes, frame.nodes)
            if kind != "springs":
                require_known(f"{kind}.{name}", "material", [part.material], frame.materials)
    for name, member in frame.members.items():
        require_known(f"members.{name}", "section", member.section, frame.sections)
    for name, nodes in frame.rigid_floors.items():
        require_known(f"rigid_floors.{name}", "node", nodes, frame.nodes)
    for name, sensor in frame.sensors.items():
        require_known(f"sensors.{name}", "node", [sensor.node], frame.nodes)
    require_known("supports", "node", frame.supports, frame.nodes)
    require_known("masses", "node", frame.masses, frame.nodes)
    once("members, slabs and springs: the name", map(spelling, frame.groups))
    once("sensors: the name", map(spelling, frame.sensors))
    once("rigid_floors: node", (n for floor in frame.rigid_floors.values() for n in floor))
    if any("_" in name for name in frame.sensors):
        once("sensors: use names without '_', since the channel", map(str, frame.channels))
    # YAML reads both 1.1 and 1.10 in a member's nodes as one number.
    decimals = [name for name in frame.nodes if re.fullmatch(r"\d+\.\d+", name)]
    once("nodes: start the names with a letter, since", (str(float(x)) for x in decimals))
    if len(frame.slabs) * frame.slab_divisions**2 > MAX_ELEMENTS:
        raise ValueError(f"slab_divisions: lower it; the limit is {MAX_ELEMENTS} elements")
    if not frame.groups:
        raise ValueError("members: give one or more")


def _fits_its_plane(frame: "Frame") -> None:
    for name, section in frame.sections.items():
        bends = [section.iy > 0, section.iz > 0, section.torsion > 0]
        if not frame.plane and any(bends[:2]) and not all(bends):
            raise ValueError(
                f"sections.{name}: a space frame needs iy, iz and torsion, or 0 for all in a "
                "bar; for a plane frame, write 'plane: xz'"
            )
    for name, member in frame.members.items():
        if len({frame.sections[each].iy > 0 for each in member.section}) > 1:
            raise ValueError(f"members.{name}.section: a bar cannot taper into a beam")
        if frame.plane and member.roll:
            raise ValueError(f"members.{name}.roll: in a plane frame, give that axis' iy")
    if frame.normal is not None:
        offsets = np.array(list(frame.nodes.values())) @ frame.normal
        if (astray := np.abs(offsets - np.median(offsets))).max() > 1e-6:
            node = list(frame.nodes)[astray.argmax()]
            raise ValueError(f"nodes.{node}: lies outside the plane {frame.plane}")


def _in_metres(frame: "Frame") -> None:
    if (size := np.ptp(list(frame.nodes.values()), axis=0).max()) > MAX_SIZE:
        raise ValueError(f"nodes: the frame measures {size:g} m; give coordinates in metres")
    for name, member in frame.members.items():
        length = math.dist(*(frame.nodes[node] for node in member.nodes))
        section = frame.sections[member.section[0]]
        if section.iy and length > MAX_SLENDERNESS * math.sqrt(section.area):
            raise ValueError(f"members.{name}: is {length:g} m long; give nodes in metres")
    # One such section may be meant as rigid.
    gyration = [math.sqrt(each.iy / each.area) for each in frame.sections.values() if each.iy]
    if 0 < size / 2 < min(gyration, default=0):
        raise ValueError("sections: are deeper than the frame; give area in m² and iy in m⁴")
    for name, slab in frame.slabs.items():
        if 0 < size / 2 < slab.thickness:
            raise ValueError(f"slabs.{name}.thickness: give it in metres")
