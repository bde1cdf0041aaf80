import pytest

from vibscan.datasets.labels import read_labels

LABELS = "fine,place,loss\na.csv,top,0.3\nb.csv,foot,0.3\nc.csv,top,1\n"


@pytest.mark.parametrize(
    "text",
    [
        LABELS,
        "\ufeffMy fine, labels\r\n\r\nFine;PLACE;Loss;Notes\r\na.csv;top;0,3;redone\r\n;;\r\n"
        "b.csv;foot;0,30\r\nc.csv;Top.;1,0\r\n# the end\r\n",
        '\tfine\tplace\tloss\n0\t"a.csv"\t top \t.3\n1\tb.csv\tfoot\t3e-1\n2\tc.csv\ttop\t1.0',
    ],
)
def test_labels_are_read_as_users_save_them(tmp_path, text):
    (tmp_path / "labels.csv").write_text(text, encoding="utf-8")
    catalogue = read_labels(tmp_path / "labels.csv").catalogue
    assert catalogue.names.tolist() == ["a.csv", "b.csv", "c.csv"]
    classes = {name: column.tolist() for name, column in catalogue.labels.items()}
    assert classes == {"place": ["top", "foot", "top"], "loss": ["0.3", "0.3", "1"]}
