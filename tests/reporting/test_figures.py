"""Each figure shows the numbers that it is given, and keeps its words on the page."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vibscan.dynamics.direct import Direct
from vibscan.dynamics.natural import first_frequency
from vibscan.reporting.evaluation import Confusions, Evaluation
from vibscan.reporting.figures import classes, selection, spectra
from vibscan.reporting.figures.examples import read_example, write_example
from vibscan.reporting.figures.solving import example_damage, solve_example
from vibscan.reporting.figures.tank import geometry, layout, meshes
from vibscan.reporting.style import styled
from vibscan.structures.damage_grid import DamageGrid
from vibscan.structures.tank import read_tank
from vibscan.structures.tank_model import build_model

ROOT = Path(__file__).parents[2]
PAPER = read_tank(ROOT / "config/structures/laboratory_tank.yaml")
SMALL = PAPER.changed(mesh={"around": 32, "along": 10, "radial": 3})
ODD = SMALL.changed(
    height=0.5,
    top="pinned",
    damage_grid={"levels": 30, "sectors": 1},
    mesh={"around": 15, "along": 30, "radial": 1},
    sensors={"top one": {"angle": -20, "height": 0.9}, "low": {"angle": 340, "height": 0.2}},
    load_cases=None,
)


def solved(tank, fill):
    hertz = first_frequency(tank, fill) * np.linspace(0.8, 2.5, 40)
    return solve_example(tank, [fill], fill, [0.3, 0.6], "reanalysis", hertz)


def assert_on_the_page(figure):
    figure.draw_without_rendering()
    drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    assert min(drawn.x0, drawn.y0, width - drawn.x1, height - drawn.y1) > -0.005


def evaluation(counts, levels=(20,), method="method3"):
    names = np.arange(counts.shape[1]) + 1
    entries = [Confusions("level", snr_db, names, counts) for snr_db in (None, *levels)]
    return Evaluation(method, "disturbed", entries)


@pytest.fixture(autouse=True)
def style():
    with styled():
        yield


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / "fine.zarr"
    write_example(path, solved(SMALL, 0.5))
    return read_example(path)


@pytest.mark.parametrize(
    ("levels", "sectors", "losses", "label"),
    [
        (10, 8, [0.3, 0.6], "L4T45(30)T135(60)"),
        (2, 2, [0.1, 0.2, 0.5], "L1T180(10)T360(50)"),
        (5, 1, [0.4], "L2T360(40)"),
    ],
)
def test_the_damage_is_the_papers_or_its_like(levels, sectors, losses, label):
    grid = DamageGrid(levels=levels, sectors=sectors)
    assert grid.label(example_damage(grid, losses)) == label


def test_the_damaged_response_is_the_direct_solvers(example):
    direct = Direct(build_model(SMALL, 0.5), example.hertz.max())
    exact = direct.frf(example.hertz[[3, 30]], SMALL.damage_grid.parse("L4T45(30)T135(60)"))
    column = list(map(str, exact.channels)).index("LC2_S1")
    assert example.damaged[[3, 30], 1, 0] == pytest.approx(exact.values[:, column], rel=0.01)


def test_the_liquid_is_drawn_with_its_graded_layers(example):
    widths = np.array([1.7**6, 1.7**3, 1])
    assert np.diff(example.liquid_radii) == pytest.approx(0.1 * widths / widths.sum())
    assert example.liquid_heights == pytest.approx(np.linspace(0, 0.5 * 0.1139, 6))


def test_the_dry_curve_has_its_lowest_point_at_the_papers_first_frequency():
    example = solved(PAPER.changed(mesh={"around": 72, "along": 20}), 0.0)
    harmonics, hertz = spectra.frequencies(example, example).axes[0].lines[0].get_data()
    assert hertz.min() == pytest.approx(198.57, rel=0.02)  # its Table 2
    assert harmonics[hertz.argmin()] in (7, 8)
    assert harmonics[0] == 1


def test_a_sensor_on_a_node_is_passed_over(example):
    # LC1 does not move S3 and S4 of the intact tank.
    assert spectra.audible_channels(example.intact[:, :, [2, 3, 0, 1]]) == [(0, 2), (1, 0)]


@pytest.mark.parametrize(("tank", "fill"), [(SMALL, 1.0), (ODD, 0.0)])
def test_any_tank_stays_on_the_page(tank, fill):
    example = solved(tank, fill)
    both = {"fine": example, "coarse": example}
    assert_on_the_page(geometry(tank, fill))
    assert_on_the_page(layout(tank, example.damage))
    assert_on_the_page(meshes(both, tank.radius))
    assert_on_the_page(spectra.responses(both, tank))


def test_rings_and_force_points_are_drawn_where_they_are():
    ring = {"height": 0.5, "area": 1e-6, "inertia": {"radial": 0, "vertical": 0}}
    tank = PAPER.changed(rings=[ring], force_points={"F": {"angle": 20, "height": 0.2}})
    figure = layout(tank, "L4T45(30)")
    drawn = [np.ravel(line.get_data()).tolist() for line in figure.axes[1].lines]
    assert pytest.approx([20, 0.02278]) in drawn
    assert pytest.approx([0, 1, 0.05695, 0.05695]) in drawn
    assert_on_the_page(figure)
    assert_on_the_page(geometry(tank, 0.5))


def test_the_damage_is_marked_where_its_label_says():
    patches = layout(PAPER, "L4T45(30)T135(60)").axes[1].patches
    expected = [(0, 0.03417, 45, 0.01139), (90, 0.03417, 45, 0.01139)]
    np.testing.assert_allclose([patch.get_bbox().bounds for patch in patches], expected)


def test_each_selected_line_is_in_the_strip_of_its_ranking(example):
    lines, sensitive, agreeing = np.array([1, 2, 5, 9]), np.array([0, 1, 2, 5]), np.array([5, 8, 9])
    strips = spectra.selected_lines(example, SMALL, "m", lines, sensitive, agreeing).axes[0]
    drawn = [[ends[0, 0] for ends in strip.get_segments()] for strip in strips.collections]
    assert drawn == [example.hertz[group].tolist() for group in ([1, 2], [9], [5])]


def test_a_search_on_the_fine_mesh_alone_shows_all_its_lines(example):
    figure = spectra.selected_lines(example, SMALL, "m", np.array([1, 2, 9]), np.array([1]))
    assert [len(strip.get_segments()) for strip in figure.axes[0].collections] == [3, 0, 0]


def test_the_ranking_curves_are_the_means_of_the_folds():
    table = pd.DataFrame(
        {
            "ranking": "cart",
            "fraction": [0.3, 0.3, 0.2, 0.2],
            "macro_f1": [90, 94, 70, 80],
            "macro_f1_20db": [10, 20, 30, 50],
        }
    )
    all_lines = pd.DataFrame({"macro_f1": [95, 97], "macro_f1_20db": [5, 7]})
    clean, noisy = selection.rankings(table, all_lines).axes
    assert clean.lines[1].get_xydata().tolist() == [[20, 75], [30, 92]]
    assert noisy.lines[1].get_xydata().tolist() == [[20, 40], [30, 15]]
    assert [axes.lines[0].get_ydata()[0] for axes in (clean, noisy)] == [96, 6]


def test_only_a_grid_smaller_than_the_papers_is_called_reduced():
    values = [
        [100, 200, 500],
        [2, 3, 5, 7],
        ["one_point", "uniform"],
        [0.7, 1],
        ["random_reset", "swap"],
        [0.01, 0.05, 0.1],
        [200],
    ]
    table = pd.DataFrame(product(*values), columns=list(selection.HYPERPARAMETERS))
    table["fitness"] = 10 * table["tournament"]
    full, reduced = selection.search_grid(table), selection.search_grid(table[:1])
    assert full.get_suptitle().startswith("Grid of 288 settings")
    assert reduced.get_suptitle().startswith("Reduced grid: 1 setting;")
    assert full.axes[1].lines[1].get_ydata().tolist() == [20, 30, 50, 70]
    assert_on_the_page(reduced)


@pytest.mark.parametrize(
    ("levels", "shown"),
    [
        ((40, 30, 20, 10), [None, 20, 10]),
        ((30, -20), [None, 30, -20]),
        ((60, 50, 40), [None, 50, 40]),
        ((10, 0), [None, 10, 0]),
        ((0,), [None, 0]),
        ((), [None]),
    ],
)
def test_the_noise_levels_are_the_nearest_to_the_papers(levels, shown):
    entries = classes.shown_noise(evaluation(np.ones((1, 2, 2), int), levels), "level")
    assert [entry.snr_db for entry in entries] == shown


def test_the_matrices_and_scores_are_those_worked_out_by_hand():
    result = evaluation(np.array([[[4, 0], [3, 3]], [[2, 2], [3, 3]]]))
    matrix = classes.confusion_matrices([result], "level").axes[1].images[0].get_array()
    assert matrix.tolist() == [[75, 25], [50, 50]]
    counts, scores = classes.class_summary(result, "level").axes
    assert [bar.get_height() for bar in counts.patches] == [4, 6]
    drawn = [line.get_ydata() for line in scores.lines]
    np.testing.assert_allclose(drawn, [[50, 75], [75, 50], [60, 60]])


@pytest.mark.parametrize(("size", "levels"), [(10, (20, 10)), (40, ())])
def test_many_classes_and_long_names_stay_on_the_page(size, levels):
    counts = np.random.default_rng(0).integers(9, size=(2, size, size))
    result = evaluation(counts, levels, method="a long name_" * 6)
    assert_on_the_page(classes.confusion_matrices([result], "level"))
    assert_on_the_page(classes.class_summary(result, "level"))
