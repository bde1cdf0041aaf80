import sys
from pathlib import Path

import numpy as np
import pytest

from vibscan.study.own_code import fingerprint, own_classifier, own_ranking
from vibscan.values.errors import InputError

OWN = """
import numpy as np
import own_neighbour

def drawn(features, labels):
    return np.random.rand(features.shape[1])

def negative(features, labels):
    return -np.ones(features.shape[1])

def failing(features, labels):
    return 1 / 0

class Constant:
    def __init__(self, answer): self.answer = answer
    def fit(self, x, y): x[:] = y[:] = 0
    def predict(self, x): return [self.answer] * len(x)
"""
FEATURES, CLASSES = np.ones((4, 3, 2)), np.array([1, 2, 1, 2])


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "own.py").write_text(OWN)
    (tmp_path / "own_neighbour.py").write_text("")
    yield [str(tmp_path)]
    for name in ("own", "own_neighbour"):
        sys.modules.pop(name, None)


def test_an_edit_to_a_neighbour_changes_the_fingerprint_and_one_to_a_stranger_does_not(own):
    hashes = []
    for name in ("stranger", "another", "own_neighbour"):
        Path(own[0], f"{name}.py").write_text("CHANGED = True")
        hashes.append(fingerprint("field", "own:drawn", own, ["x", "y"], {}))
    assert hashes[0] == hashes[1] != hashes[2]


def test_own_code_draws_from_the_studys_seed(own):
    first, again, other = (own_ranking("own:drawn", own, FEATURES, CLASSES, n) for n in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("absent:f", {}, "no module 'absent'; put it beside the study file"),
        ("own:absent", {}, ".*own.py has no function or class 'absent'"),
        ("own:Constant", {"answer": 1, "depth": 2}, "cannot call own:Constant: .*'depth'"),
    ],
)
def test_a_callable_that_cannot_be_called_names_its_field(own, name, options, message):
    with pytest.raises(InputError, match=rf"^methods\.a\.classifier: {message}"):
        fingerprint("methods.a.classifier", name, own, [], options)


def test_a_wrong_answer_of_own_code_names_its_field(own):
    with pytest.raises(InputError, match=r"^ranking.methods: own:negative must return"):
        own_ranking("own:negative", own, FEATURES, CLASSES, 0)
    with pytest.raises(InputError, match=r"raised ZeroDivisionError at .*own.py, line 12"):
        own_ranking("own:failing", own, FEATURES, CLASSES, 0)
    predict = own_classifier("field", "own:Constant", own, {"answer": 0}, FEATURES, CLASSES, 0)
    with pytest.raises(InputError, match=r"^field: .* one of the classes \[1 2\]"):
        predict(FEATURES)
    assert FEATURES.all()
