"""A campaign's verdicts and modes over time, as tables and as a figure."""

from collections.abc import Sequence
from math import isclose
from typing import Any

import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from vibscan.reporting.style import BLUE, GREEN, GREY, ORANGE, VERMILION, new_figure

Record = dict[str, Any]  # a row of the campaign's table, with its file's `overview` and `finding`

LOOKS = {
    "baseline": (BLUE, "s"),
    "healthy": (GREEN, "o"),
    "damaged": (VERMILION, "^"),
    "unknown": (ORANGE, "D"),
    "refused": (GREY, "X"),
}
MODE_COLUMNS = ["file", "time", "verdict", "frequency_hz", "baseline_hz", "shift", "significant"]


def verdict_table(records: Sequence[Record]) -> pd.DataFrame:
    rows = []
    for record in records:
        found = record["finding"]
        smallest = found.get("smallest_loss") or {}
        faults = [f"{x['sensor']} × {x['factor']:.2g}" for x in found.get("sensor_faults", ())]
        rows.append(
            _heading(record)
            | {
                "changed": found.get("changed"),
                "fill": record["fill"],
                "fitted_fill": found.get("fill"),
                "damage": _as_text(found.get("words", "")),
                "largest_loss": max((x["loss"] for x in found.get("damage", ())), default=None),
                "smallest_loss_typical": smallest.get("typical"),
                "smallest_loss_worst": smallest.get("worst"),
                "sensor_faults": _as_text("; ".join(faults)),
                "reason": _as_text(found.get("reason", "; ".join(record["overview"]["notes"]))),
            }
        )
    return pd.DataFrame(rows)


def mode_table(records: Sequence[Record]) -> pd.DataFrame:
    """A row for each peak or mode of each record, with its shift if a baseline has it."""
    rows = []
    for record in records:
        shifts = record["finding"].get("shifts", [])
        others = [
            {"frequency_hz": hertz}
            for hertz in record["overview"]["hertz"]
            if not any(isclose(hertz, x["frequency_hz"], rel_tol=x["error"]) for x in shifts)
        ]
        modes = sorted([*shifts, *others], key=lambda mode: mode["frequency_hz"])
        rows += [_heading(record) | mode for mode in modes]
    return pd.DataFrame(rows, columns=MODE_COLUMNS)


def summary(verdicts: pd.DataFrame) -> str:
    counts = ", ".join(f"{n} {name}" for name, n in verdicts.verdict.value_counts().items())
    latest = verdicts.tail(10)[["time", "file", "verdict", "changed", "damage"]]
    latest = latest.assign(
        time=latest.time.astype(str).str.replace("[ T]00:00:00$", "", regex=True),
        changed=latest.changed.map({True: "yes", False: "no"}),
    )
    refused = [f"Refused: {reason}\n" for reason in verdicts.reason[verdicts.verdict == "refused"]]
    return f"{latest.to_string(index=False, na_rep='-')}\n\n{counts}\n{''.join(refused[-10:])}"


def history_figure(verdicts: pd.DataFrame, modes: pd.DataFrame) -> Figure:
    figure = new_figure(6.4)
    strip, spectrum, shifts = figure.subplots(3, sharex=True, height_ratios=[1, 2, 2])
    if dated := not pd.api.types.is_numeric_dtype(verdicts.time):
        verdicts, modes = (
            each.assign(time=pd.to_datetime(each.time, format="ISO8601"))
            for each in (verdicts, modes)
        )
    for row, (name, (colour, marker)) in enumerate(LOOKS.items()):
        times, own = verdicts.time[verdicts.verdict == name], modes[modes.verdict == name]
        strip.plot(times, [row] * len(times), marker, color=colour, markersize=6)
        spectrum.plot(own.time, own.frequency_hz, marker, color=colour, markersize=3)
    strip.set_yticks(range(len(LOOKS)), list(LOOKS))
    strip.set(ylim=(len(LOOKS) - 0.4, -0.6), title="Verdicts")
    spectrum.set(ylabel="Frequency (Hz)", title="Peaks or modes")
    shifts.axhline(0, color=GREY, linewidth=0.8)
    shifts.set(ylabel="Shift (%)", title="Shifts from the baselines at the same fill")
    if len(moved := modes.dropna(subset="shift")):
        scale = LogNorm(0.99 * moved.baseline_hz.min(), 1.01 * moved.baseline_hz.max())
        dots = shifts.scatter(
            moved.time, 100 * moved["shift"], 14, moved.baseline_hz, cmap="viridis", norm=scale
        )
        bar = figure.colorbar(dots, label="Baseline's frequency (Hz)", format="{x:.3g}")
        bar.ax.yaxis.set_minor_formatter("{x:.3g}")
    if dated:
        shifts.xaxis.set_major_locator(ticks := AutoDateLocator())
        shifts.xaxis.set_major_formatter(ConciseDateFormatter(ticks))
    else:
        shifts.set_xlabel("Time")
    return figure


def _heading(record: Record) -> dict[str, Any]:
    refused = record["overview"]["refused"] or record["finding"].get("refused")
    verdict = "refused" if refused else record["finding"].get("verdict", "baseline")
    return {"file": _as_text(record["file"]), "time": record["time"], "verdict": verdict}


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
