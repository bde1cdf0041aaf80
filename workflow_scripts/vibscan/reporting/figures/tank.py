"""Figures 2 to 4: the tank, its sensors and damage grid, and its meshes."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from vibscan.reporting.figures.examples import Example
from vibscan.reporting.style import BLACK, BLUE, COLOURS, GREY, ORANGE, new_figure
from vibscan.structures.tank import Tank

WALL, LIQUID, SURFACE = "#EBEBEB", "#A9D6F2", "#D3EAF9"
TILT = 0.3  # a horizontal circle's apparent depth over its width
BACK, FRONT, ROUND = (np.linspace(*ends, 181) for ends in ((-90, 90), (90, 270), (0, 360)))
MOST_LABELS = 24
LOAD_COLOURS = COLOURS[:6]
SENSOR: dict[str, Any] = {"marker": "o", "markersize": 5, "color": BLACK, "linestyle": ""}
FORCE_POINT = SENSOR | {"marker": "D", "markerfacecolor": "white"}
RING: dict[str, Any] = {"color": "#7A4E1D", "linewidth": 2.5, "linestyle": "-"}
COURSE: dict[str, Any] = RING | {"linewidth": 0.8, "linestyle": "--"}


def geometry(tank: Tank, fill: float) -> Figure:
    """The tank from the side and a little above, with its dimensions and materials."""
    radius, height, depth = tank.radius, tank.height, fill * tank.height
    figure = new_figure(3.7)
    axes, notes = figure.subplots(1, 2, width_ratios=[2.1, 1])
    _band(axes, radius, BACK, 0, height, WALL)
    if depth:
        _band(axes, radius, FRONT, 0, depth, LIQUID)
        axes.fill(*_seen(radius, ROUND, depth).T, color=SURFACE, edgecolor=BLUE, linewidth=0.6)
    _band(axes, radius, FRONT, 0, height, "#BBBBBB30")
    axes.plot(*_seen(radius, FRONT, 0).T, color=BLACK, linewidth=2.5)
    for edge in tank.steps[0][1:-1]:
        axes.plot(*_seen(radius, FRONT, edge).T, **COURSE)
    for ring in tank.rings:
        arc = ROUND if ring.height == 1 else FRONT
        axes.plot(*_seen(radius, arc, ring.height * height).T, **RING)
    for label, points in _coincident(tank, with_height=True).items():
        spot = _seen(radius, *points)
        axes.plot(*spot, **_mark(tank, label))
        inward = -1 if spot[0] > 0.5 * radius else 1
        _beside(axes, label, spot, (5 * inward, 0), ha="left" if inward > 0 else "right")
    _dimension(axes, "L", (1.15 * radius, 0), (1.15 * radius, height))
    if depth:
        _dimension(axes, "H", (-1.15 * radius, 0), (-1.15 * radius, depth))
    below = -(TILT + 0.12) * radius
    _dimension(axes, "2R", (-radius, below), (radius, below))
    axes.set_aspect("equal")
    material, millimetres = tank.material, 1000 * tank.steps[1]
    thickness = " to ".join(dict.fromkeys(f"{x:g}" for x in (millimetres.max(), millimetres.min())))
    lines = [
        f"Radius R = {radius:g} m",
        f"Height L = {height:g} m",
        f"Wall thickness {thickness} mm",
        f"Clamped base, {tank.top} top",
        *([f"Roof's mass {tank.roof_mass:g} kg"] if tank.roof_mass else []),
        "",
        f"Young's modulus {material.young / 1e9:g} GPa",
        f"Poisson's ratio {material.poisson:g}",
        f"Density {material.density:g} kg/m³",
        f"Loss factor {material.loss_factor:g}",
        "",
        f"Fill H/L = {fill:g}, as drawn",
        f"Liquid's density {tank.liquid.density:g} kg/m³",
        f"Speed of sound {tank.liquid.sound_speed:g} m/s",
    ]
    notes.text(0, 0.5, "\n".join(lines), va="center", linespacing=1.5)
    _legend(figure, tank)
    axes.set_axis_off()
    notes.set_axis_off()
    return figure


def layout(tank: Tank, damage: str) -> Figure:
    """The plan with sectors, sensors and loads, and the unrolled wall with `damage` marked."""
    figure = new_figure(3.6)
    plan, wall = figure.subplots(1, 2, width_ratios=[1, 1.25])
    _plan(plan, tank)
    _unrolled(wall, tank, damage)
    _legend(figure, tank)
    return figure


def meshes(examples: Mapping[str, Example], radius: float) -> Figure:
    """The far half of each mesh, so that the cut shows the liquid's layers."""
    figure = new_figure(3.4)
    for axes, (name, mesh) in zip(figure.subplots(1, len(examples)), examples.items(), strict=True):
        meridians = np.arange(mesh.around // 2 + 1) * 360 / mesh.around - 90
        _band(axes, radius, meridians, 0, mesh.rings[-1], WALL)
        _net(axes, _seen(radius, meridians, mesh.rings[:, None]), GREY, None)
        title = f"{name.capitalize()} mesh\nwall: {mesh.around} × {len(mesh.rings) - 1} elements"
        if len(mesh.liquid_radii):
            radii, heights = mesh.liquid_radii, mesh.liquid_heights
            across = np.append(-radii[:0:-1], radii)
            _net(axes, _seen(radii[:, None], meridians, heights[-1]), BLUE, SURFACE)
            _net(axes, _seen(across, 90, heights[:, None]), BLUE, LIQUID)
            title += f"\nliquid: {mesh.around} × {len(heights) - 1} × {len(radii) - 1}"
            title += f" at fill {mesh.fill:g}"
        axes.set(aspect="equal", title=title)
        axes.set_axis_off()
    return figure


def _legend(figure: Figure, tank: Tank) -> None:
    """Of what the axes have labelled, and of the tank's points and fittings."""
    axes = figure.axes[-1]
    for label, style, present in [
        ("Sensor", SENSOR, tank.sensors),
        ("Force point", FORCE_POINT, tank.force_points),
        ("Ring", RING, tank.rings),
        ("Edge of a course", COURSE, tank.courses[1:]),
    ]:
        if present:
            axes.add_line(Line2D([], [], label=label, **style))
    figure.legend(loc="outside lower center", ncols=4)


def _mark(tank: Tank, label: str) -> dict[str, Any]:
    return SENSOR if label.split(", ")[0] in tank.sensors else FORCE_POINT


def _plan(axes: Axes, tank: Tank) -> None:
    sectors = tank.damage_grid.sectors
    axes.fill(*_compass(ROUND).T, color=WALL, edgecolor=BLACK)
    edges = _compass(360 / sectors * np.arange(sectors))
    axes.add_collection(LineCollection([[(0, 0), end] for end in edges], colors=GREY, lw=0.5))
    for sector in range(0, sectors, -(-sectors // MOST_LABELS)):
        x, y = 0.62 * _compass(360 / sectors * (sector + 0.5))
        axes.text(x, y, str(sector + 1), ha="center", va="center", color="#555555")
    drawn: dict[float, int] = defaultdict(int)
    for colour, (case, forces) in zip(LOAD_COLOURS, (tank.load_cases or {}).items(), strict=False):
        axes.plot([], [], color=colour, linewidth=2, label=f"Load case {case}")
        for sensor in filter(forces.get, forces):
            angle = tank.points[sensor].angle % 360
            aside = 0.1 * drawn[angle] * _compass(angle + 90)
            drawn[angle] += 1
            ends = [reach * _compass(angle) + aside for reach in (1.04, 1.46)]
            tail, head = ends if forces[sensor] > 0 else ends[::-1]
            arrow = {"arrowstyle": "-|>", "color": colour, "lw": 1.6, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", head, tail, arrowprops=arrow)
    for label, (angle, _) in _coincident(tank, with_height=False).items():
        axes.plot(*_compass(angle), **_mark(tank, label))
        x, y = _compass(angle) * (1.62 if drawn[angle] else 1.2)
        axes.text(x, y, label.replace(", ", "\n"), ha="center", va="center")
    title = "(a) From above, with the sectors' numbers"
    if len(tank.load_cases or ()) > len(LOAD_COLOURS):
        title += f"\nand the first {len(LOAD_COLOURS)} load cases"
    axes.set(aspect="equal", xlim=(-1.8, 1.8), ylim=(-1.8, 1.8), title=title)
    axes.set_axis_off()


def _unrolled(axes: Axes, tank: Tank, damage: str) -> None:
    grid = tank.damage_grid
    width, rise = 360 / grid.sectors, tank.height / grid.levels
    axes.grid(False)
    axes.vlines(width * np.arange(grid.sectors + 1), 0, tank.height, GREY, linewidth=0.5)
    axes.hlines(rise * np.arange(grid.levels + 1), 0, 360, GREY, linewidth=0.5)
    levels, sectors = np.transpose([grid.patch(group) for group in grid.parse(damage).groups]) - 1
    label = f"Damage {damage}"
    axes.bar(width * sectors, rise, width, rise * levels, align="edge", color=ORANGE, label=label)
    for edge in tank.steps[0][1:-1]:
        axes.axhline(edge, **COURSE)
    for ring in tank.rings:
        axes.axhline(ring.height * tank.height, clip_on=False, **RING)
    for names, spot in _coincident(tank, with_height=True).items():
        axes.plot(*spot, clip_on=False, **_mark(tank, names))
        _beside(axes, names, spot, (4, 7), ha="left")
    axes.set(xlim=(0, 360), ylim=(0, tank.height), xticks=range(0, 361, 45))
    axes.set(xlabel="Angle, clockwise from above (°)", ylabel="Height (m)")
    axes.set_title("(b) The wall, unrolled")
    right = axes.secondary_yaxis("right", ylabel="Level")
    shown = np.arange(0, grid.levels, -(-grid.levels // 15))
    right.set_ticks(rise * (shown + 0.5), map(str, shown + 1))
    right.tick_params(length=0)


def _coincident(tank: Tank, *, with_height: bool) -> dict[str, tuple[float, float]]:
    """Points' (angle, height in m), with one label for those that a view shows at one spot."""
    names = defaultdict(list)
    for name, point in tank.points.items():
        names[point.angle % 360, with_height * point.height * tank.height].append(name)
    return {", ".join(together): place for place, together in names.items()}


def _compass(degrees: ArrayLike) -> np.ndarray:
    """Unit vectors [..., 2], clockwise from the top of the page."""
    return np.stack([np.sin(np.radians(degrees)), np.cos(np.radians(degrees))], axis=-1)


def _seen(radius: ArrayLike, degrees: ArrayLike, height: ArrayLike) -> np.ndarray:
    """Points of the tank on the page [..., 2], with 0° at the back."""
    level = np.expand_dims(radius, -1) * _compass(degrees) * [1, TILT]
    return level + np.multiply.outer(height, [0, 1])


def _band(axes: Axes, radius: float, arc: np.ndarray, low: float, high: float, face: str) -> None:
    outline = np.vstack([_seen(radius, arc, low), _seen(radius, arc[::-1], high)])
    axes.fill(*outline.T, facecolor=face, edgecolor="#444444", linewidth=0.7)


def _net(axes: Axes, nodes: np.ndarray, colour: str, face: str | None) -> None:
    """The lines through `nodes[row, column, 2]`, over all that was drawn before."""
    outline = np.vstack([nodes[0], nodes[:, -1], nodes[-1, ::-1], nodes[::-1, 0]])
    axes.fill(*outline.T, facecolor=face or "none", zorder=2)
    axes.add_collection(LineCollection([*nodes, *nodes.swapaxes(0, 1)], colors=colour, lw=0.3))


def _beside(axes: Axes, label: str, spot: ArrayLike, offset: tuple[int, int], ha: str) -> None:
    x, y = np.asarray(spot)
    axes.annotate(label, (x, y), offset, textcoords="offset points", ha=ha, va="center")


def _dimension(axes: Axes, name: str, start: tuple[float, float], end: tuple[float, float]) -> None:
    axes.update_datalim([start, end])
    axes.annotate("", start, end, arrowprops={"arrowstyle": "<->", "shrinkA": 0, "shrinkB": 0})
    x, y = np.mean([start, end], axis=0)
    axes.text(x, y, name, ha="center", va="center", bbox={"color": "white", "pad": 1}, zorder=4)
