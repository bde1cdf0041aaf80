"""A frame's lowest modes for any few losses, in batches, and their slopes.

The basis is the intact modes. What lies above them follows the damage statically, which by
Woodbury's identity takes one solve on the few strain patterns of the damaged groups. With U those
patterns in modal coordinates, D the losses and F the residual flexibility between the patterns,
the stiffness is Λ − Uᵀ·S and the mass I + Sᵀ·G·S, where S = (I − D·F)⁻¹·D·U and G is F's inertia.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from vibscan.dynamics.frames import shifted_stiffness, solve
from vibscan.fem.sparse_solver import SymmetricSolver
from vibscan.structures.frame_model import FrameModel

SPARE_MODES = 15  # beyond one more for each that is wanted
NEAR = 2  # times the last wanted ω²; a loss may bring the modes up to there among the wanted
PROBES = 6  # random damaged states, whose strains choose each group's patterns
FAINT_PATTERN = 3e-3  # of a group's strongest


@dataclass(frozen=True, eq=False)
class State:
    """The wanted modes of one damaged state, and their slopes by each group's loss."""

    hertz: np.ndarray  # [mode]
    shapes: np.ndarray  # [mode, sensor], of unit modal mass
    log_hertz_slopes: np.ndarray  # [mode, cause]
    shape_slopes: np.ndarray  # [mode, sensor, cause], but for a change of scale


class Reduced:
    """The lowest `count` modes around the state in which each group's stiffness has its factor."""

    def __init__(self, model: FrameModel, factors: np.ndarray, count: int) -> None:
        stiffness, self._shift = shifted_stiffness(model, factors)
        squares, self._vectors = solve(model, factors, count=2 * count + SPARE_MODES)
        self._model, self._squares = model, squares + self._shift
        self._wanted = slice(model.slides, model.slides + count)
        self._solver = SymmetricSolver(sparse.triu(stiffness, format="csr"))
        self._patterns, rank = self._choose_patterns(factors)
        self._strains = (self._patterns @ self._vectors).reshape(len(factors), rank, -1)
        self._shapes = model.sensors @ self._vectors
        # These are filled for a group when it is first damaged; until then they take no memory.
        self._known = np.zeros(len(factors), bool)
        self._flexibility, self._inertia = np.zeros((2, len(factors), len(factors), rank, rank))
        seen = self._patterns @ self._residual(model.sensors.T.toarray())
        self._seen = seen.reshape(len(factors), rank, -1)  # [group, pattern, sensor]

    @property
    def groups(self) -> int:
        return len(self._known)

    @cached_property
    def intact(self) -> State:
        return self.state(np.zeros(0, int), np.zeros(0))

    def modes(self, groups: np.ndarray, losses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Hz[state, mode] and shapes[state, mode, sensor], for `losses[state, n]` in `groups`."""
        squares, turn, forces = self._solve(groups, losses)
        turn, forces = turn[..., self._wanted], forces[..., self._wanted]
        seen = self._seen[groups].reshape(*forces.shape[:2], len(self._shapes))
        return self._hertz(squares), turn.mT @ self._shapes.T + forces.mT @ seen

    def state(self, groups: np.ndarray, losses: np.ndarray) -> State:
        """One state, with `losses[n]` in `groups[n]`."""
        (squares,), (turn,), (forces,) = self._solve(groups[None], losses[None])
        count, rank, _ = self._strains.shape
        reach = self._flexibility[groups].transpose(1, 3, 0, 2).reshape(count * rank, len(forces))
        strains = self._strains.reshape(count * rank, -1) @ turn + reach @ forces
        seen = self._seen[groups].reshape(len(forces), self._seen.shape[2])
        shapes = self._shapes @ turn + seen.T @ forces
        strains = strains.reshape(count, rank, -1)
        own = strains[..., self._wanted].mT
        # The modes above the basis take their part statically, in the damaged frame.
        lost = losses.repeat(rank)[:, None]
        reach = reach.reshape(count, rank, len(lost))
        among = reach[groups].reshape(len(lost), len(lost))
        yielding = np.linalg.solve(np.eye(len(lost)) - lost * among, lost * seen)
        static = own @ self._seen + own @ reach @ yielding
        return self._slopes(squares, shapes, own @ strains, static)

    def mass_state(self) -> State:
        """The intact state, with slopes by mass added at each node, as a share of the first mode's.

        That mode's mass is taken at the node that it moves most.
        """
        motion = (self._model.motion @ self._vectors).reshape(-1, 6, len(self._squares))[:, :3]
        work = (motion * (self._squares - self._shift))[..., self._wanted].mT @ motion
        first = np.square(motion[..., self._wanted.start]).sum(axis=1).max()
        return self._slopes(self._squares, self._shapes, work / (first or 1), 0)

    def _slopes(
        self, squares: np.ndarray, shapes: np.ndarray, work: np.ndarray, static: np.ndarray | int
    ) -> State:
        """By perturbation, from the `work[cause, wanted mode, mode]` that each cause takes away."""
        wanted = np.arange(len(squares))[self._wanted]
        gaps = squares - squares[wanted, None]
        closeness = gaps / (gaps**2 + (1e-4 * squares[wanted, None]) ** 2)
        shifts = work[:, np.arange(len(wanted)), wanted] / (squares[wanted] - self._shift)
        turned = (work * closeness).reshape(-1, len(squares)) @ shapes.T
        turned = turned.reshape(len(work), len(wanted), len(shapes)) + static
        return State(
            self._hertz(squares), shapes.T[wanted], -shifts.T / 2, turned.transpose(1, 2, 0)
        )

    def _hertz(self, squares: np.ndarray) -> np.ndarray:
        return np.sqrt(squares[..., self._wanted] - self._shift) / (2 * np.pi)

    def _solve(self, groups: np.ndarray, losses: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each state's shifted ω², its modes in the basis, and the patterns' forces in each."""
        self._tabulate(groups)
        states, rank = len(groups), self._strains.shape[1]
        size, pairs = groups.shape[1] * rank, (groups[:, :, None], groups[:, None, :])
        flexibility, inertia = (
            table[pairs].transpose(0, 1, 3, 2, 4).reshape(states, size, size)
            for table in (self._flexibility, self._inertia)
        )
        strains = self._strains[groups].reshape(states, size, len(self._squares))
        lost = losses.repeat(rank, axis=1)[..., None]
        forces = np.linalg.solve(np.eye(size) - lost * flexibility, lost * strains)
        stiffness = np.diag(self._squares) - strains.mT @ forces
        mass = np.eye(len(self._squares)) + forces.mT @ inertia @ forces
        whitening = np.linalg.inv(np.linalg.cholesky(mass))
        squares, turn = np.linalg.eigh(whitening @ stiffness @ whitening.mT)
        turn = whitening.mT @ turn
        return squares, turn, forces @ turn

    def _tabulate(self, groups: np.ndarray) -> None:
        count, rank, _ = self._strains.shape
        for group in set(groups[~self._known[groups]].tolist()):
            motion = self._residual(self._patterns[group * rank : (group + 1) * rank].T.toarray())
            lagging = self._residual(self._model.mass @ motion)
            self._flexibility[group] = (self._patterns @ motion).reshape(count, rank, rank).mT
            self._inertia[group] = (self._patterns @ lagging).reshape(count, rank, rank).mT
            self._known[group] = True

    def _residual(self, loads: np.ndarray) -> np.ndarray:
        """The static deflection, without the share of the basis' modes."""
        if not loads.size:
            return loads
        inertia = self._model.mass @ self._vectors
        motion = self._solver.solve(loads - inertia @ (self._vectors.T @ loads))
        return motion - self._vectors @ (inertia.T @ motion)

    def _choose_patterns(self, factors: np.ndarray) -> tuple[sparse.csr_array, int]:
        """The rows [group · rank + pattern, unknown] that carry each group's strain energy."""
        model = self._model
        root = (np.sqrt(factors)[model.owners, None] * model.root).tocsr()
        modal = root @ (self._vectors / np.sqrt(self._squares))
        strains, near = (
            modal[:, self._wanted],
            self._squares < NEAR * self._squares[self._wanted][-1],
        )
        losses = np.random.default_rng(0).normal(0, 0.3, (len(factors), PROBES))[model.owners]
        loads = root.T @ (losses[..., None] * strains[:, None]).reshape(len(strains), -1)
        strains = np.hstack([modal[:, near], root @ self._solver.solve(loads)])
        starts = np.searchsorted(model.owners, np.arange(1, len(factors)))
        parts = [np.linalg.svd(rows, full_matrices=False)[:2] for rows in np.split(strains, starts)]
        rank = max(int((sizes > FAINT_PATTERN * sizes.max(initial=0)).sum()) for _, sizes in parts)
        chosen = [np.pad(rows, ((0, 0), (0, rank)))[:, :rank].T for rows, _ in parts]
        return sparse.block_diag(chosen, format="csr") @ root, rank
