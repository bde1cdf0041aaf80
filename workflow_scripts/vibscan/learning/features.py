"""What the classifiers see of a response."""

import numpy as np

# 80 dB under the record's RMS. Symmetry leaves some channels at zero or at round-off, whose
# logarithm would be the largest and least repeatable number in the record.
FLOOR = 1e-4


def log_magnitude(response: np.ndarray, rms: np.ndarray) -> np.ndarray:
    """log10 of |`response[record, line, channel]`|, no lower than `FLOOR * rms[record]`.

    `rms` is taken over the record's whole band and all its channels, in the response's unit.
    """
    floor = np.maximum(FLOOR * rms, np.finfo(np.float32).tiny).astype(np.float32)
    magnitude = np.abs(response).astype(np.float32, copy=False)
    np.maximum(magnitude, floor[:, None, None], out=magnitude)
    return np.log10(magnitude, out=magnitude)
