"""GateHead: a two-way LSTM that weighs a log-envelope's extremes for a robust fit (section 2.3)."""

from typing import Any

import numpy as np

from vibscan.learning.layers import ACTIVATIONS, Arrays, dense, dense_weights, glorot

EXTREMES = 32  # they end where the classical gate does
HUBER = 0.05  # Δ of Eq. 15, in nepers
RISE_PENALTY = CURVATURE_PENALTY = 1.0  # λ₁ and λ₂ of Eq. 16
DECAY_PENALTY = 3.0  # γ of Eq. 17, on the relative error
_CHANNELS, _UNITS = 3, 8
_TRAINING_ROUNDS = 2  # of reweighting; each one lengthens the compilation
_TINY = 1e-12

_sigmoid = ACTIVATIONS["sigmoid"]


def start(random: np.random.Generator) -> Arrays:
    """The LSTM's arrays start with the direction; its gates are in Keras's order."""
    forgetful = np.repeat(np.array([0, 1, 0, 0], np.float32), _UNITS)
    return dense_weights([2 * _UNITS, 1], random) | {
        "kernel": np.array([glorot(_CHANNELS, 4 * _UNITS, random) for _ in range(2)]),
        "recurrent": np.array([glorot(_UNITS, 4 * _UNITS, random) for _ in range(2)]),
        "bias": np.tile(forgetful, 2),
    }


def channels(logs: np.ndarray) -> np.ndarray:
    """[..., extreme, 3]: the log-envelope and its two differences; zero past the decay's end."""
    slope = np.diff(logs, prepend=0)  # the extreme at time zero has a logarithm of 0
    curvature = np.diff(slope, append=slope[..., -1:])
    return np.nan_to_num(np.stack([logs, slope, curvature], axis=-1))


def lstm(xp: Any, weights: dict[str, Any], signal: Any) -> Any:
    """[sequence, place, 2 × unit], forward then backward, of `signal[sequence, place, channel]`."""
    count, places, width = signal.shape
    units = weights["recurrent"].shape[1]
    # Training compiles every step, so each is kept short: both directions advance in one product,
    # and all four gates in one tanh, as sigmoid(x) = 1/2 + tanh(x/2)/2.
    half = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), units)
    both = xp.reshape(xp.stack([signal, xp.flip(signal, 1)]), (2, -1, width))
    driven = (both @ weights["kernel"] + xp.reshape(weights["bias"], (2, 1, -1))) * half
    recurrent = weights["recurrent"] * half
    output = cell = xp.zeros((2, count, units), driven.dtype)
    outputs = []
    for drive in xp.split(xp.reshape(driven, (2, count, -1)), places, axis=2):
        opened = xp.tanh(drive + output @ recurrent) * half + (1 - half)
        enter, keep, new, show = xp.split(opened, 4, axis=2)
        cell = keep * cell + enter * new
        output = show * xp.tanh(cell)
        outputs.append(output)
    forward, backward = xp.split(xp.concatenate(outputs, axis=2), 2)
    shape = count, places, -1
    return xp.concatenate([xp.reshape(forward, shape), xp.flip(xp.reshape(backward, shape), 1)], 2)


def gates(weights: Arrays, signal: np.ndarray) -> np.ndarray:
    """g[envelope, extreme], from 0 to 1, of the scaled channels `signal[envelope, extreme, 3]`."""
    return _sigmoid(np, dense(np, weights, lstm(np, weights, signal))[..., 0])


def huber_line(xp: Any, logs: Any, gate: Any, rounds: int = 20) -> tuple[Any, Any, Any]:
    """Eq. 15 for `logs[..., extreme]`, by reweighted least squares.

    Gives the decay [...] in nepers an extreme, the residuals, and the last round's weights.
    """
    places, trust = np.arange(logs.shape[-1], dtype=np.float32), 1.0
    for _ in range(rounds):
        weights = gate * trust
        shares = weights / (xp.sum(weights, axis=-1, keepdims=True) + _TINY)
        place, level = (x - xp.sum(shares * x, axis=-1, keepdims=True) for x in (places, logs))
        spread = xp.sum(shares * place * place, axis=-1, keepdims=True) + _TINY
        slope = xp.sum(shares * place * level, axis=-1, keepdims=True) / spread
        residuals = level - slope * place
        trust = 1 / xp.maximum(xp.abs(residuals) / HUBER, xp.ones_like(residuals))
    return -slope[..., 0], residuals, weights


def determination(logs: np.ndarray, residuals: np.ndarray, gate: np.ndarray) -> np.ndarray:
    """R²[...] of a line through `logs[..., extreme]` under the gate; 0 where nothing varies."""
    mean = np.sum(gate * logs, -1, keepdims=True) / (gate.sum(-1, keepdims=True) + _TINY)
    left, total = (np.sum(gate * x**2, -1) + _TINY for x in (residuals, logs - mean))
    return 1 - left / total


def labels(logs: np.ndarray, damping_ratio: float) -> Arrays:
    """What the loss needs of an envelope `logs[extreme]` whose damping is known.

    The gate minimises Eq. 16 at the true decay. That sum is least with the gate shut, so each open
    extreme earns the cost of a residual of Δ. The gate is open where that leaves a profit.
    """
    decay = np.pi * damping_ratio / np.sqrt(1 - damping_ratio**2)
    level, slope, curvature = channels(logs).T
    priors = RISE_PENALTY * np.maximum(slope, 0) ** 2 + CURVATURE_PENALTY * curvature**2
    intercepts = logs + decay * np.arange(len(logs))
    tried = intercepts[:, None] + HUBER * np.linspace(-1, 1, 9)
    # Past Δ an extreme pays more than it earns, so Huber's straight branch never counts.
    profit = 0.5 * (HUBER**2 - (intercepts - tried.reshape(-1, 1)) ** 2) - priors
    profit = np.fmax(profit, 0)
    best = profit[profit.sum(axis=1).argmax()] > 0
    present = np.isfinite(logs)
    return {"label": best, "decay": decay, "logs": level, "priors": priors, "present": present}


def loss(xp: Any, weights: dict[str, Any], batch: dict[str, Any]) -> Any:
    """[record]: Eq. 17 with section 4.1's cross-entropy and priors, summed over the modes."""
    label, present = batch["label"], batch["present"]
    states = lstm(xp, weights, xp.reshape(batch["inputs"], (-1, label.shape[2], _CHANNELS)))
    logits = xp.reshape(dense(xp, weights, states), label.shape)
    gate = _sigmoid(xp, logits) * present
    entropy = 0.5 * (logits + xp.abs(logits)) + xp.log1p(xp.exp(-xp.abs(logits))) - label * logits
    each = present * entropy + xp.square(gate - label) + gate * batch["priors"]
    decay, _, _ = huber_line(xp, batch["logs"], gate, _TRAINING_ROUNDS)
    error = xp.abs(decay / batch["decay"] - 1)
    return xp.sum(batch["shares"] * (xp.mean(each, axis=2) + DECAY_PENALTY * error), axis=1)
