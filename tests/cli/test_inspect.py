import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from vibscan.measurements.reading import read_measurement
from vibscan.reporting.record_figure import record_figure


@pytest.fixture(autouse=True)
def files(vibscan):
    sine = np.sin(np.pi * np.arange(4000) / 5)
    values = np.c_[2 * sine, sine, np.nan * sine]
    values[100:200, 1] = np.nan
    np.save("a.npy", values)
    np.save("h.npy", np.full(5, 3 + 4j))


def test_a_record_with_gaps(vibscan):
    found = json.loads(vibscan("inspect a.npy --json").out)
    assert [found[key] for key in ("kind", "samples", "step")] == ["time", 4000, None]
    assert found["rms"] == [pytest.approx(2**0.5), pytest.approx(0.5**0.5), None]
    assert (found["channels"], found["missing"]) == (["1", "2", "3"], [0, 100, 4000])
    printed = vibscan("inspect a.npy --rate 100 --channels 2-3 --plot a.png").out
    assert "4000 samples at 100 Hz, 40 s" in printed
    assert "gaps in 2: 1 to 2 s" in printed
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_responses_with_what_the_file_does_not_say(vibscan):
    assert "give --step" in vibscan("inspect h.npy").out
    found = json.loads(vibscan("inspect h.npy --step 0.5 --quantity Mobility --json").out)
    assert [found[key] for key in ("kind", "rms", "band")] == ["frf", [5], [0, 2]]
    [curve] = record_figure(read_measurement("h.npy"), "").axes[0].lines
    np.testing.assert_allclose(curve.get_ydata(), 20 * np.log10(5))


def test_a_closed_pipe_gives_no_traceback():
    program = "from vibscan.cli.main import main; raise SystemExit(main(['inspect', 'a.npy']))"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_the_picture_keeps_a_single_spike():
    np.save("a.npy", 7.0 * (np.arange(100_000) == 54_321))
    [curve] = record_figure(read_measurement("a.npy", rate=1000), "").axes[0].lines
    assert curve.get_xydata()[curve.get_ydata().argmax()] == pytest.approx([54.321, 7], abs=0.07)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("none.mat", "none.mat: No such file"),
        ("a.npy --channels 0", "from 1 to 3"),
        ("a.npy --channels x", "like 1,2,5-8"),
        ("a.npy --plot a.npy", "ends in .png"),
        ("a.npy --form polar", "use one of time"),
        ("a.npy --form db-phase", "two columns a channel"),
        ("a.npy --rate 1 --step 1", "--rate is for a time record"),
        ("h.npy --rate 1", "holds frequency responses"),
        ("h.npy --quantity force", "use one of receptance"),
    ],
)
def test_a_mistake_is_one_line(vibscan, line, message):
    assert re.fullmatch(f"Error: .*{message}.*\n", vibscan(f"inspect {line}", status=2).err)
