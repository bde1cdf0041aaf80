"""A picture of what was read from a file."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vibscan.measurements.clock import gaps
from vibscan.measurements.signals import Signals
from vibscan.reporting import style

MOST_PANELS = 12
MOST_CURVES = 8
BINS = 1500  # about one a pixel


def draw_record(signals: Signals, title: str, path: Path) -> None:
    style.draw(lambda: record_figure(signals, title), path)


def record_figure(signals: Signals, title: str) -> Figure:
    """A panel for each channel of a time record, or the magnitudes and phases of responses."""
    count, timed = len(signals.names), signals.kind == "time"
    shown = signals.columns(range(min(count, MOST_PANELS if timed else MOST_CURVES)))
    figure = _histories(shown) if timed else _responses(shown)
    part = f": the first {len(shown.names)} of {count} channels" if len(shown.names) < count else ""
    figure.suptitle(title + part)
    return figure


def _histories(signals: Signals) -> Figure:
    figure = style.new_figure(1.2 + 0.9 * len(signals.names))
    panels = figure.subplots(len(signals.names), sharex=True, squeeze=False)[:, 0]
    step = signals.step or 1
    for column, axes in enumerate(panels):
        _history(axes, signals.values[:, column], step)
        axes.set_title(signals.names[column][:80], loc="left", pad=2)
        axes.set(ylabel=signals.units[column], xlim=(0, step * max(len(signals.values) - 1, 1)))
        axes.yaxis.set_major_formatter("{x:g}")
    panels[-1].set_xlabel("Time (s)" if signals.step else "Sample")
    return figure


def _history(axes: Axes, values: np.ndarray, step: float) -> None:
    """The extremes of each bin, so that no spike is lost, and a shade where samples are missing."""
    starts = np.arange(0, len(values), -(-len(values) // BINS))
    extremes = [extreme.reduceat(values, starts) for extreme in (np.fmin, np.fmax)]
    axes.plot(np.repeat(starts * step, 2), np.ravel(extremes, "F"), color=style.BLUE, lw=0.6)
    gapped = gaps(np.minimum.reduceat(values, starts))
    width = step * (starts[1] if len(starts) > 1 else 1)
    if gapped.size:
        axes.set_title("gaps are shaded", loc="right", pad=2, color=style.GREY)
    axes.broken_barh(
        [(first * width, (after - first) * width) for first, after in gapped],
        (0, 1),
        transform=axes.get_xaxis_transform(),
        color=(style.ORANGE, 0.3),
        linewidth=0.5,
        zorder=1,
    )


def _responses(signals: Signals) -> Figure:
    values, phased = signals.values, np.iscomplexobj(signals.values)
    hertz = np.arange(len(values)) if signals.axis is None else signals.axis
    figure = style.new_figure(5 if phased else 3.6)
    ratios = [2, 1][: 1 + phased]
    panels = figure.subplots(len(ratios), sharex=True, squeeze=False, height_ratios=ratios)[:, 0]
    unit = " or ".join(sorted(set(signals.units) - {""}))
    if phased:
        decibels = 20 * np.log10(np.where(values == 0, np.nan, abs(values)))
        curves = panels[0].plot(hertz, decibels, lw=0.8)
        panels[1].plot(hertz, np.degrees(np.angle(values)), ".", markersize=1)
        panels[1].set(ylabel="Phase (°)", yticks=range(-180, 181, 90))
        unit = f"dB re 1 {unit}" if unit else "dB"
    else:
        curves = panels[0].plot(hertz, values, lw=0.8)
    panels[0].set_ylabel((signals.quantity or "magnitude").capitalize() + f" ({unit})" * bool(unit))
    panels[0].margins(x=0)
    panels[-1].set_xlabel("Line" if signals.axis is None else "Frequency (Hz)")
    figure.legend(
        curves, [name[:24] for name in signals.names], loc="outside lower center", ncols=4
    )
    return figure
