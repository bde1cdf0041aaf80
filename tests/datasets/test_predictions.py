import numpy as np
import openpyxl
import pytest

from vibscan.datasets.predictions import read_predictions
from vibscan.values.errors import InputError

PREDICTIONS = "record,level\nnominal/a,1\nnominal/b,2\n"


def predicted(path):
    return read_predictions(path, ["a", "b"], ["nominal", "other"], {"level": np.array([1, 2])})


def test_predictions_are_matched_by_name_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My forest"], [], ["Level", "Record"], [2.0, "Nominal/B"], [1, "nominal/a"]):
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    assert predicted(tmp_path / "mine.xlsx") == {"nominal": {"level": {"a": 1, "b": 2}}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PREDICTIONS + "other/a,1", "'other/b': missing"),
        (PREDICTIONS + "fine/c,1", "'fine/c': not among the study's test records"),
        (PREDICTIONS + "nominal/a,1", "'nominal/a': given more than once"),
        (PREDICTIONS.replace("2", "0"), "line 3, column 'level': '0' is no class; use '1', '2'"),
        (PREDICTIONS.replace("2", ""), "line 3, column 'level': '' is no class"),
        (PREDICTIONS.replace("level", "levle"), "'levle' is none of the attributes 'level'"),
        (PREDICTIONS.replace("level", "set"), "predicts nothing"),
        (PREDICTIONS.replace("record", "id"), "no header with 'record'"),
    ],
)
def test_a_fault_in_the_predictions_is_named(tmp_path, text, message):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        predicted(tmp_path / "mine.csv")
