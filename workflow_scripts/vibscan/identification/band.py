"""The spectral matrices between two frequencies, in the few directions that some modes need."""

from dataclasses import dataclass

import numpy as np

from vibscan.identification.mode import Mode, unit
from vibscan.identification.spectrum import Spectrum

# Added to data and model alike, as a share of the local power. It biases nothing, and keeps the fit
# from chasing structure 23 dB under the peaks, where no model of a real structure holds.
_FLOOR = 0.005
_JOINT_FLOOR = 0.02  # 17 dB: a model with less freedom is trusted less deep


@dataclass(frozen=True, eq=False)
class Band:
    hertz: np.ndarray  # [bin]
    spread: np.ndarray  # [bin]; the standard deviation of its lines' frequencies
    counts: np.ndarray  # [bin]; independent lines
    data: np.ndarray  # [bin, r, r]
    floor: np.ndarray  # [bin, r, r]
    full: np.ndarray  # [bin, channel, channel]; of channels over `scale`
    scale: np.ndarray  # [channel]
    basis: np.ndarray  # [channel, r], orthonormal
    step: float  # Hz

    @property
    def size(self) -> int:
        return int(self.basis.shape[1])

    def start(self, modes: list[Mode]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Frequencies, half-widths, and shapes [mode, r] as large as the data at their peaks."""
        centres = np.array([mode.frequency_hz for mode in modes])
        widths = np.array([mode.half_width for mode in modes])
        shapes = np.reshape([mode.shape for mode in modes], (len(modes), len(self.scale)))
        shapes = unit(shapes / self.scale @ self.basis.conj())
        bells = 1 / (1 + ((self.hertz[:, None] - centres) / widths) ** 2)
        powers = np.einsum("mi,bij,mj->bm", shapes.conj(), self.data, shapes).real
        heights = (powers * bells**2).sum(axis=0) / (bells**3).sum(axis=0)
        return centres, widths, shapes * np.sqrt(np.abs(heights))[:, None]

    def on_channels(self, shape: np.ndarray, centre: float, width: float) -> np.ndarray:
        """What lies outside the fitted directions is regressed on them, around the peak."""
        whole = self.basis @ shape
        if len(whole) > self.size:
            bell = self.counts / (1 + ((self.hertz - centre) / width) ** 2)
            cross = np.tensordot(bell, self.full, 1) @ self.basis
            inner = self.basis.conj().T @ cross
            ridge = 1e-3 * np.trace(inner).real * np.eye(self.size)
            whole += (cross - self.basis @ inner) @ np.linalg.solve(inner + ridge, shape)
        return unit(whole * self.scale)


def band_of(
    spectrum: Spectrum, modes: list[Mode], low: float, high: float, joint: bool = False
) -> Band | None:
    """None if it has too few bins. For the joint model they are coarse, and the basis is real."""
    edges = _edges(spectrum, modes, low, high, 0.4 if joint else 0.15)
    hertz, full, counts = spectrum.bins(edges)
    if len(hertz) < 6 + 3 * len(modes):
        return None
    scale = np.exp(np.log(np.einsum("bii->bi", full).real + 1e-100).mean(axis=0) / 2)
    full /= np.outer(scale, scale)
    power = np.einsum("bii->b", full).real + 1e-100
    shapes = unit(np.array([mode.shape for mode in modes]) / scale)
    usual = (full / power[:, None, None]).mean(axis=0) + 0.1 * shapes.T @ shapes.conj()
    basis = np.linalg.eigh(usual.real if joint else usual)[1][:, ::-1][
        :, : max(len(modes), min(len(modes) + 1, 4))
    ]
    level = np.convolve(np.r_[power[[0, 0]], power, power[[-1, -1]]], np.ones(5) / 5, "valid")
    floor = (_JOINT_FLOOR if joint else _FLOOR) * level[:, None, None] * np.eye(basis.shape[1])
    lines = np.diff(edges)[np.searchsorted(edges, hertz / spectrum.step + 0.5) - 1]
    spread = spectrum.step * np.sqrt((lines**2 - 1) / 12)
    data = basis.conj().T @ full @ basis
    return Band(hertz, spread, counts, data, floor, full, scale, basis, spectrum.step)


def _edges(
    spectrum: Spectrum, modes: list[Mode], low: float, high: float, coarseness: float
) -> np.ndarray:
    """A bin is `coarseness` times as wide as the nearest pole is far."""
    step = spectrum.step
    poles = [complex(mode.frequency_hz, mode.half_width) / step for mode in modes]
    edges = [max(2, round(low / step))]
    stop = max(edges[0] + 1, min(len(spectrum.lines), round(high / step) + 1))
    while (line := edges[-1]) < stop:
        width = coarseness * min(line / 3, *[abs(line - pole) for pole in poles])
        edges.append(min(stop, line + max(1, round(width))))
    return np.array(edges)
