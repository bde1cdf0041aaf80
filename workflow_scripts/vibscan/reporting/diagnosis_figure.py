"""The picture of one diagnosis: the verdict, the unrolled wall, and the fit over the record."""

import hashlib
import os
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from vibscan.diagnosis.finding import Finding, Patch
from vibscan.reporting import style
from vibscan.structures.tank import Tank
from vibscan.values.frf import Frf

VERDICT_COLOURS = {"healthy": style.GREEN, "damaged": style.VERMILION, "unknown": style.GREY}
OUTLINES = ((style.BLUE, "-"), (style.GREEN, "--"), (style.BLACK, ":"))
MOST_CHANNELS = 64
MOST_NAMES = 16
# Inches. The layout is by hand, since Matplotlib's takes seconds for 64 panels.
TEXT_LINE, WALL, LEGEND, BOTTOM = 0.15, 2.3, 1.05, 0.5
MARGINS = 0.7 / style.WIDTH, 1 - 0.55 / style.WIDTH  # left and right, as shares of the width


def diagnosis_figure(tank: Tank, finding: Finding) -> Figure:
    """Of a finding without a fit, it ends below the wall."""
    measured, fitted = finding.measured, finding.fitted
    shown = min(len(measured.channels), MOST_CHANNELS) if measured else 0
    columns = max(1, int(np.ceil(np.sqrt(shown / 2))))
    rows = -(-shown // columns)
    panels = rows * {1: 1.7, 2: 1.0}.get(columns, 0.8) + BOTTOM + 0.25 if shown else 0
    figure = headed_figure(finding, WALL + LEGEND + panels)
    height, (left, right) = figure.get_figheight(), MARGINS
    wall = figure.add_axes((left, (panels + LEGEND) / height, right - left, WALL / height))
    _wall(wall, tank, finding.fill)
    _damage(wall, tank, finding)
    wall.legend(loc="upper center", bbox_to_anchor=(0.5, -0.42 / WALL), ncols=3)
    if measured and fitted:
        box = {"left": left, "right": right, "bottom": BOTTOM / height}
        box["top"] = (panels - 0.4) / height
        grid = figure.add_gridspec(rows, columns, hspace=0.45, wspace=0.06, **box)
        _fit([figure.add_subplot(grid[n]) for n in range(shown)], columns, measured, fitted)
        figure.supxlabel("Frequency (Hz)", y=0.08 / height)
        figure.supylabel("Receptance (dB re 1 m/N)", x=0.012, y=(box["top"] + box["bottom"]) / 2)
        title = "The fit over the measurement"
        if shown < len(measured.channels):
            title += f" (worst {shown} of {len(measured.channels)})"
        figure.text(left, (panels - 0.12) / height, title, weight="bold")
        corner = (right, (panels - 0.25) / height)
        figure.legend(
            handles=figure.axes[1].lines, loc="lower right", bbox_to_anchor=corner, ncols=2
        )
    return figure


def headed_figure(finding: Finding, body: float) -> Figure:
    """The verdict, the file's name and the reason, over `body` inches of empty space."""
    name, verdict = finding.file, finding.verdict
    lines = textwrap.wrap(finding.reason, 100, max_lines=8)
    height = 0.65 + TEXT_LINE * len(lines) + body
    figure = style.new_figure(height)
    figure.set_layout_engine("none")
    (left, right), line = MARGINS, 1 - 0.3 / height
    colour = VERDICT_COLOURS[verdict]
    figure.text(left, line, verdict.capitalize(), size=14, weight="bold", color=colour)
    figure.text(right, line, name if len(name) <= 60 else f"…{name[-60:]}", ha="right")
    figure.text(left, 1 - 0.42 / height, "\n".join(lines), va="top")
    return figure


def save_picture(figure: Figure, folder: Path, source: Path) -> Path:
    """Write `folder/STEM.png`, or STEM-2.png and so on: only a picture of `source` is replaced."""
    mark = hashlib.sha256(os.fsencode(os.path.realpath(source))).hexdigest()
    stem = os.fsdecode(os.fsencode(source.stem)[:200]) or "record"
    for number in count(1):
        path = folder / (f"{stem}-{number}.png" if number > 1 else f"{stem}.png")
        if not os.path.lexists(path) or (path.is_file() and mark.encode() in path.read_bytes()):
            break
    style.save_png(figure, path, Source=mark)
    return path


def _wall(axes: Axes, tank: Tank, fill: float | None) -> None:
    grid = tank.damage_grid
    edges, rings = (
        np.linspace(0, 360, grid.sectors + 1),
        np.linspace(0, tank.height, grid.levels + 1),
    )
    axes.grid(False)
    if fill is not None:
        label = f"Liquid, fill {fill:.3g}"
        axes.axhspan(0, fill * tank.height, color=style.SKY, alpha=0.2, lw=0, label=label)
        axes.axhline(fill * tank.height, color=style.SKY, zorder=1)
    axes.vlines(edges, 0, tank.height, "#BBBBBB", linewidth=0.5, zorder=1)
    axes.hlines(rings, 0, 360, "#BBBBBB", linewidth=0.5, zorder=1)
    spots = defaultdict(list)
    for name, point in tank.sensors.items():
        spots[point.angle % 360, point.height * tank.height].append(name)
    axes.plot(*np.transpose(list(spots)), "ko", clip_on=False, zorder=5, label="Sensor")
    for spot, names in spots.items() if len(spots) <= MOST_NAMES else ():
        axes.annotate(", ".join(names), spot, (3, 3), textcoords="offset points", size=7, zorder=5)
    axes.set(xlim=(0, 360), ylim=(0, tank.height), xticks=range(0, 361, 45))
    axes.set(xlabel="Angle, clockwise from above (°)", ylabel="Height (m)")
    top = axes.secondary_xaxis("top")
    for side, bounds in ((top, edges), (axes.secondary_yaxis("right", ylabel="Level"), rings)):
        numbered = np.arange(0, len(bounds) - 1, -(-(len(bounds) - 1) // 12))
        noun = "Sector " if side is top and len(numbered) <= 8 else ""
        side.set_ticks(bounds[numbered] + bounds[1] / 2, [f"{noun}{n + 1}" for n in numbered])
        side.tick_params(length=0)


def _damage(axes: Axes, tank: Tank, finding: Finding) -> None:
    damage, alternatives = finding.damage, finding.alternatives
    size = np.array([360 / tank.damage_grid.sectors, tank.height / tank.damage_grid.levels])

    def boxes(patches: Sequence[Patch], inset: float, label: str, **look: object) -> None:
        margin = inset * size * [0.35, 1]
        for place, (level, sector, _) in enumerate(patches):
            x, y = size * [sector - 1, level - 1] + margin
            width, height = size - 2 * margin
            box = Rectangle((x, y), width, height, zorder=2, label="" if place else label)
            axes.add_patch(box).update(look)

    colour = VERDICT_COLOURS[finding.verdict]
    boxes(damage, 0, "Thickness lost", facecolor=(colour, 0.55), linewidth=0)
    for level, sector, loss in damage:
        x, y = size * [sector - 0.5, level - 0.5]
        axes.text(x, y, f"{100 * loss:.0f} %", ha="center", va="center_baseline", weight="bold")
    for rank, (other, (edge, dashes)) in enumerate(zip(alternatives, OUTLINES, strict=False)):
        losses = ", ".join(f"{100 * loss:.0f}" for *_, loss in sorted(other, key=lambda p: p[1]))
        label = f"Alternative {rank + 1}: " + (f"{losses} %" if other else "intact")
        boxes(other, 0.1 * rank, label, fill=False, edgecolor=edge, linestyle=dashes, linewidth=1.2)


def _fit(panels: list[Axes], columns: int, measured: Frf, fitted: Frf) -> None:
    misfit = np.linalg.norm(measured.values - fitted.values, axis=0)
    channels = np.sort(np.argsort(-misfit)[: len(panels)])
    record, fit = (20 * np.log10(np.abs(each.values).clip(1e-30)) for each in (measured, fitted))
    top = max(record.max(), fit.max()) + 3
    bottom = max(np.percentile(record, 1) - 3, top - 100)
    for place, (axes, channel) in enumerate(zip(panels, channels, strict=True)):
        axes.plot(measured.hertz, record[:, channel], color="#999999", lw=1.1, label="Measured")
        axes.plot(fitted.hertz, fit[:, channel], color=style.BLUE, lw=0.7, label="Fitted")
        axes.set(xlim=measured.hertz[[0, -1]], ylim=(bottom, top))
        axes.set_title(str(measured.channels[channel]), loc="left", y=1, pad=2, size=7)
        axes.xaxis.set_major_locator(MaxNLocator(max(3, 10 // columns), steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        last = place >= len(panels) - columns
        axes.tick_params(labelsize=7, labelbottom=last, labelleft=place % columns == 0, length=2)
