from pathlib import Path

import numpy as np
import pytest

from vibscan.learning.metrics import accuracy, macro_f1
from vibscan.reporting import tables
from vibscan.reporting.evaluation import Confusions, Evaluation, read_evaluation, write_evaluation

CLASSES = np.array([1, 2])
PERFECT, FLAWED = [[2, 0], [0, 2]], [[1, 1], [0, 2]]  # F1 of the second: 2/3 and 4/5


@pytest.fixture
def evaluations(tmp_path):
    confusions = [
        Confusions("level", None, CLASSES, np.array([PERFECT])),
        Confusions("level", 0.0, CLASSES, np.array([PERFECT, FLAWED])),
    ]
    write_evaluation(tmp_path / "store", Evaluation("method3", "nominal", confusions))
    return [read_evaluation(tmp_path / "store")]


def test_scores_are_means_over_the_repeats_and_0_db_is_not_silence(evaluations, tmp_path):
    tables.write_table(tmp_path / "f1.csv", tables.score_table(evaluations, macro_f1))
    assert (tmp_path / "f1.csv").read_text().splitlines() == [
        "method,attribute,condition,snr_db,macro_f1,std",
        "method3,level,nominal,,100,0",
        "method3,level,nominal,0,86.6667,18.8562",
    ]
    assert tables.score_table(evaluations, accuracy)["accuracy"].tolist() == [100, 87.5]


def test_class_scores_count_each_record_once(evaluations):
    noisy = tables.class_table(evaluations).tail(2)
    assert noisy[["class", "precision", "recall", "support"]].to_numpy().tolist() == [
        [1, 100, 75, 2],
        [2, 80, 100, 2],
    ]


def test_a_confusion_matrix_has_a_row_for_each_true_class(evaluations):
    found = tables.confusion_tables(evaluations)
    assert {path.name for path in found} == {"level_clean.csv", "level_0dB.csv"}
    table = found[Path("method3/nominal/level_0dB.csv")]
    assert table.to_numpy().tolist() == [[1, 1.5, 0.5], [2, 0, 2]]


def test_the_summary_has_a_column_for_each_noise_level(evaluations):
    *_, heading, row = tables.summary(tables.score_table(evaluations, macro_f1)).splitlines()
    assert " ".join(heading.split()) == "method condition attribute no noise 0 dB"
    assert row.split() == ["method3", "nominal", "level", "100.0", "86.7"]
