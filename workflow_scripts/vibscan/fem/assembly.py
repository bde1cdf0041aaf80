"""Element matrices into sparse global ones."""

import numpy as np
from scipy import sparse

HELD = -1


def assemble(matrices: np.ndarray, dofs: np.ndarray, size: int) -> sparse.csr_array:
    """Sum `matrices[..., i, j]` at `dofs[..., i]`, leaving out the dofs marked HELD."""
    rows, columns, values = np.broadcast_arrays(dofs[..., :, None], dofs[..., None, :], matrices)
    free = (rows != HELD) & (columns != HELD)
    return sparse.csr_array((values[free], (rows[free], columns[free])), shape=(size, size))
