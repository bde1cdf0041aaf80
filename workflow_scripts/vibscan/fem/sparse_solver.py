"""Symmetric sparse systems: PARDISO, or SuperLU on the machines that have no MKL."""

import os
import weakref
from importlib import metadata, util
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

BACKEND = "PARDISO" if util.find_spec("pypardiso") else "SuperLU"
MAX_BACKWARD_ERROR = 1e-9
_POSITIVE_DEFINITE, _COMPLEX_SYMMETRIC = 2, 6
_ANALYSE, _FACTOR, _SOLVE = 11, 22, 33


class SymmetricSolver:
    """Solves with a real positive definite or a complex symmetric matrix.

    The ordering and analysis of the first matrix serve each later one of the same pattern.
    """

    def __init__(self, upper: sparse.csr_array) -> None:
        """Factor the matrix with this upper triangle, in which every diagonal entry is stored."""
        if not upper.diagonal().all():
            raise ValueError("a diagonal entry is zero, which would crash PARDISO")
        self._upper = upper
        if BACKEND == "PARDISO":
            self._pardiso = _pardiso(np.iscomplexobj(upper))
            weakref.finalize(self, self._pardiso.free_memory, everything=True)
            self._call(_ANALYSE)
        self.refactor(upper.data)

    def refactor(self, values: np.ndarray) -> None:
        """Factor the matrix that has these values in place of the triangle's."""
        upper = self._upper
        self._upper = sparse.csr_array((values, upper.indices, upper.indptr), shape=upper.shape)
        if BACKEND == "PARDISO":
            self._call(_FACTOR)
        else:
            self._superlu = splu((self._upper + sparse.triu(self._upper, 1).T).tocsc())

    def solve(self, loads: np.ndarray) -> np.ndarray:
        """The solution for `loads[dof]` or `loads[dof, case]`."""
        loads = np.asfortranarray(loads, dtype=self._upper.dtype)
        if BACKEND == "SuperLU":
            return self._superlu.solve(loads)
        solution = self._call(_SOLVE, loads)
        # PARDISO replaces small pivots without a word, and only counts them.
        if np.iscomplexobj(loads) or self._pardiso.get_iparm(14):
            self._check(solution.reshape(len(loads), -1), loads.reshape(len(loads), -1))
        return solution

    def _call(self, phase: int, loads: np.ndarray | None = None) -> np.ndarray:
        if loads is None:
            loads = np.zeros(self._upper.shape[0], self._upper.dtype)
        self._pardiso.set_phase(phase)
        return self._pardiso._call_pardiso(self._upper, loads)

    def _check(self, solution: np.ndarray, loads: np.ndarray) -> None:
        upper = self._upper
        product = upper @ solution + upper.T @ solution - upper.diagonal()[:, None] * solution
        scale = np.abs(upper.data).max() * np.abs(solution).max() + np.abs(loads).max()
        if not np.abs(product - loads).max() <= MAX_BACKWARD_ERROR * scale:
            raise ArithmeticError("PARDISO's solution does not satisfy the equations")


def _pardiso(is_complex: bool) -> Any:
    # Told where MKL lies, pypardiso skips a search of the whole environment.
    for distribution in metadata.distributions(name="mkl"):
        for file in distribution.files or ():
            if "mkl_rt" in file.name:
                os.environ.setdefault("PYPARDISO_MKL_RT", str(file.locate()))
    from pypardiso import PyPardisoSolver

    solver = PyPardisoSolver(mtype=_COMPLEX_SYMMETRIC if is_complex else _POSITIVE_DEFINITE)
    # Own settings; METIS ordering; refinement after perturbed pivots; their size; 2 × 2 pivots.
    for index, value in {1: 1, 2: 2, 8: 0, 10: 13, 21: 1}.items():
        solver.set_iparm(index, value)
    return solver
