"""A measured record, and views of it at several resolutions."""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import linalg, ndimage, special

from vibscan.structures.tank import Tank
from vibscan.values.errors import InputError
from vibscan.values.frf import Frf

MODEL_ERROR = 0.03  # of the response's level: where the noise is weaker, this sets the weights
LEAST_LINES, MAX_LINES = 40, 1500
LINE_WIDTH = 0.0008  # in log frequency
LEAST_VARIANCE = 1e-3  # in units of that error: no record is trusted further
HUM_LINES = 4  # the worst lines, which a machine's tone may have spoilt
LEAST_SPAN = 1.2  # of the highest line over the lowest
FEATURES = 3  # the independent ways in which each mode of a model can be wrong


@dataclass(frozen=True, eq=False)
class View:
    """The record smoothed in log frequency, weighted, and rid of the modes far outside its band."""

    smoothing: np.ndarray  # [row, line], with the rows' weights
    background: np.ndarray  # [row, shape], orthonormal
    weights: np.ndarray  # [channel]
    data: np.ndarray  # [row, channel]
    noise_energy: float

    def of(self, values: np.ndarray) -> np.ndarray:
        """The same view of any `values[line, column]`, but for the channels' weights."""
        rows = self.smoothing @ np.ascontiguousarray(values, np.complex64).view(np.float32)
        return (rows - self.background @ (self.background.T @ rows)).view(np.complex64)

    def variance(self, misfit: float, modes: int) -> float:
        """A model's error is no white noise: its energy counts as a few numbers for each mode."""
        count, error = 2 * self.data.size, max(misfit - 1.1 * self.noise_energy, 0)
        return max(misfit / count + error / min(FEATURES * modes, count), LEAST_VARIANCE)


class Comparison(NamedTuple):
    fitted: np.ndarray  # with the modes far outside the band
    unexplained: float  # the share of the record's energy that is neither the model nor noise
    spread: float  # its standard deviation


class Record:
    """Receptances `values[line, channel]`, each between two ends: a reference and a sensor.

    The tank has `gains` ends, and the record's own are `ends` of them. `forces[point, end]` are
    their loads, and `inputs[channel]` and `outputs[channel]` count among them.
    """

    def __init__(self, frf: Frf, tank: Tank) -> None:
        _check(frf, tank)
        self.frf, self.hertz, self.values, self._tank = frf, frf.hertz, frf.values, tank
        self.squares = np.square(frf.hertz).astype(np.float32)
        self.centre = self.squares[[0, -1]].prod() ** 0.5
        references, sensors = tank.ends
        places = [
            (references.index(force), len(references) + sensors.index(sensor))
            for force, sensor in frf.channels
        ]
        self.gains = len(references) + len(sensors)
        self.ends, among = np.unique(places, return_inverse=True)
        self.inputs, self.outputs = among.T
        loads = [tank.forces_of(references), np.eye(len(tank.points), len(sensors))]
        self.forces = np.hstack(loads)[:, self.ends]
        # The correlation of the errors of lines that are 1, 2 and 3 steps apart.
        steps = np.gradient(frf.hertz)[:, None] * [1, 2, 3]
        self._alike = frf.smear**2 / (frf.smear**2 + steps**2)
        self.noise = _noise_variance(frf, self._alike)
        ratio = np.square(frf.hertz / frf.hertz[-1])[:, None]
        self._distant = np.hstack([ratio ** np.arange(2), 1 / (2.5 - ratio)])
        self.view = cache(self._view)

    def between(self, low: float, high: float) -> "Record":
        """The lines in a band. Too many are averaged down, far within the finest view's width."""
        frf = self.frf.at((self.hertz >= low) & (self.hertz <= high))
        if len(frf.hertz) > MAX_LINES:
            bins = np.floor(np.log(frf.hertz / frf.hertz[0]) / LINE_WIDTH)
            _, starts, counts = np.unique(bins, return_index=True, return_counts=True)

            def mean(values: np.ndarray) -> np.ndarray:
                return (np.add.reduceat(values, starts).T / counts).T

            # The mean of the errors' correlation over a bin.
            span = counts * mean(np.gradient(frf.hertz)) / max(frf.smear, 1e-9)
            shared = 2 * np.arctan(span) / span - np.log1p(span**2) / span**2
            left = np.where(counts > 1, np.maximum(shared, 1 / counts), 1)[:, None]
            variance = None if frf.variance is None else left * mean(frf.variance)
            frf = replace(frf, hertz=mean(frf.hertz), values=mean(frf.values), variance=variance)
        return Record(frf, self._tank)

    def scaled(self, factors: np.ndarray) -> "Record":
        """With each channel times its factor."""
        return Record(self.frf.scaled(factors), self._tank)

    def compare(self, values: np.ndarray) -> Comparison:
        """The record against a model's `values[line, channel]`, line by line."""
        power = np.square(np.abs(self.values)).mean(axis=1, keepdims=True)
        level = ndimage.uniform_filter1d(power, len(power) // 4, axis=0).clip(0)
        weights = (self.noise.mean(axis=1, keepdims=True) + MODEL_ERROR**2 * level) ** -0.5
        distant = np.linalg.lstsq(weights * self._distant, weights * (self.values - values).real)[0]
        fitted = values + self._distant @ distant
        residual = weights * (self.values - fitted)
        # Noise is independent from line to line but for a window's smear, and a model's error is
        # not. Only on a coarse grid does it show as more energy than the noise has, and no more.
        products = (residual[1:] * residual[:-1].conj()).real
        products -= (self._alike[:, :1] * np.square(weights) * self.noise)[1:]
        power = np.sort(np.square(np.abs(residual)).sum(axis=1))[:-HUM_LINES]
        surplus = power.sum() - 1.5 * (np.square(weights) * self.noise).sum()
        energy = np.square(np.abs(weights * self.values)).sum()
        spread = np.sqrt(np.square(products).sum() * (0.5 + 4 * self._alike[:, 0].mean()))
        return Comparison(fitted, max(products.sum(), surplus, 0) / energy, spread / energy)

    def _view(self, width: float) -> View:
        logs = np.log(self.hertz)
        centres = logs[np.unique(np.floor((logs - logs[0]) / (1.7 * width)), return_index=True)[1]]
        kernel = np.exp(-0.5 * np.square((logs - centres[:, None]) / width))
        kernel[kernel < 1e-4] = 0
        # A row near an end of the band, which has only half a kernel, weighs less.
        fullness = np.minimum(kernel @ np.gradient(logs) / (width * np.sqrt(2 * np.pi)), 1)
        kernel /= kernel.sum(axis=1, keepdims=True)
        noise = np.square(kernel) @ self.noise
        if self.frf.smear:  # Errors that are alike do not average out. This is Voigt's integral.
            ratio = self.frf.smear / (2 * width * np.exp(centres))
            shared = np.sqrt(np.pi) * ratio * special.erfcx(ratio)
            noise = np.maximum(noise, shared[:, None] * (kernel @ self.noise))
        power = np.square(np.abs(kernel @ self.values))
        level = ndimage.gaussian_filter1d(power.mean(axis=1), 0.06 / width)
        level = level[:, None] * np.maximum(power.mean(axis=0) / power.mean(), 0.2)
        doubt = noise + MODEL_ERROR**2 * level
        by_row = doubt.mean(axis=1)
        rows, weights = np.sqrt(fullness / by_row), (doubt / by_row[:, None]).mean(axis=0) ** -0.5
        background = linalg.orth(rows[:, None] * (kernel @ self._distant)).astype(np.float32)
        energy = np.square(rows) @ noise @ np.square(weights)
        smoothing = (rows[:, None] * kernel).astype(np.float32)
        bare = View(smoothing, background, weights, np.zeros(0), energy)
        return View(smoothing, background, weights, bare.of(self.values) * weights, energy)


def _check(frf: Frf, tank: Tank) -> None:
    if unknown := sorted(map(str, set(frf.channels) - set(tank.pairs))):
        raise InputError(
            f"channels: {unknown[0]} is not the tank's; use {', '.join(map(str, tank.channels))}"
        )
    if len(frf.hertz) < LEAST_LINES:
        raise InputError(
            f"band: only {len(frf.hertz)} lines lie among the tank's modes; give {LEAST_LINES}"
        )
    if not (np.isfinite(frf.values).all() and np.isfinite(frf.hertz).all()):
        raise InputError("the record holds NaN or infinity; leave those lines or channels out")
    if not (np.diff(frf.hertz, prepend=0) > 0).all():
        raise InputError("the record's frequencies must be positive and ascend")
    if frf.hertz[-1] < LEAST_SPAN * frf.hertz[0]:
        raise InputError(f"band: too narrow; its top must be {LEAST_SPAN} times its bottom or more")
    for channel, largest in zip(frf.channels, np.abs(frf.values).max(axis=0), strict=True):
        if largest == 0:
            raise InputError(f"channels: {channel} is zero at every line; leave it out")
    if not 1e-15 < (largest := np.abs(frf.values).max()) < 1e6:
        raise InputError(f"the record reaches {largest:.3g} m/N; check its quantity and its unit")


def _noise_variance(frf: Frf, alike: np.ndarray) -> np.ndarray:
    """[line, channel], as the coherence gives it.

    Or else from the running median of third differences, which few resonances reach.
    """
    if frf.variance is not None:
        return ndimage.uniform_filter1d(frf.variance, 9, axis=0).clip(0)
    gain = np.maximum(20 + alike[2:-1] @ [-30, 12, -2], 0.1)[:, None]
    rough = np.square(np.abs(np.diff(frf.values, 3, axis=0))) / (gain * np.log(2))
    size = min(151, len(rough))
    medians = np.transpose([ndimage.median_filter(each, size, mode="reflect") for each in rough.T])
    return np.pad(ndimage.uniform_filter1d(medians, size, axis=0).clip(0), ((1, 2), (0, 0)), "edge")
