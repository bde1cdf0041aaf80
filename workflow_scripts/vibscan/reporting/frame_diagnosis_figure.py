"""The picture of a frame's diagnosis: the verdict, the frame, and the shifts of its frequencies."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from vibscan.diagnosis.finding import Finding
from vibscan.reporting import style
from vibscan.reporting.diagnosis_figure import (
    MARGINS,
    MOST_NAMES,
    OUTLINES,
    VERDICT_COLOURS,
    headed_figure,
)
from vibscan.structures.frame import Frame

# A space frame is seen from the front right and from above, in parallel projection.
TURN, TILT = np.radians([27, 18])
VIEW = np.array(
    [
        [np.cos(TURN), np.sin(TURN), 0],
        [-np.sin(TURN) * np.sin(TILT), np.cos(TURN) * np.sin(TILT), np.cos(TILT)],
    ]
)
LEGEND, SHIFTS = 0.65, 2.2  # inches
MOST_PARTS_NAMED = 24


def frame_diagnosis_figure(frame: Frame, finding: Finding) -> Figure:
    view = np.eye(3)[["xyz".index(axis) for axis in frame.plane]] if frame.plane else VIEW
    places = {node: view @ place for node, place in frame.nodes.items()}
    (left, right), (wide, high) = MARGINS, np.ptp(list(places.values()), axis=0) + 1e-9
    drawing = float(np.clip(style.WIDTH * (right - left) * high / wide + 0.4, 1.4, 3.6))
    below = LEGEND + SHIFTS * bool(finding.frequencies)
    figure = headed_figure(finding, drawing + below)
    height = figure.get_figheight()
    axes = figure.add_axes((left, below / height, right - left, drawing / height))
    _frame(axes, frame, places, finding)
    _sensors(axes, frame, places)
    axes.set_aspect("equal", "datalim")
    axes.margins(0.06, 0.1)
    axes.set_axis_off()
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3)
    if finding.frequencies:
        box = (left, 0.5 / height, right - left, (SHIFTS - 0.75) / height)
        _shifts(figure.add_axes(box), *np.transpose(finding.frequencies))
    return figure


def _frame(axes: Axes, frame: Frame, places: dict[str, np.ndarray], finding: Finding) -> None:
    damage, alternatives = finding.damage, finding.alternatives
    colour = VERDICT_COLOURS[finding.verdict]
    parts = frame.members | frame.slabs | frame.springs
    corners = {name: np.array([places[n] for n in part.nodes]) for name, part in parts.items()}

    def trace(names: Iterable[str], label: str, **look: object) -> None:
        lines = [corners[n][[0, 1, 2, 3, 0] if n in frame.slabs else [0, -1]] for n in names]
        if lines:
            axes.add_collection(LineCollection(lines, label=label)).update(look)
        if spots := [line[0] for line in lines if not np.ptp(line, axis=0).any()]:  # springs
            axes.plot(*np.transpose(spots), "s", ms=11, mew=2, mfc="none", color=look["color"])

    panels = [corners[name] for name in frame.slabs]
    axes.add_collection(PolyCollection(panels, color=(style.GREY, 0.12), linewidth=0.4))
    trace(frame.members, "", color="#555555", linewidth=1.1)
    trace(frame.springs, "Spring", color="#555555", linewidth=0.9, linestyle="-.")
    trace(dict(damage), "Stiffness lost", color=colour, linewidth=5, zorder=3)
    for rank, (other, (edge, dashes)) in enumerate(zip(alternatives, OUTLINES, strict=False)):
        said = ", ".join(f"{part} {100 * loss:.0f} %" for part, loss in other)
        label = f"Alternative {rank + 1}: {said if len(said) < 24 else said[:22] + '…'}"
        trace(dict(other), label, color=edge, linestyle=dashes, linewidth=2.4, zorder=4)
    words = {part: part for part in parts} if len(parts) <= MOST_PARTS_NAMED else {}
    words |= {part: part for other in alternatives for part, _ in other}
    words |= {part: f"{part}: {100 * loss:.0f} %" for part, loss in damage}
    for part, text in words.items():
        lost = part in dict(damage)
        axes.annotate(
            text,
            corners[part].mean(axis=0),
            (5, -5),
            textcoords="offset points",
            va="top",
            size=8.5 if lost else 7,
            weight="bold" if lost else None,
            color=colour if lost else style.GREY,
            bbox={"color": "white", "alpha": 0.8 * lost, "pad": 1, "linewidth": 0},
            zorder=6,
        )
    if frame.supports:
        held = np.transpose([places[node] for node in frame.supports])
        axes.plot(*held, "^", color=style.GREY, ms=7, label="Support")


def _sensors(axes: Axes, frame: Frame, places: dict[str, np.ndarray]) -> None:
    spots = defaultdict(list)
    for name, sensor in frame.sensors.items():
        spots[tuple(places[sensor.node])].append(name)
    if spots:
        axes.plot(*np.transpose(list(spots)), "ko", zorder=5, label="Sensor")
    for spot, names in spots.items() if len(frame.sensors) <= MOST_NAMES else ():
        axes.annotate(", ".join(names), spot, (3, 4), textcoords="offset points", size=7, zorder=5)


def _shifts(axes: Axes, measured: np.ndarray, intact: np.ndarray, fitted: np.ndarray) -> None:
    modes = np.arange(len(measured))
    axes.bar(modes, 100 * (measured / intact - 1), 0.5, color="#BBBBBB", label="Measured")
    axes.plot(modes, 100 * (fitted / intact - 1), "D", color=style.BLUE, label="Fitted")
    axes.axhline(0, color=style.BLACK, linewidth=0.6)
    axes.set_xticks(modes, [f"{hertz:.4g}" for hertz in intact])
    low, high = axes.get_ylim()
    axes.set(xlabel="Intact frequency (Hz)", ylabel="Shift (%)", xlim=(-0.7, len(modes) - 0.3))
    axes.set_ylim(min(low, -1), max(high, 0.25))
    axes.grid(False, axis="x")
    axes.set_title("The frequencies against the intact frame's", loc="left", weight="bold")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2)
