"""Reading files, and identifying modes."""

import logging
import os
import sys
from functools import partial
from pathlib import Path

import numpy as np

from speed.formats import FORMATS
from speed.inputs import RATE, ambient, npy
from speed.timing import OURS, Feature, Jobs, Work, call, command, vibscan
from vibscan.commands import identify
from vibscan.identification.simulation import three_storeys
from vibscan.measurements.reading import read_time_record

SECONDS = 300


def inspecting(ending: str, seconds: int, channels: int) -> Jobs:
    write, peer, code = FORMATS[ending]
    write(path := Path(f"record_{seconds}_{channels}.{ending}"), ambient(seconds, channels))
    reader = command(sys.executable, "-c", f"import {peer}; path = '{path}'; {code}")
    return vibscan("inspect", path) | {peer: reader}


def storeys(scale: int) -> Path:
    """A record of the damping paper's frame."""
    record, _ = three_storeys(2, 0.02, np.random.default_rng(0), seconds=scale * SECONDS)
    return npy(f"storeys_{scale}", record.values)


def identifying(method: str, seconds: int, channels: int) -> Jobs:
    path = npy("record", ambient(seconds, channels))
    return vibscan("identify", path, "--rate", RATE, "--method", method)


def identify_function(scale: int) -> Jobs:
    path = storeys(scale)
    return {OURS: call(our_modes, path), "pyOMA2 SSI": call(pyoma_modes, path)}


def our_modes(path: Path) -> Work:
    return partial(identify, path, rate=RATE)


def pyoma_modes(path: Path) -> Work:
    os.environ["TQDM_DISABLE"] = "1"
    from identification import documented_ssi

    logging.disable(logging.CRITICAL)
    return partial(documented_ssi, read_time_record(path, rate=RATE), [2, 5.46, 7.46])


def tracking(scale: int) -> Jobs:
    paths = [npy(f"series_{n}", ambient(SECONDS, seed=n)) for n in range(5 * scale)]
    return vibscan("track", *paths, "--rate", RATE)


FEATURES = [
    *(
        Feature(
            f"inspect-{ending}",
            f"{seconds * RATE:,} samples, 8 channels",
            lambda scale, ending=ending, seconds=seconds: inspecting(ending, scale * seconds, 8),
            2,
        )
        # Writing a longer workbook would take minutes.
        for ending, seconds in (dict.fromkeys(FORMATS, SECONDS) | {"xlsx": 60}).items()
    ),
    Feature("inspect-channels", "8 channels, CSV", lambda n: inspecting("csv", SECONDS, 8 * n), 2),
    *(
        Feature(
            f"identify-{method}",
            "76,800 samples, 8 channels",
            lambda scale, method=method: identifying(method, scale * SECONDS, 8),
            2,
        )
        for method in ("likelihood", "efdd", "era-next")
    ),
    *(
        Feature(
            f"identify-{method}-wide",
            "8 channels",
            lambda scale, method=method: identifying(method, SECONDS, scale * 8),
            2,
        )
        for method in ("likelihood", "efdd", "era-next")
    ),
    Feature("identify-function", "76,800 samples, 3 channels", identify_function),
    Feature("track", "5 files", tracking),
]
