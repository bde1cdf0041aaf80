import numpy as np

from vibscan.fem.assembly import HELD, assemble


def test_springs_in_a_chain_add_up_and_a_held_end_is_left_out():
    springs = np.array([2, 3])[:, None, None] * np.array([[1, -1], [-1, 1]])
    stiffness = assemble(springs, np.array([[HELD, 0], [0, 1]]), 2)
    assert stiffness.toarray().tolist() == [[5, -3], [-3, 3]]
