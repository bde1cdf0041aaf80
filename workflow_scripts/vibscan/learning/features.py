"""What the classifiers see of a response."""

import numpy as np

from vibscan.datasets.records import rms

# 80 dB under the record's RMS. Symmetry leaves some channels at zero or at round-off, whose
# logarithm would be the largest and least repeatable number in the record.
FLOOR = 1e-4


def log_magnitude(response: np.ndarray) -> np.ndarray:
    """log10 of |`response[record, line, channel]`|, no lower than `FLOOR` times its RMS.

    A record's RMS is over the lines at hand, since set 2 is solved at no others.
    """
    floor = np.maximum(FLOOR * rms(response), np.finfo(np.float32).tiny).astype(np.float32)
    magnitude = np.abs(response).astype(np.float32, copy=False)
    np.maximum(magnitude, floor[:, None, None], out=magnitude)
    return np.log10(magnitude, out=magnitude)
