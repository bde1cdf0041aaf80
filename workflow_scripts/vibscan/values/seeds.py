"""Random streams that depend on what is drawn for, never on the order of the work."""

import hashlib

import numpy as np


def generator(seed: int, *identity: object) -> np.random.Generator:
    """The stream of one item, such as ``generator(42, "noise", "L4T45(30)", 0.5)``.

    The parts of the identity count by their text, so 1 and 1.0 differ.
    """
    digest = hashlib.sha256("\0".join(map(str, identity)).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest)])
