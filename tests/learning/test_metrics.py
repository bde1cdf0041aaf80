import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from vibscan.learning.metrics import accuracy, balanced_accuracy, class_scores, confusion, macro_f1

CLASSES = [7, 1, 3, 10]


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(*[st.sampled_from(CLASSES)] * 2), min_size=1, max_size=30))
def test_scores_are_scikit_learns(pairs):
    labels = np.transpose(pairs)
    counts = confusion(*labels, np.array(CLASSES))
    np.testing.assert_array_equal(counts, reference.confusion_matrix(*labels, labels=CLASSES))
    assert [accuracy(counts), balanced_accuracy(counts), macro_f1(counts)] == pytest.approx(
        [
            100 * reference.accuracy_score(*labels),
            100 * reference.balanced_accuracy_score(*labels),
            100 * reference.f1_score(*labels, average="macro"),
        ]
    )
    expected = reference.precision_recall_fscore_support(*labels, labels=CLASSES)
    table = class_scores(counts)[["precision", "recall", "f1", "support"]]
    np.testing.assert_allclose(table, np.transpose(expected) * [100, 100, 100, 1])


def test_a_stray_label_is_not_counted_as_another():
    with pytest.raises(ValueError, match=r"\[5\]"):
        confusion(np.array([1, 5]), np.array([1, 1]), np.array([1, 2]))
