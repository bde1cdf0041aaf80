"""A frame's ambient vibration, to try the diagnosis on."""

import numpy as np

from vibscan.dynamics.frames import lowest_modes
from vibscan.identification.simulation import respond
from vibscan.structures.frame import Frame
from vibscan.values.time_record import TimeRecord

MOST_MODES, TOP = 12, 0.4  # the second is a share of the rate
DAMPING = 0.01, 0.03
NOISE = 0.1  # of the RMS of all channels


def ambient_record(
    frame: Frame, factors: np.ndarray, rate: float, seconds: float, random: np.random.Generator
) -> TimeRecord:
    """The sensors' accelerations under white modal forces, with each group's stiffness scaled."""
    hertz, shapes = lowest_modes(frame, factors, MOST_MODES)
    hertz, shapes = hertz[hertz < TOP * rate], shapes[hertz < TOP * rate]
    warped = rate / np.pi * np.tan(np.pi * hertz / rate)  # the integration lowers them again
    forces = random.standard_normal((round(seconds * rate), len(hertz)))
    values, _ = respond(warped, random.uniform(*DAMPING, len(hertz)), shapes, forces, rate)
    values += NOISE * values.std() * random.standard_normal(values.shape)
    return TimeRecord(values, rate, tuple(frame.sensors), ("",) * len(frame.sensors))
