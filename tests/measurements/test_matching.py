import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vibscan.measurements.frf_csv import write_frf
from vibscan.measurements.mapping import ColumnMap
from vibscan.measurements.matching import read_frf
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel, Frf

SAMPLE = Path(__file__).parents[3] / "shared/data/tank_other_solver/a_1.csv"
CHANNELS = (Channel("F", "A"), Channel("F", "Süd"))
HEADER = "frequency_hz,F_A_re,F_A_im,F_Süd_re,F_Süd_im"
ROWS = ["10,1.5,-2,0,3e-09", "10.5,-0.25,0,4,5", "1200,7,8.125,-9.5E+2,1"]
CLEAN = "\n".join([HEADER, *ROWS, ""])
HERTZ, VALUES = [10, 10.5, 1200], [[1.5 - 2j, 3e-9j], [-0.25, 4 + 5j], [7 + 8.125j, -950 + 1j]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def from_content(content, channels=CHANNELS):
        Path("a.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_frf("a.csv", channels)

    return from_content


def each_row(change, text=CLEAN):
    return "\n".join(change(line) for line in text.splitlines())


def without_signal(cell):
    return "\n".join([HEADER, *(f"{row.rsplit(',', 2)[0]},{cell},{cell}" for row in ROWS)])


FORMS = {
    "clean": CLEAN,
    "a row of units": "\n".join([HEADER, "Hz,m/N,m/N,m/N,m/N", *ROWS]),
    "closing words": CLEAN + "End of data\n",
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": each_row(lambda line: "   " + line.replace(",", "   ") + " "),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "quoted decimal commas": each_row(lambda line: '"' + line.replace(";", '","') + '"', GERMAN),
    "both decimal signs": GERMAN.replace("-9,5E", "-9.5E"),
    "upper case": CLEAN.upper(),
    "spaces in names": CLEAN.replace("frequency_hz", "Frequency (Hz)").replace("_", " "),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,,\n"),
    "empty columns": each_row(lambda line: f",{line},,"),
    "title": b'Tank 3, 20 \xb0C, 5" pipe\n2027,1,4\nColumns;frequency_hz\n\n' + CLEAN.encode(),
    "comments": f"# frequency_hz is in hertz\n# {CLEAN}# the end\n",
    "reordered": each_row(lambda line: ",".join(line.split(",")[::-1])),
    "unsorted": "\n".join([HEADER, ROWS[2], ROWS[0], ROWS[1]]),
    "row numbers": "\n".join([f",{HEADER}", *(f"{n},{row}" for n, row in enumerate(ROWS))]),
    "typeset": CLEAN.replace(",-", ",\N{NO-BREAK SPACE}\N{MINUS SIGN}"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_users_save_it_gives_the_same_values(read, form):
    frf, silent = read(FORMS[form])
    assert (frf.channels, silent) == (CHANNELS, [])
    np.testing.assert_allclose(frf.hertz, HERTZ, rtol=1e-14)
    np.testing.assert_allclose(frf.values, VALUES, rtol=1e-14)


@pytest.mark.parametrize("cell", ["", "0", "-0.0"])
def test_a_channel_without_a_signal_is_named_and_an_absent_one_is_not(read, cell):
    frf, silent = read(without_signal(cell), (Channel("G", "A"), *CHANNELS))
    assert frf.channels == CHANNELS[:1]
    assert silent == ["left out of a.csv, as empty or all zero: F_Süd"]
    np.testing.assert_allclose(frf.values, np.array(VALUES)[:, :1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows of numbers"),
        ("\n".join(ROWS), "no header; .*frequency_hz"),
        (HEADER, "no rows of numbers"),
        (b"PK\3\4\0\0\x08\0", "not a text file"),
        (CLEAN.encode("cp1252"), "save the file as UTF-8"),
        ("Title\n\n" + CLEAN.replace("-0.25", "NaN"), "line 5, column 'F_A_re': 'NaN' is not"),
        (CLEAN.replace("-0.25", "-inf"), "line 3, column 'F_A_re'"),
        (CLEAN.replace("-0.25", "True"), "line 3, column 'F_A_re'"),
        (CLEAN.replace("-0.25", ""), "line 3, column 'F_A_re': the cell is empty"),
        (CLEAN.replace("10.5", "#N/A"), "line 3, column 'frequency_hz': '#N/A'"),
        (CLEAN.replace("10.5", "####"), "line 3, column 'frequency_hz'"),
        (CLEAN[:-3], "line 4, column 'F_Süd_im': the cell is empty"),
        (CLEAN + CLEAN, "line 2 and line 6: 10 Hz is given twice"),
        (CLEAN.replace("10.5", '"10.5'), "quotation mark"),
        (CLEAN.replace(".", ","), "line 2: column 6 has no name.*decimal"),
        (CLEAN.replace("1200", '"1,200"'), "line 4, .*'1,200' .* decimal point"),
        (GERMAN.replace("1200", "1.200"), "line 4, .*'1.200' .* decimal comma"),
        (without_signal("").replace(",", " "), "line 2, column 'F_Süd_re': the cell is empty"),
        (CLEAN.replace("1200", "10"), "line 2 and line 4: 10 Hz is given twice"),
        (CLEAN.replace("1200", "-1"), "line 4, .*0 Hz or more"),
        (each_row(lambda line: line.rsplit(",", 1)[0]), "F_Süd_im is missing"),
        (CLEAN.replace("Süd", "B"), "column 'F_B': not a channel.*F_A, F_Süd"),
        (CLEAN.replace("Süd", "a"), "F_A is given twice"),
        ("frequency_hz,F_A_re,F_A_im\n1,0,0", "no channel has a signal"),
    ],
)
def test_a_fault_is_named_with_its_place(read, content, message):
    with pytest.raises(InputError) as caught:
        read(content)
    assert re.fullmatch(f"a.csv.*{message}.*", str(caught.value))


def test_names_that_differ_only_in_case_or_punctuation_stay_apart(read):
    channels = (Channel("1", "11"), Channel("11", "1"), Channel("F", "a"), Channel("F", "A"))
    frf, _ = read("frequency_hz,11 1 RE,11 1 IM,F_A_re,F_A_im\n5,1,2,3,4", channels)
    assert frf.channels == (channels[1], channels[3])
    with pytest.raises(InputError, match="may be F_a or F_A"):
        read("frequency_hz,f_a_re,f_a_im\n5,1,2", channels)


@pytest.mark.parametrize(
    ("limit", "value"),
    [("table.MAX_LINE", 20), ("signals.MAX_VALUES", 14), ("table.MAX_COLUMNS", 3)],
)
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit, value):
    monkeypatch.setattr(f"vibscan.measurements.{limit}", value)
    with pytest.raises(InputError, match="export a part"):
        read(CLEAN)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(1, 6), st.integers(-18, 3), st.permutations(CHANNELS))
def test_what_is_written_is_read(tmp_path_factory, lines, decades, channels):
    values = np.random.default_rng(lines).normal(size=(lines, 4)).view(complex) * 10.0**decades
    path = tmp_path_factory.mktemp("frf") / "a.csv"
    write_frf(path, Frf(np.arange(lines) / 3, values, tuple(channels)))
    frf, _ = read_frf(path, CHANNELS, ColumnMap(quantity="mobility"))
    np.testing.assert_allclose(frf.values[:, [*map(CHANNELS.index, channels)]], values, rtol=1e-8)
    assert frf.quantity == "mobility"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, len(CLEAN)), st.text('\n\r\t ,;."#e-1x', max_size=4))
def test_a_spoilt_file_is_read_or_refused_with_a_message(tmp_path_factory, place, inserted):
    path = tmp_path_factory.getbasetemp() / "spoilt.csv"
    path.write_bytes((CLEAN[:place] + inserted + CLEAN[place + 1 :]).encode())
    try:
        frf, _ = read_frf(path, CHANNELS)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert np.isfinite(frf.values).all() and (np.diff(frf.hertz) > 0).all()


@pytest.mark.skipif(not SAMPLE.exists(), reason="needs ../shared/data/tank_other_solver")
def test_another_solvers_file_is_read_as_pandas_reads_it():
    theirs = pd.read_csv(SAMPLE).to_numpy()
    frf, _ = read_frf(SAMPLE, [Channel(f"LC{c}", f"S{n}") for c in (1, 2) for n in (1, 2, 3, 4)])
    np.testing.assert_allclose(frf.values, theirs[:, 1::2] + 1j * theirs[:, 2::2], rtol=1e-14)
    np.testing.assert_allclose(frf.hertz, theirs[:, 0], rtol=1e-14)


def test_stated_units_give_the_quantity_and_are_made_si(read):
    frf, _ = read("Freq [kHz],F_A mag (dB re 1 g/N),F_A phase (deg)\n0.5,20,30\n1,0,-45")
    assert (frf.quantity, list(frf.hertz)) == ("accelerance", [500, 1000])
    right = [10 * (3**0.5 + 1j) / 2, (1 - 1j) / 2**0.5]
    np.testing.assert_allclose(frf.values[:, 0], 9.80665 * np.array(right))
    with pytest.raises(InputError, match="holds accelerance, not mobility"):
        read_frf("a.csv", CHANNELS, ColumnMap(quantity="mobility"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("frequency_hz,F_A_re (V/V),F_A_im (V/V)\n1,2,3", "F_A is in 'V/V'"),
        ("frequency_hz,F_A\n1,2\n2,3", "has no phases"),
        ("frequency_hz,F_A_re,F_A_im,coherence\n1,2,3,1", "'coherence': not a channel"),
    ],
)
def test_responses_that_no_fit_can_use_are_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
