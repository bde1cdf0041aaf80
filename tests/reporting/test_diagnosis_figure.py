from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

from vibscan.diagnosis.finding import Finding
from vibscan.reporting.diagnosis_figure import diagnosis_figure, save_picture
from vibscan.structures.tank import read_tank
from vibscan.values.frf import Channel, Frf

TANK = read_tank(Path(__file__).parents[1] / "workflow/tank.yaml")


def test_patches_sensors_and_liquid_stand_where_they_are_on_the_wall():
    finding = Finding("damaged", "why", ((2, 3, 0.41),), (((1, 4, 0.2),),), fill=0.25)
    [wall] = diagnosis_figure(TANK, finding).axes
    liquid, lost, other = (patch.get_bbox().extents for patch in wall.patches)
    assert liquid[3] == pytest.approx(0.1139 / 4)
    assert lost == pytest.approx([180, 0.1139 / 2, 270, 0.1139])
    assert other == pytest.approx([270, 0, 360, 0.1139 / 2])
    assert wall.lines[-1].get_xydata()[1] == pytest.approx([130, 0.55 * 0.1139])
    assert "41 %" in [text.get_text() for text in wall.texts]


@pytest.mark.parametrize(("count", "first"), [(1, 0), (5, 0), (65, 1)])
def test_each_channel_has_a_panel_in_decibels_or_else_those_that_fit_worst(count, first):
    channels = tuple(Channel("F", str(n)) for n in range(count))
    measured = Frf(np.array([1.0, 2.0]), np.full((2, count), 1e-3j), channels)
    fitted = replace(measured, values=measured.values * (10 + np.arange(count)))
    finding = Finding("unknown", "", measured=measured, fitted=fitted)
    _, *panels = diagnosis_figure(TANK, finding).axes
    assert [axes.get_title("left") for axes in panels] == [f"F_{n}" for n in range(first, count)]
    decibels = [line.get_ydata()[0] for line in panels[0].lines]
    assert decibels == pytest.approx([-60, 20 * np.log10(0.01 + first / 1000)])


def test_a_picture_replaces_only_that_of_the_same_file(tmp_path):
    (tmp_path / "a.png").write_text("a photograph")
    sources = ("monday/a.csv", "friday/a.csv", "friday/../monday/a.csv")
    names = [save_picture(Figure((1, 1)), tmp_path, Path(each)).name for each in sources]
    assert names == ["a-2.png", "a-3.png", "a-2.png"]
    assert (tmp_path / "a.png").read_text() == "a photograph"
