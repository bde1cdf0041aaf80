"""The map of the smallest detectable loss."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vibscan.reporting.style import VERMILION, new_figure
from vibscan.structures.tank import Tank

MAX_LABELS = 120


def detectability_map(table: pd.DataFrame, tank: Tank) -> Figure:
    """The unrolled wall at each fill, from the columns fill, level, sector and loss."""
    fills = table.groupby("fill")
    columns = min(len(fills), 2)
    rows = -(-len(fills) // columns)
    figure = new_figure(0.6 + 2.5 * rows)
    extent, highest = (0, 360, 0, tank.height), max(100 * table["loss"].fillna(0).max(), 5)
    for place, (fill, each) in enumerate(fills, start=1):
        axes = figure.add_subplot(rows, columns, place)
        percent = 100 * each.pivot(index="level", columns="sector", values="loss").to_numpy()
        image = axes.imshow(
            percent, origin="lower", extent=extent, aspect="auto", vmin=0, vmax=highest
        )
        width, height = 360 / percent.shape[1], tank.height / len(percent)
        for (level, sector), value in np.ndenumerate(percent if percent.size <= MAX_LABELS else []):
            text, colour = f"{value:.1f}", "white" if value > 0.6 * highest else "black"
            spot = (sector + 0.5) * width, (level + 0.5) * height
            axes.text(
                *spot, text.replace("nan", "none"), ha="center", va="center", color=colour, size=7
            )
        spots = [(point.angle % 360, point.height * tank.height) for point in tank.sensors.values()]
        axes.plot(*np.transpose(spots), "o", color=VERMILION, clip_on=False, label="Sensor")
        axes.set(title=f"Fill {fill:g}", xlabel="Angle (degrees)", ylabel="Height (m)")
        axes.set_xticks(range(0, 361, 90))
        axes.grid(False)
    figure.colorbar(
        image, ax=figure.axes, label="Smallest detectable loss of thickness (%)", shrink=0.8
    )
    figure.legend(handles=axes.lines, loc="outside upper right")
    return figure
