import errno

import pytest

from vibscan.measurements.output import require_writable, whole_file
from vibscan.values.errors import InputError


@pytest.fixture
def old(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    return tmp_path / "a.csv"


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), InputError)],
)
def test_a_write_that_fails_leaves_the_old_file_alone(old, fault, raised):
    with pytest.raises(raised), whole_file(old) as draft:
        draft.write_text("ha")
        raise fault
    assert list(old.parent.iterdir()) == [old]
    assert old.read_text() == "old"


def test_a_replaced_file_keeps_its_links_and_permissions(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    with whole_file(link) as draft:
        draft.write_text("new")
    assert link.is_symlink()
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o600)


def test_the_check_changes_nothing(old):
    require_writable(old)
    require_writable(old.with_name("b.csv"))
    assert list(old.parent.iterdir()) == [old]
    assert old.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "message"),
    [(".", "is a folder"), ("no/a.csv", "does not exist"), ("a" * 300, "cannot write")],
)
def test_a_place_that_takes_no_file_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        require_writable(tmp_path / name)
