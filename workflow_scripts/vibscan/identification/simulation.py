"""Ambient records with known modes, among them the damping paper's three-storey frame."""

from typing import Literal

import numpy as np
from scipy import linalg, signal

from vibscan.identification.mode import Mode
from vibscan.values.time_record import TimeRecord

Excitation = Literal["floors", "base"]


def three_storeys(
    first_hertz: float,
    damping_ratio: float,
    random: np.random.Generator,
    *,
    excitation: Excitation = "floors",
    seconds: float = 300.0,
    rate: float = 256.0,
    snr_db: float = 35.0,
) -> tuple[TimeRecord, list[Mode]]:
    """The floors' absolute accelerations under white noise, and the integrated system's modes.

    Masses of 2m, 2m, m on equal springs give frequencies as 1 : 2.73 : 3.73. Each floor has a
    force of its own, or the base shakes.
    """
    mass = np.array([2.0, 2.0, 1.0])
    squares, shapes = linalg.eigh([[2, -1, 0], [-1, 2, -1], [0, -1, 1]], np.diag(mass))
    hertz = first_hertz * np.sqrt(squares / squares[0])
    lead = round(5 * rate / (2 * np.pi * damping_ratio * first_hertz))  # to forget the start
    samples = lead + round(seconds * rate)
    ground = random.standard_normal((samples, 1)) if excitation == "base" else 0.0
    forces = -ground * mass if excitation == "base" else random.standard_normal((samples, 3))
    values, modes = respond(hertz, np.full(3, damping_ratio), shapes.T, forces @ shapes, rate)
    values = (values + ground)[lead:]
    values += random.standard_normal(values.shape) * values.std(axis=0) * 10 ** (-snr_db / 20)
    return TimeRecord(values, rate, ("floor 1", "floor 2", "floor 3"), ("m/s²",) * 3), modes


def respond(
    hertz: np.ndarray, damping: np.ndarray, shapes: np.ndarray, forces: np.ndarray, rate: float
) -> tuple[np.ndarray, list[Mode]]:
    """Accelerations [sample, channel] from rest, for `shapes[mode, channel]` and modal forces.

    Newmark's constant-acceleration rule is the bilinear transform, so each mode is one linear
    filter. The rule lowers frequency and damping, and the modes returned are the filters' poles.
    """
    coordinates, modes = [], []
    for omega, ratio, shape, force in zip(
        2 * np.pi * hertz, damping, shapes, forces.T, strict=True
    ):
        s, ones = 2 * rate * np.array([1.0, -1.0]), np.ones(2)
        top = np.convolve(s, s)
        bottom = top + 2 * ratio * omega * np.convolve(s, ones) + omega**2 * np.convolve(ones, ones)
        coordinates.append(signal.lfilter(top, bottom, force))
        pole = np.log(complex(np.roots(bottom)[0])) * rate
        modes.append(Mode(abs(pole) / (2 * np.pi), -pole.real / abs(pole), shape))
    return np.transpose(coordinates) @ shapes, modes
