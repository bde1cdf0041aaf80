"""Pictures of identified modes: one record's spectrum, and a series of records."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from vibscan.identification.identifier import Identification
from vibscan.identification.spectrum import proportional_edges
from vibscan.identification.tracking import Sighting, Track
from vibscan.reporting import style

MOST_TRACKS = 12


def spectrum_figure(found: Identification, title: str) -> Figure:
    """Singular values of the spectral matrix, of channels at unit RMS, under the likelihood fit."""
    spectrum, (low, high) = found.spectrum, found.band
    marks = [mode.frequency_hz for mode in found.modes] + found.tones
    if marks:
        low, high = max(low, min(marks) / 3), min(high, max(marks) * 3)
    first = max(2, int(low / spectrum.step))
    stop = max(first + 4, min(len(spectrum.lines), int(high / spectrum.step) + 1))
    bins = spectrum.bins(proportional_edges(first, min(stop, len(spectrum.lines)), 0.003, least=4))
    values = np.linalg.eigvalsh(bins.matrices)[:, ::-1][:, :3]
    figure = style.new_figure(4.2)
    axes = figure.subplots()
    levels = _decibels(np.maximum(values, 1e-8 * values[:, :1]))
    names, colours = ("First", "Second", "Third"), (style.BLUE, style.SKY, "#BBBBBB")
    for rank, level in enumerate(levels.T):
        label = f"{names[rank]} singular value"
        axes.plot(bins.hertz, level, color=colours[rank], lw=0.6, label=label, zorder=2 - rank / 9)
    for place, fit in enumerate(found.fits):
        label = "" if place else "Likelihood fit"
        axes.plot(fit.hertz, _decibels(fit.largest), color=style.VERMILION, label=label)
    for place, tone in enumerate(found.tones):
        axes.axvline(
            tone, color=style.GREEN, ls="--", lw=0.8, label="" if place else "Tone, removed"
        )
    hertz = [mode.frequency_hz for mode in found.modes]
    for each in hertz:
        axes.axvline(each, color=style.GREY, ls=":", lw=0.6, zorder=1)
    axes.set(xscale="log", xlim=(first * spectrum.step, stop * spectrum.step))
    axes.set(xlabel="Frequency (Hz)", ylabel="Density (dB re mean square / Hz)")
    axes.set_ylim(bottom=np.quantile(levels[:, 0], 0.02) - 25)
    axes.xaxis.set_major_formatter("{x:g}")
    few = stop / first < 5
    axes.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" if few or f"{x:e}"[0] in "25" else "")
    labels = [
        f"{mode.frequency_hz:.4g} Hz, {100 * mode.damping_ratio:.2f} %" for mode in found.modes
    ]
    _label_above(axes, hertz, labels)
    figure.suptitle(f"{title}: {len(hertz) or 'no'} mode{'s' * (len(hertz) != 1)}")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def _label_above(axes: Axes, hertz: list[float], labels: list[str]) -> None:
    """Upright labels, pushed apart where modes are close."""
    low, high = np.log(axes.get_xlim())
    steps = min(0.02, 1 / max(len(hertz), 1)) * np.arange(len(hertz))
    wanted = (np.log(hertz) - low) / (high - low) - steps
    places = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    for each, place, label in zip(hertz, places + steps, labels, strict=True):
        axes.annotate(
            label,
            (each, 1),
            (place, 1.04),
            xycoords=("data", "axes fraction"),
            textcoords="axes fraction",
            arrowprops={
                "arrowstyle": "-",
                "lw": 0.5,
                "relpos": (0.5, 0),
                "shrinkA": 0,
                "shrinkB": 0,
            },
            rotation=90,
            ha="center",
            va="bottom",
            size=7,
        )


def _decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power + 1e-30)


def track_figure(tracks: Sequence[Track], names: Sequence[str]) -> Figure:
    """Frequency and damping with their 95 % intervals, a row for each of the most often seen."""
    often = sorted(range(len(tracks)), key=lambda i: tracks[i].count(None))[:MOST_TRACKS]
    figure = style.new_figure(1.4 + 1.2 * max(len(often), 1))
    part = f": {len(often)} of {len(tracks)} modes" if len(often) < len(tracks) else ""
    figure.suptitle(f"{len(names)} records" + (part if tracks else ": no modes"))
    panels = figure.subplots(max(len(often), 1), 2, sharex=True, squeeze=False)
    for row, index in zip(panels, sorted(often), strict=False):
        seen = {place: each for place, each in enumerate(tracks[index]) if each}
        _history(row[0], seen, "frequency")
        _history(row[1], seen, "damping")
        row[0].set_ylabel(f"Mode {index + 1}")
    ticks = range(0, len(names), -(-len(names) // 12))
    for column, heading in zip(panels.T, ("Frequency (Hz)", "Damping (%)"), strict=True):
        column[0].set_title(heading)
        column[-1].set_xticks(ticks, [names[i][-20:] for i in ticks], rotation=45, ha="right")
    keys = {
        "Estimate, with its 95 % interval": Line2D([], [], color=style.BLUE, marker="o"),
        "Changed since the previous record": Line2D([], [], **_STEP),
        "Changed since the first": Line2D([], [], **_DRIFT),
    }
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=3)
    return figure


_STEP: dict = {"ls": "", "marker": "D", "ms": 6, "color": style.VERMILION, "zorder": 4}
_DRIFT: dict = {"ls": "", "marker": "o", "ms": 11, "mfc": "none", "color": style.ORANGE}


def _history(axes: Axes, seen: dict[int, Sighting], quantity: str) -> None:
    modes, places = [each.mode for each in seen.values()], np.array(list(seen))
    if quantity == "frequency":
        rows = np.array([(mode.frequency_hz, *(mode.frequency_interval or ())) for mode in modes])
    else:
        rows = 100 * np.array([(m.damping_ratio, *(m.damping_interval or ())) for m in modes])
    value, low, high = rows.T
    axes.errorbar(places, value, (value - low, high - value), color=style.BLUE, marker="o", lw=0.9)
    stepped = [quantity in each.since_previous for each in seen.values()]
    drifted = [quantity in each.since_first for each in seen.values()]
    axes.plot(places[stepped], value[stepped], **_STEP)
    axes.plot(places[drifted], value[drifted], **_DRIFT)
    axes.margins(y=0.15)
    axes.ticklabel_format(axis="y", useOffset=False)
