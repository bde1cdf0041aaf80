"""Figures 5, 6 and 10: natural frequencies, responses, and the lines selected from them."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from vibscan.reporting.figures.axes import count_ticks, logarithmic
from vibscan.reporting.figures.examples import Example
from vibscan.reporting.style import BLACK, BLUE, GREEN, ORANGE, VERMILION, new_figure, series
from vibscan.structures.tank import Tank

# Harmonics are shown while some fill's lowest mode of them is within this multiple of its first.
REACH = 3
# A channel this far below its load case's strongest lies on a node, and shows only round-off.
SILENT = 1e-3
MAGNITUDE = "log₁₀ |receptance| (m/N)"


def frequencies(fine: Example, coarse: Example) -> Figure:
    """Frequency against harmonic: a panel for each axial order, and a colour for each fill."""
    lowest = fine.natural_hertz[:, :, 0]
    near = (lowest <= REACH * lowest.min(axis=1, keepdims=True)).any(axis=0)
    shown = np.flatnonzero(near)[-1] + 1
    figure = new_figure(3.9)
    panels = figure.subplots(1, fine.natural_hertz.shape[2], sharey=True, squeeze=False)[0]
    for order, axes in enumerate(panels):
        for row, fill in enumerate(fine.fills):
            style = series(row)
            line, marks = (mesh.natural_hertz[row, :shown, order] for mesh in (fine, coarse))
            axes.plot(np.arange(len(line)) + 1, line, color=style["color"])
            axes.plot(np.arange(len(marks)) + 1, marks, ls="", mfc="none", mew=0.8, **style)
            if not order:
                axes.plot([], [], mfc="none", label=f"Fill {fill:g}", **style)
        axes.set(title=f"Axial order m = {order + 1}", xlabel="Waves around the tank, n")
        count_ticks(axes.xaxis, 8)
    panels[0].set_ylabel("Natural frequency (Hz)")
    logarithmic(panels[0])
    figure.legend(
        loc="outside lower center", ncols=6, title="Lines: fine mesh. Markers: coarse mesh."
    )
    return figure


def responses(examples: Mapping[str, Example], tank: Tank) -> Figure:
    """The intact and the damaged tank: a row for each mesh, a column for each of two loads."""
    fine = examples["fine"]
    channels = audible_channels(fine.intact)[:2]
    figure = new_figure(4.6)
    panels = figure.subplots(len(examples), len(channels), sharex=True, sharey=True, squeeze=False)
    for row, (name, example) in zip(panels, examples.items(), strict=True):
        for axes, channel in zip(row, channels, strict=True):
            _curves(axes, example, channel)
            axes.set_title(f"{name.capitalize()} mesh: {_describe(channel, tank, example)}")
            axes.set(xlabel="Frequency (Hz)", ylabel=MAGNITUDE)
            axes.label_outer()
    figure.legend(handles=panels[0, 0].lines, loc="outside lower center", ncols=2)
    return figure


def selected_lines(
    example: Example,
    tank: Tank,
    method: str,
    lines: np.ndarray,
    sensitive: np.ndarray,
    agreeing: ArrayLike = (),
) -> Figure:
    """A search's `lines`, by whether they entered its pool as `sensitive`, `agreeing` or both.

    A search on the fine mesh alone has no `agreeing` lines, and pools more by sensitivity.
    """
    first, second = np.isin(lines, sensitive), np.isin(lines, agreeing)
    groups = [
        ("Sensitive to damage", BLUE, lines[~second]),
        ("Alike on both meshes", GREEN, lines[second & ~first]),
        ("In both rankings", ORANGE, lines[first & second]),
    ]
    figure = new_figure(4)
    strips, axes = figure.subplots(2, sharex=True, height_ratios=[1, 4.5])
    for row, (_, colour, group) in enumerate(groups):
        hertz = example.hertz[group]
        strips.vlines(hertz, row - 0.4, row + 0.4, colour, linewidth=0.7)
        across = axes.get_xaxis_transform()
        axes.vlines(hertz, 0, 1, colour, linewidth=0.5, alpha=0.3, transform=across, zorder=1)
    strips.set_yticks(range(3), [f"{name} ({len(group)})" for name, _, group in groups])
    strips.set(ylim=(2.6, -0.6), title=f"{method}: {len(lines)} of {len(example.hertz)} lines")
    channel = audible_channels(example.intact)[0]
    _curves(axes, example, channel)
    axes.set(xlabel="Frequency (Hz)", ylabel=MAGNITUDE)
    axes.set_title(f"Fine mesh: {_describe(channel, tank, example)}")
    strips.grid(False)
    axes.grid(False)
    figure.legend(handles=axes.lines, loc="outside lower center", ncols=2)
    return figure


def audible_channels(response: np.ndarray) -> list[tuple[int, int]]:
    """Each reference of `response[line, reference, sensor]`, with the first sensor it moves."""
    peaks = np.abs(response).max(axis=0)
    moved = peaks >= SILENT * peaks.max(axis=1, keepdims=True)
    return list(enumerate(moved.argmax(axis=1).tolist()))


def _curves(axes: Axes, example: Example, channel: tuple[int, int]) -> None:
    for response, colour, label in (
        (example.intact, BLACK, "Intact"),
        (example.damaged, VERMILION, example.damage),
    ):
        magnitude = np.log10(np.abs(response[:, *channel]))
        axes.plot(example.hertz, magnitude, color=colour, linewidth=0.8, label=label)
    axes.margins(x=0.005)


def _describe(channel: tuple[int, int], tank: Tank, example: Example) -> str:
    reference, sensor = tank.references[channel[0]], list(tank.sensors)[channel[1]]
    return f"sensor {sensor}, load {reference}, fill {example.fill:g}"
