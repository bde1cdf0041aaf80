"""The seam between physics and the rest."""

from abc import ABC, abstractmethod
from typing import Literal

import numpy as np

from vibscan.values.damage import INTACT, NOMINAL, Damage, Parameters
from vibscan.values.frf import Channel, Frf
from vibscan.values.modes import Modes

Solver = Literal["reanalysis", "direct"]


class Simulator(ABC):
    """One structure in one operating state, good from 0 Hz up to the band's top."""

    @abstractmethod
    def modes(self, damage: Damage = INTACT, parameters: Parameters = NOMINAL) -> Modes:
        """The modes in the band, and the residual vectors."""

    def frf(
        self, hertz: np.ndarray, damage: Damage = INTACT, parameters: Parameters = NOMINAL
    ) -> Frf:
        """The receptance of every channel."""
        return response(self.modes(damage, parameters), hertz)


def response(modes: Modes, hertz: np.ndarray) -> Frf:
    """The modal sum Σ φ φᵀ / (ωₙ²(1 + iη) − ω²), in m/N, by reference and then by sensor."""
    if hertz.max() > modes.max_hertz * (1 + 1e-9):
        raise ValueError(f"these modes hold up to {modes.max_hertz:g} Hz, not {hertz.max():g} Hz")
    residues = modes.participation[:, :, None] * modes.shapes[:, None, :] / (2 * np.pi) ** 2
    residues = residues.reshape(len(residues), -1)
    lag = 2 * modes.damping_ratio * modes.hertz**2
    blocks = []
    # Real arithmetic on blocks that fit the cache is several times faster than complex division.
    for lines in np.split(hertz, range(128, len(hertz), 128)):
        detuning = modes.hertz**2 - lines[:, None] ** 2
        weight = 1 / (detuning**2 + lag**2)
        blocks.append((detuning * weight) @ residues - 1j * (weight @ (lag[:, None] * residues)))
    channels = tuple(Channel(ref, sensor) for ref in modes.references for sensor in modes.sensors)
    return Frf(hertz, np.concatenate(blocks), channels)
