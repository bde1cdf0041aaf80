"""Find frequencies, damping and shapes in a record of ambient vibration."""

import argparse
from typing import TYPE_CHECKING

from vibscan.cli.arguments import add_time_record_options, number
from vibscan.cli.result import Result

if TYPE_CHECKING:
    from vibscan.identification.mode import Mode

_MOST_SHOWN = 8  # entries of a shape, and tones


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a time record, as `vibscan inspect` reads it")
    add_shared_options(parser)
    parser.add_argument(
        "--method",
        type=str.lower,
        metavar="NAME",
        help="likelihood (the default), efdd or era-next; with --model, grid-weight (the default) "
        "or step-wise",
    )
    parser.add_argument(
        "--model", metavar="DIR", help="take the damping from this model of the damping study"
    )
    parser.add_argument("--plot", metavar="FILE.png", help="draw the singular values with the fit")


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    add_time_record_options(parser)
    parser.add_argument(
        "--band", type=number, nargs=2, metavar=("LOW", "HIGH"), help="only these modes, in Hz"
    )


def run(arguments: argparse.Namespace) -> Result:
    from vibscan.commands import identify

    options = ("rate", "channels", "variable", "band", "method", "model", "plot")
    found = identify(arguments.file, **{name: getattr(arguments, name) for name in options})
    value = {
        "modes": list(map(entry, found.modes)),
        "channels": found.channels,
        "tones_hz": found.tones,
        "notes": found.notes,
    }
    rows = [
        {"Mode": str(place), **cells(mode), "Shape": _brief(mode.real_shape.tolist(), "z5.2f", " ")}
        for place, mode in enumerate(found.modes, start=1)
    ]
    notes = [f"Note: {note}" for note in found.notes]
    if found.tones:
        notes.insert(0, f"Tones, which are no modes (Hz): {_brief(found.tones, '.5g', ', ')}")
    method = arguments.method or (f"model {arguments.model}" if arguments.model else "likelihood")
    title = f"{arguments.file}: {found.band[0]:g} to {found.band[1]:g} Hz, {method}"
    return Result(value, title, rows or [{"Modes": "none"}], ("", *notes) if notes else ())


def entry(mode: "Mode") -> dict[str, object]:
    return {
        "frequency_hz": mode.frequency_hz,
        "frequency_interval": mode.frequency_interval,
        "damping_ratio": mode.damping_ratio,
        "damping_interval": mode.damping_interval,
        "shape": mode.real_shape.tolist(),
    }


def cells(mode: "Mode") -> dict[str, str]:
    interval = mode.damping_interval
    return {
        "Frequency (Hz)": f"{mode.frequency_hz:#.5g}",
        "Damping (%)": f"{100 * mode.damping_ratio:.2f}",
        "95 % interval": " to ".join(f"{100 * end:.2f}" for end in interval) if interval else "-",
    }


def _brief(values: list[float], form: str, separator: str) -> str:
    shown = separator.join(format(value, form) for value in values[:_MOST_SHOWN])
    return shown + (f" and {len(values) - _MOST_SHOWN} more" if len(values) > _MOST_SHOWN else "")
