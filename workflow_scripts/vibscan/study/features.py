"""The features of a dataset."""

import numpy as np

from vibscan.datasets.records import Records, rms
from vibscan.learning.features import log_magnitude


def features_of(records: Records) -> np.ndarray:
    """Log magnitudes [record, line, channel].

    Their floor follows the RMS of the lines at hand, since set 2 is solved at no others.
    """
    return log_magnitude(records.response, rms(records.response))
