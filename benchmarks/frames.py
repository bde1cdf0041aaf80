"""Frames beside OpenSeesPy: `uv run --with openseespy python benchmarks/frames.py`.

It compares the frequencies of random space frames, and of damaged states of the two
reconstructions. OpenSeesPy's licence allows benchmarks only, so it is no dependency.
"""

from itertools import pairwise, product
from time import process_time
from timeit import timeit

import numpy as np
import openseespy.opensees as ops
from speed.sampling import MODES, damaged_states, sample

from vibscan.dynamics.frames import lowest_modes
from vibscan.structures.frame import Frame
from vibscan.structures.frame_layout import lay_out
from vibscan.structures.frame_parts import DIRECTIONS

SYSTEMS = ("BandSPD", "ProfileSPD", "BandGeneral", "UmfPack")


class Peer:
    """A frame in OpenSees. It is built once, and a sample changes only the damaged elements."""

    def __init__(self, frame: Frame, longest: float, steps: int, system: str = "BandSPD") -> None:
        """Elements are at most `longest` metres long, and a taper has `steps` prismatic ones."""
        self.frame, self.layout, self.flat = frame, lay_out(frame), bool(frame.plane)
        self.axes, self.ways = ([0, 2], [0, 2, 4]) if self.flat else ([0, 1, 2], [*range(6)])
        self.tags = self.nodes = 0
        ops.wipe()
        ops.model("basic", "-ndm", len(self.axes), "-ndf", len(self.ways))
        for place in self.layout.joints:
            self._node(place)
        self.numbers = {name: number + 1 for name, number in self.layout.numbers.items()}
        self.masses = np.zeros((self.nodes + 1, 6))
        for node, masses in frame.masses.items():
            self.masses[self.numbers[node]] = [masses.get(way, 0) for way in DIRECTIONS]
        self.beams = [self._member(n, longest, steps) for n in range(len(frame.members))]
        self.shells = [self._slab(n) for n in range(len(frame.slabs))]
        for group in range(len(self.shells)):
            self._place_shells(group, 1.0)
        for spring in frame.springs.values():
            ground = self._node(np.array(frame.nodes[spring.nodes[0]]))
            ops.fix(ground, *[1] * 6)
            laws = [self._tag() for _ in DIRECTIONS]
            for law, way in zip(laws, DIRECTIONS, strict=True):
                ops.uniaxialMaterial("Elastic", law, spring.stiffness[way])
            ends = ground, self.numbers[spring.nodes[0]]
            ops.element("zeroLength", self._tag(), *ends, "-mat", *laws, "-dir", *range(1, 7))
        for node in np.flatnonzero(self.masses.any(axis=1)).tolist():
            ops.mass(node, *self.masses[node, self.ways].tolist())
        for node, held in frame.supports.items():
            ops.fix(self.numbers[node], *(int(DIRECTIONS[way] in held) for way in self.ways))
        self.watched = {self.numbers[sensor.node] for sensor in frame.sensors.values()}
        ops.constraints("Plain")
        ops.numberer("RCM")
        ops.system(system)
        ops.algorithm("Linear")
        ops.integrator("LoadControl", 1.0)
        ops.analysis("Static")

    def hertz(self, count: int) -> np.ndarray:
        return np.sqrt(ops.eigen(count)) / (2 * np.pi)

    def sample(self, groups: np.ndarray, losses: np.ndarray) -> tuple[np.ndarray, list]:
        for group, loss in zip(groups.tolist(), losses.tolist(), strict=True):
            self._scale(group, 1 - loss)
        hertz = self.hertz(MODES)
        shapes = [ops.nodeEigenvector(node, k + 1) for k in range(MODES) for node in self.watched]
        for group in groups.tolist():
            self._scale(group, 1.0)
        return hertz, shapes

    def _scale(self, group: int, factor: float) -> None:
        if group < len(self.beams):
            young, elements = self.beams[group]
            ops.setParameter("-val", factor * young, "-ele", *elements, "E")
            return
        for tag in self.shells[group - len(self.beams)][1]:
            ops.remove("element", tag)
        self._place_shells(group - len(self.beams), factor)

    def _place_shells(self, number: int, factor: float) -> None:
        slab, elements = self.shells[number]
        material, section = self.frame.materials[slab.material], self._tag()
        law = factor * material.young, material.poisson, slab.thickness, 0.0
        ops.section("ElasticMembranePlateSection", section, *law)
        for tag, corners in elements.items():
            ops.element("ShellDKGQ", tag, *corners, section)

    def _slab(self, number: int) -> tuple:
        slab, elements = list(self.frame.slabs.values())[number], {}
        for quad in self.layout.quads[number]:
            a, b, c, d = self.layout.joints[quad]
            volume = np.linalg.norm(np.cross(c - a, d - b)) / 2 * slab.thickness
            self.masses[quad + 1, :3] += self.frame.materials[slab.material].density * volume / 4
            elements[self._tag()] = (quad + 1).tolist()
        return slab, elements

    def _member(self, number: int, longest: float, steps: int) -> tuple[float, list[int]]:
        member, joints = list(self.frame.members.values())[number], self.layout.members[number]
        material = self.frame.materials[member.material]
        first, last = (self.frame.sections[name] for name in member.section)
        places, chain = self.layout.joints[joints], [int(joints[0]) + 1]
        if not first.iy:
            ops.uniaxialMaterial("Elastic", law := self._tag(), material.young)
            weight = "-rho", material.density * first.area
            ops.element(
                "Truss", tag := self._tag(), *(joints + 1).tolist(), first.area, law, *weight
            )
            return material.young, [tag]
        for (start, end), joint in zip(pairwise(places), joints[1:].tolist(), strict=True):
            count = max(
                int(np.ceil(np.linalg.norm(end - start) / longest)), steps * (first != last)
            )
            chain += [*map(self._node, np.linspace(start, end, count + 1)[1:-1]), joint + 1]
        if member.pinned == "end":
            chain[-1] = self._node(places[-1])
            ops.equalDOF(int(joints[-1]) + 1, chain[-1], 1, 2, 3)
        x = (places[-1] - places[0]) / np.linalg.norm(places[-1] - places[0])
        y = np.array([0, 1, 0]) if abs(x[2]) > 1 - 1e-9 else np.cross([0, 0, 1], x)
        z = np.cos(np.radians(member.roll)) * np.cross(x, y) - np.sin(np.radians(member.roll)) * y
        ops.geomTransf("Linear", axes := self._tag(), *([] if self.flat else z.tolist()))
        young, shear, tags = material.young, material.young / (2 + 2 * material.poisson), []
        for place, ends in enumerate(pairwise(chain)):
            weights = np.array([len(chain) - 1.5 - place, place + 0.5]) / (len(chain) - 1)
            area, torsion = weights @ [[s.area, s.torsion] for s in (first, last)]
            iy, iz = (weights @ np.sqrt([[s.iy, s.iz] for s in (first, last)])) ** 2
            section = (area, young, iy) if self.flat else (area, young, shear, torsion, iy, iz)
            weight = "-mass", material.density * area, "-cMass"
            tags.append(self._tag())
            ops.element("elasticBeamColumn", tags[-1], *ends, *section, axes, *weight)
        return young, tags

    def _node(self, place: np.ndarray) -> int:
        self.nodes += 1
        ops.node(self.nodes, *place[self.axes].tolist())
        return self.nodes

    def _tag(self) -> int:
        self.tags += 1
        return self.tags


def random_frame(seed: int) -> Frame:
    """A crooked building, with rolled, tapered and pinned members, bars, springs and masses."""
    random = np.random.default_rng(seed)
    grid = list(product(*(range(random.integers(2, most)) for most in (4, 4, 5))))
    name = {at: "N{}{}{}".format(*at) for at in grid}
    sections = {"bar": {"area": 4e-4, "iy": 0}}
    for number in range(4):
        sizes = np.array([6e-3, 6e-5, 2e-5, 1e-5]) * random.uniform(0.5, 2, 4)
        sections[str(number)] = dict(zip(("area", "iy", "iz", "torsion"), sizes, strict=True))
    members = {}
    for at, step in product(grid, [(0, 0, 1), (1, 0, 0), (0, 1, 0), (1, 0, 1)]):
        to, bar = tuple(np.add(at, step)), sum(step) == 2
        if to in name and to[2] and (not bar or random.random() < 0.3):
            ends = random.choice(list("0123"), 2 if random.random() < 0.2 else 1).tolist()
            members[f"M{len(members)}"] = {
                "nodes": [name[at], name[to]],
                "section": "bar" if bar else [ends[0], ends[-1]],
                "material": "steel",
                "roll": random.uniform(0, 360),
                "pinned": "end" if not step[2] and random.random() < 0.2 else "none",
            }
    sprung, *fixed = (name[at] for at in grid if not at[2])
    soil = dict(zip(DIRECTIONS, 10 ** random.uniform(6, 8, 6), strict=True))
    crooked = np.multiply(grid, [5, 4, 3]) + random.uniform(-0.6, 0.6, (len(grid), 3)) * (seed % 2)
    return Frame.model_validate(
        {
            "materials": {"steel": {"young": 2.1e11, "density": 7850}},
            "sections": sections,
            "nodes": dict(zip(name.values(), crooked.tolist(), strict=True)),
            "members": members,
            "springs": {"soil": {"nodes": [sprung], "stiffness": soil}},
            "supports": dict.fromkeys(fixed, "fixed"),
            "masses": {node: random.uniform(0, 1000) for node in name.values()},
        }
    )


def agreement(seed: int) -> float:
    frame = random_frame(seed)
    ours = lowest_modes(frame, np.ones(len(frame.groups)), 10)[0]
    return np.abs(ours / Peer(frame, 0.6, 40, "UmfPack").hertz(10) - 1).max()


def best_peer(frame: Frame, groups: np.ndarray, losses: np.ndarray) -> Peer:
    """On the mesh of fewest nodes that is within 0.1 %, with the solver quickest on this state."""
    converged, good = Peer(frame, 0.5, 40).hertz(MODES), []
    for mesh in product((10, 5, 3.5, 2.5, 1.5), (1, 2, 3, 4, 6, 8, 12)):
        peer = Peer(frame, *mesh)
        if np.abs(peer.hertz(MODES) / converged - 1).max() < 1e-3:
            good.append((peer.nodes, mesh))

    def seconds(system: str) -> float:
        peer = Peer(frame, *min(good)[1], system)
        return timeit(lambda: peer.sample(groups, losses), timer=process_time, number=5)

    return Peer(frame, *min(good)[1], min(SYSTEMS, key=seconds))


def sampled_agreement(name: str) -> float:
    frame, groups, losses = damaged_states(name, 50)
    peer = best_peer(frame, groups[0], losses[0])
    theirs = [peer.sample(*state)[0] for state in zip(groups, losses, strict=True)]
    return np.abs(sample(frame, groups, losses) / theirs - 1).max()


if __name__ == "__main__":
    worst = max(map(agreement, range(20)))
    print(f"20 random space frames, 10 modes each: within {100 * worst:.3f} %")
    for name in ("portal_frame", "building"):
        print(f"50 damaged states of {name}: within {100 * sampled_agreement(name):.3f} %")
