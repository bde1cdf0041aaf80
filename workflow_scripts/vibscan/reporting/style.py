"""The one look of all figures, and how they are saved.

Draw and save inside `with styled():`, since Matplotlib reads its settings at both times.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import matplotlib.style
from matplotlib import cycler  # type: ignore[attr-defined]
from matplotlib.figure import Figure

from vibscan.measurements.output import whole_file

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#777777"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK, GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
COLOUR_MAP = "Blues"
WIDTH = 7.2  # inches: a journal's two columns

_SETTINGS = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "figure.labelsize": "medium",
    "figure.titlesize": "large",
    "font.size": 8.5,
    "grid.color": "#E6E6E6",
    "grid.linewidth": 0.6,
    "image.cmap": COLOUR_MAP,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "pdf.fonttype": 42,
    "savefig.dpi": 170,
    # Names are the user's, and a pair of dollar signs in one is no formula. A logarithmic
    # axis therefore needs a formatter that writes plain text, such as "{x:g}".
    "text.parse_math": False,
}


def styled() -> AbstractContextManager[None]:
    """The project's style over Matplotlib's defaults, whatever the user's matplotlibrc says."""
    return matplotlib.style.context(["default", _SETTINGS])


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """An empty figure, sized in inches."""
    return Figure(figsize=(width, height))


def series(index: int) -> dict[str, str]:
    """The colour and marker of the index-th curve, so that colour alone never tells two apart."""
    turn, place = divmod(index, len(COLOURS))
    return {"color": COLOURS[place], "marker": MARKERS[(place + turn) % len(MARKERS)]}


def save_figure(figure: Figure, path: str | Path) -> None:
    """Write `path` as PNG and as PDF, whichever suffix it has. Equal figures give equal bytes."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    save_png(figure, path.with_suffix(".png"))
    # The layout is half of the drawing time, and the PDF can keep that of the PNG.
    figure.set_layout_engine("none")
    undated = {"CreationDate": None, "Creator": None, "Producer": None}
    with whole_file(path.with_suffix(".pdf")) as draft:
        figure.savefig(draft, format="pdf", metadata=undated)


def save_png(figure: Figure, path: Path, **metadata: str) -> None:
    with whole_file(path) as draft:
        figure.savefig(draft, format="png", metadata={"Software": None, **metadata})


def draw(make: Callable[[], Figure], path: Path) -> None:
    """Make a figure in the project's style, and write it as PNG."""
    with styled():
        save_png(make(), path)
