import matplotlib
import pytest
from matplotlib.figure import Figure

from vibscan.reporting.style import new_figure, save_figure, series, styled
from vibscan.values.errors import InputError


def saved(path, title="a title"):
    with styled():
        figure = new_figure(1, 2)
        figure.subplots().set_title(title)
        save_figure(figure, path)
    return path.with_suffix(".png").read_bytes(), path.with_suffix(".pdf").read_bytes()


def test_the_bytes_depend_on_neither_the_date_nor_the_users_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    png, pdf = saved(tmp_path / "first.png")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000000000")
    with matplotlib.rc_context({"axes.facecolor": "red", "savefig.bbox": "tight"}):
        assert saved(tmp_path / "new/second.pdf") == (png, pdf)
    assert png.startswith(b"\x89PNG") and pdf.startswith(b"%PDF")


def test_a_name_is_no_formula(tmp_path):
    assert saved(tmp_path / "a.png", r"$\nonsense_$") != saved(tmp_path / "b.png")


def test_a_full_disk_leaves_the_earlier_figure(tmp_path, monkeypatch):
    def fail(_, path, **__):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    before = saved(tmp_path / "a.png")
    monkeypatch.setattr(Figure, "savefig", fail)
    with pytest.raises(InputError, match=r"a\.png: cannot write \(No space"):
        saved(tmp_path / "a.png")
    assert {each.read_bytes() for each in tmp_path.iterdir()} == set(before)


def test_no_two_of_64_curves_look_alike():
    assert len({tuple(series(index).values()) for index in range(64)}) == 64
