"""The robust method's place in a study."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from vibscan.datasets.band import Band
from vibscan.structures.damage_grid import DamageGrid
from vibscan.study import robustness
from vibscan.study.robust import count_answers, likeliest, snapped
from vibscan.study.robustness import outcomes, trials
from vibscan.values.damage import INTACT

GRID, LOSSES = DamageGrid(), (0.3, 0.6)


@pytest.mark.parametrize(
    ("estimate", "expected"),
    [
        ("L4T45(57)T90(62)", "L4T45(60)T90(60)"),
        ("L4T45(12)T90(44)", "L4T90(30)"),
        ("L4T45(5)", "L4T45(30)"),
        ("L2T45(33)+L7T90(70)", "L7T90(60)"),
    ],
)
def test_an_estimate_is_snapped_to_the_catalogue(estimate, expected):
    assert GRID.label(snapped(GRID.parse(estimate), GRID, LOSSES)) == expected


def test_the_catalogue_breaks_near_ties_only():
    first, second = GRID.parse("L4T45(38)"), GRID.parse("L3T45(30)")
    assert GRID.label(likeliest({first: 0, second: 2}, GRID, LOSSES)) == "L3T45(30)"
    assert GRID.label(likeliest({first: 0, second: 20}, GRID, LOSSES)) == "L4T45(30)"


def test_a_tie_takes_the_lower_sector_and_no_answer_is_a_guess():
    truth = ["L4T45(60)T90(60)", *["L2T45(30)"] * 200]
    said = ["L4T45(57)T90(62)", *["intact"] * 200]
    answers = pd.DataFrame({"scenario": truth, "label": said, "snr_db": [20, *[np.nan] * 200]})
    counts = {(x.attribute, x.snr_db): x.counts[0] for x in count_answers(answers, GRID, LOSSES, 0)}
    assert counts["sector", 20][0, 0] == counts["level", 20][3, 3] == 1
    assert 5 < counts["level", None][1, 1] < 40


def test_the_trials_count_a_missed_loss_as_wrong(bench, monkeypatch):
    blind = SimpleNamespace(verdict="healthy", damage=INTACT, costs={INTACT: 0})
    monkeypatch.setattr(robustness, "calibrate", lambda *_: None)
    monkeypatch.setattr(robustness.Examiner, "diagnose", lambda *_: blind)
    library = SimpleNamespace(fill=bench.fill, max_hertz=np.inf, intact=None)
    table = trials(bench.tank, library, Band(high=1.5, lines=50), LOSSES, 5, 1, 0)
    shares = outcomes(table).set_index("case")[["records", "right", "wrong_place"]]
    assert shares.loc["healthy"].tolist() == [5, 100, 0]
    assert shares.drop(index="healthy").to_numpy().tolist() == [[1, 0, 100]] * 6


@pytest.mark.slow
def test_the_trials_find_each_case(bench):
    table = trials(bench.tank, bench.library, Band(high=2.4, lines=600), LOSSES, 4, 1, 0)
    shares = outcomes(table).set_index("case")
    assert shares["records"].to_dict() == {"healthy": 4} | dict.fromkeys(shares.index[1:], 1)
    assert len(shares) == 7
    assert (shares["wrong_place"] == 0).all()
    assert (shares.drop(index="two levels")["right_level"] == 100).all()
