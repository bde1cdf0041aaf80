import numpy as np
import pytest
from scipy import sparse

from vibscan.fem import sparse_solver
from vibscan.fem.sparse_solver import SymmetricSolver


@pytest.mark.parametrize("backend", sorted({sparse_solver.BACKEND, "SuperLU"}))
@pytest.mark.parametrize("shifts", [(3.0, 0.1), (-2 + 0.01j, -7 + 0.3j)])
def test_each_matrix_of_one_pattern_is_solved(monkeypatch, backend, shifts):
    monkeypatch.setattr(sparse_solver, "BACKEND", backend)
    random = np.random.default_rng(0)
    root = sparse.random_array((60, 60), density=0.1, rng=random)
    first, second = (root.T @ root + shift * sparse.eye_array(60) for shift in shifts)
    loads = random.normal(size=(60, 3))
    solver = SymmetricSolver(sparse.triu(first, format="csr"))
    np.testing.assert_allclose(first @ solver.solve(loads), loads, atol=1e-9)
    solver.refactor(sparse.triu(second, format="csr").data)
    np.testing.assert_allclose(second @ solver.solve(loads[:, 0]), loads[:, 0], atol=1e-9)


def test_a_missing_diagonal_is_an_error_and_no_crash():
    with pytest.raises(ValueError, match="diagonal"):
        SymmetricSolver(sparse.csr_array([[1.0, 2.0], [0.0, 0.0]]))
