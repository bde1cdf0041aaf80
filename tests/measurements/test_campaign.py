import pytest

from vibscan.measurements.campaign import read_campaign
from vibscan.values.errors import InputError

CLEAN = "file,time,fill,baseline\nb/2.csv,2027-03-14 09:30,,no\na 1.csv,2027-01-02,0.5,yes\n"
RIGHT = [
    ("a 1.csv", "2027-01-02 00:00:00", 0.5, True),
    ("b/2.csv", "2027-03-14 09:30:00", None, False),
]


def read(folder, text, encoding="utf-8"):
    (folder / "records.csv").write_text(text, encoding)
    return read_campaign(folder / "records.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("2027-03-14 09:30", "46460.3958333").replace("2027-01-02", "46389"),
        "Tank 3;;\n\nFile name;Date;Time;Fill (%);Baseline?;Who\n"
        "b\\2.csv;14.03.2027;09:30;;;me\n;;;\na 1.csv;2.1.2027;;50,0;X\n",
        "BASELINE\tPath\tTimestamp\tFill\nTRUE\ta 1.csv\t1/2/2027\t50%\n"
        "FALSE\tb/2.csv\t3/14/27 9:30 AM\tNA",
        CLEAN.replace("09:30", "10:30+01:00").replace("2027-01-02", '"Jan 2, 2027"'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_as_users_save_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == RIGHT


def test_times_may_be_numbers_or_left_out(tmp_path):
    assert [each[:2] for each in read(tmp_path, "file,time\na,10\nb,9")] == [("b", 9), ("a", 10)]
    assert read(tmp_path, "file\nb\na") == [("b", 1, None, False), ("a", 2, None, False)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2027-01-02", "01/02/2027", "line 3, time: .* two readings"),
        ("2027-01-02", "", "line 3, time: write it like"),
        ("2027-03-14 ", "", "line 2, time: write it like"),
        ("0.5", "50", "line 3, fill: "),
        ("0.5", "0,5", "line 3: has 5 cells"),
        ("yes", "maybe", "line 3, baseline: write yes or no"),
        ("b/2.csv", "a 1.csv", "line 3, file: .* twice"),
        ("baseline", "reference", "column 'reference': name it baseline"),
        ("file,", "what,", "no header"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, CLEAN.replace(old, new))
