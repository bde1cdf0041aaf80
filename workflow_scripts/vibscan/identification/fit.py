"""A fitted model: its modes and their errors, and what it leaves unexplained."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vibscan.identification.band import Band
from vibscan.identification.mode import Mode, unit
from vibscan.identification.whittle import State


@dataclass(frozen=True, eq=False)
class Fit:
    band: Band
    state: State
    shapes: np.ndarray  # [mode, r], as large as the mode's response at its peak
    variances: np.ndarray  # [parameter], if the model is right

    @property
    def hertz(self) -> np.ndarray:
        return self.band.hertz

    @cached_property
    def modes(self) -> list[Mode]:
        """With their apparent widths."""
        count = len(self.shapes)
        centres, logs = self.state.values[: 2 * count].reshape(2, count)
        errors = np.sqrt(np.abs(self.variances[: 2 * count]) * max(1.0, self.misfit))
        rows = np.c_[centres, np.exp(logs), errors.reshape(2, count).T].tolist()
        return [
            Mode(f, width / f, self.band.on_channels(shape, f, width), error / f, damping_error)
            for shape, (f, width, error, damping_error) in zip(self.shapes, rows, strict=True)
        ]

    @cached_property
    def misfit(self) -> float:
        """Squared residuals over their expectation; 1 for a right model."""
        whiten, residual = self.state.whiten, self.state.residual
        ranks = np.vecdot(whiten, whiten @ self.state.model).real.sum(axis=1)
        return float(self.band.counts @ (np.abs(residual) ** 2).sum(axis=(1, 2)) / (ranks @ ranks))

    @cached_property
    def shares(self) -> np.ndarray:
        """[mode]: of the power at its own frequency."""
        power = np.einsum("bii->b", self.state.model).real
        there = np.interp(self.state.values[: len(self.shapes)], self.hertz, power)
        return np.vecdot(self.shapes, self.shapes).real / there

    @cached_property
    def largest(self) -> np.ndarray:
        """[bin]: the model's first singular value."""
        back = np.linalg.qr(self.band.basis * self.band.scale[:, None]).R
        return np.linalg.eigvalsh(back @ self.state.model @ back.conj().T)[:, -1]

    @cached_property
    def missing(self) -> Mode | None:
        """The run of bins in which the data most exceed the model, if that is beyond chance."""
        band, model = self.band, self.state.model
        excess = band.counts[:, None, None] * (band.data - model)
        expected = band.counts[:, None, None] * (model + band.floor)
        best, peak = (4 + 1.5 * band.size) * max(1.0, self.misfit) ** 0.5, None
        for run in (2, 4):
            over, under, counts = (
                sum(x[i : len(x) - run + i + 1] for i in range(run))
                for x in (excess, expected, band.counts)
            )
            root = np.linalg.cholesky(under)
            whiten = np.linalg.inv(root)
            levels, vectors = np.linalg.eigh(whiten @ over @ whiten.conj().mT)
            level = np.maximum(levels[:, -1], 0)
            gains = counts * (level - np.log1p(level)) * (level > 0.4)
            at = 2 + int(gains[2:-2].argmax())
            if gains[at] > best:
                hertz = self.hertz[at : at + run]
                shape = unit(band.basis @ root[at] @ vectors[at, :, -1] * band.scale)
                best, peak = gains[at], Mode(hertz.mean(), np.ptp(hertz) / hertz.mean(), shape)
        return peak
