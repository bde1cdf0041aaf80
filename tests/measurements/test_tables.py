from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vibscan.measurements import table
from vibscan.measurements.reading import read_measurement, read_time_record
from vibscan.values.errors import InputError

VALUES = np.random.default_rng(0).normal(size=(60, 2)).round(4)
TIMES = np.arange(60) / 100
H = VALUES[:, 0] + 1j * VALUES[:, 1]
MIDNIGHT = [datetime(2026, 2, 1, 23, 59, 59, 800_000) + timedelta(seconds=t) for t in TIMES]


def text(header, *columns, separator=","):
    rows = (separator.join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([header, *rows, ""])


def record(header="time,a,b", times=TIMES, separator=","):
    return text(header, times, *VALUES.T, separator=separator)


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "a.txt").write_text(content, encoding="utf-8")
        return tmp_path / "a.txt"

    return write


RECORDS = {
    "clean": record(),
    "no header": record(""),
    "a title and no header": record("Tank 3\n"),
    "milliseconds": record("Time [ms],a,b", TIMES * 1000),
    "a row of units": record("t,a,b\nms,g,m/s²", TIMES * 1000),
    "German": record("Zeit (s);a;b", separator=";").replace(".", ","),
    "spaces": record("Time (s) a (g) b (g)", separator="  "),
    "NumPy's header": record("# time a b", separator=" "),
    "a preamble": record("Rate,100\nSerial,7\n\ntime,a,b"),
    "numbered channels": record("time,1,2"),
    "the time last": text("a,b,time_s", *VALUES.T, TIMES),
    "newest first": text("time,a,b", TIMES[::-1], *VALUES[::-1].T),
    "a counter": text("Sample,Time,a,b", range(60), TIMES, *VALUES.T),
    "a column of words": text("state,time,a,b", ["ok"] * 60, TIMES, *VALUES.T),
    "a rare remark": record("time,a,b,Comment").replace("\n0.1,", ",a lorry\n0.1,"),
    "full-width digits": record().replace("0", "０"),
    "a title of numbers": record("2027,1,4\ntime,a,b"),
    "a logger's rows": text(
        "TIMESTAMP,RECORD,a,b\nTS,RN,g,g\n,,Smp,Smp", MIDNIGHT, range(60), *VALUES.T
    ),
    "two clocks": text("time,seconds_elapsed,a,b", 1e9 * TIMES, TIMES, *VALUES.T),
    "a time for each": text("Time 0,a,Time 1,b", TIMES, VALUES[:, 0], TIMES, VALUES[:, 1]),
    "pandas": pd.DataFrame({"t": TIMES, "a": VALUES[:, 0], "b": VALUES[:, 1]}).to_csv(),
    "pandas without names": pd.DataFrame(np.c_[TIMES, VALUES]).to_csv(),
    "ISO stamps": record("when,a,b", MIDNIGHT),
    "local stamps": record("when,a,b", [f"{t:%d/%m/%Y %I:%M:%S.%f %p}" for t in MIDNIGHT]),
    "month names": record("when,a,b", [f"{t:%d %b %Y %H:%M:%S.%f}" for t in MIDNIGHT]),
    "a zone": record("when,a,b", [f"{t:%Y-%m-%d %H:%M:%S.%f} UTC" for t in MIDNIGHT]),
    "dotted stamps": record("when,a,b", [f"{t:%Y-%m-%dT%H.%M.%S.%f}" for t in MIDNIGHT]),
    "a phone's clock": record(times=[f"{t:%H:%M:%S:%f}"[:-3] for t in MIDNIGHT]),
    "minutes": record(times=[f"12:{t:06.3f}" for t in TIMES]),
    "durations": record(times=pd.to_timedelta(TIMES, "s")),
    "a timetable": record(times=[f"{t:g} sec" for t in TIMES]),
    "stamps between spaces": record("timestamp a b", MIDNIGHT, " "),
    "stamps over no units": record("when,a,b\n,-,-", MIDNIGHT),
    "ms since 1970": record(times=1772618400000 + 10 * np.arange(60)),
    "Excel's days": record(times=46085.5 + TIMES / 86400),
    "µs in another encoding": record("Time (\ufffds),a,b", 1e6 * TIMES),
    "a slash before the unit": record("t / ms,a / g,b / g", 1000 * TIMES),
    "catman": record(
        "CHANNELS: 3\n\nTime 1 - default\ta\tb\nms\tg\tg\n"
        + "".join(f"{cell}\t{cell}\t{cell}\n" for cell in ["04.03.26 10:00:00", *["MX840"] * 5]),
        1000 * TIMES,
        "\t",
    ),
    "a phone's counters": text(
        "loggingTime(txt),loggingSample(N),sinceReboot_time(s),a,b",
        *(MIDNIGHT, range(60), TIMES, *VALUES.T),
    ),
    "rows of properties": record("Time,a,b\nSensitivity,99.7,101.1\nUnit,g,g"),
    "a table in the titles": record("Report\n" * 10 + "Ch,Gain,Range\n1,10,5\n\ntime,a,b"),
    "a logger's comments": record(";Title, X2\n;Headers, time,a,b") + ";shutdown: switched off",
    "a repeated header": record().replace("\n0.3,", "\ntime,a,b\n0.3,"),
    "a summary": record() + "\nMax,1,2\nMean,0.1,0.2",
    "a rate in the title": text("Sampling rate: 100 Hz\na,b", *VALUES.T),
    "a rate in kHz": text("Sample Rate (kHz),0.1\nx_ms,y_ms", *VALUES.T),
    "a step in the title": text("dt:\n0.010000\ndata:", *VALUES.T, separator="\t"),
    "times over the title": record("# fs = 2048\ntime,a,b"),
    "date and time": record("Date,Time,a,b", [f"{t:%d.%m.%Y,%H:%M:%S.%f}" for t in MIDNIGHT]),
}


@pytest.mark.parametrize("form", RECORDS)
def test_a_record_as_users_save_it(file, form):
    found = read_time_record(file(RECORDS[form]))
    np.testing.assert_array_equal(found.values, VALUES)
    assert found.rate == pytest.approx(100, rel=1e-6)


def test_names_units_and_the_choice_of_channels(file):
    found = read_time_record(file(record("Time (s),Top (north) [g],Base (m/s^2)")), channels=[2, 1])
    assert (found.channels, found.units) == (("Base", "Top (north)"), ("m/s^2", "g"))
    np.testing.assert_array_equal(found.values, VALUES[:, ::-1])


@pytest.mark.parametrize(
    "content",
    [
        text("", VALUES[:, 0]),
        text("S", VALUES[:, 0]),
        text("a", VALUES[:, 0]).replace(".", ","),
        *(
            text(f"{title}\na", VALUES[:, 0])
            for title in ("fs: 25,600 Hz", "fs: 25 600", "dt = 10", "fs = 5 MHz", "fs=1\nfs=2")
        ),
        text("", range(60), VALUES[:, 0]),
        text("time,a", range(0, 600, 10), VALUES[:, 0]),
        text("", range(0, 600, 10), VALUES[:, 0]),
    ],
)
def test_a_record_without_times_needs_its_rate(file, content):
    with pytest.raises(InputError, match="give --rate"):
        read_time_record(file(content))
    np.testing.assert_array_equal(read_time_record(file(content), rate=100).values, VALUES[:, :1])


def test_missing_rows_and_cells_are_gaps(file, monkeypatch):
    monkeypatch.setattr(table, "BATCH", 7)
    rows, right = record().splitlines(), VALUES.copy()
    rows[1], rows[41] = f"0,,{VALUES[0, 1]}", f"0.4,{VALUES[40, 0]},NaN"
    del rows[21:25]
    right[20:24] = right[0, 0] = right[40, 1] = np.nan
    np.testing.assert_array_equal(read_time_record(file("\n".join(rows))).values, right)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(20, 700), st.floats(0, 0.1), st.integers(1, 480), st.integers(0, 15))
def test_rounding_and_jitter_are_no_gaps(tmp_path_factory, rate, jitter, first, lost):
    rows = np.delete(np.arange(500), range(first, first + lost))
    times = (rows + np.random.default_rng(rate).uniform(-jitter, jitter, len(rows))) / rate
    path = tmp_path_factory.getbasetemp() / "jitter.csv"
    path.write_text(text("time,a", times.round(3 if rate < 300 else 4), np.cos(rows)))
    found = read_time_record(path)
    assert found.rate == pytest.approx(rate, rel=1e-3)
    np.testing.assert_array_equal(np.flatnonzero(np.isfinite(found.values)), rows)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (record(times=TIMES**1.2), {}, r"line \d+: the time steps are uneven.*resample"),
        (record(times=TIMES**1.2), {"rate": 100}, "uneven"),
        (record(times=TIMES % 0.3), {}, "line 32: the time steps are uneven"),
        (record().replace("0.59,", "590,"), {}, "line 61: the time leaps"),
        (record().replace("\n0.3,", "\n,"), {}, "line 32: the time is missing"),
        (record().replace("\n0.3,", "\nx,"), {}, "line 32, column 'time': 'x'"),
        (record().replace("\n0.0,", "\n#REF!,"), {}, "line 2, column 'time': '#REF!'"),
        (record(times=[f"{t} h" for t in TIMES]), {}, "such as '0.59 h,.*units in the header"),
        (record("time,a,b\n-0.01,1.5-,(2.5)"), {}, "line 2, column 'a': '1.5-'"),
        (record(), {"rate": 128}, "sampled at 100 Hz, not 128"),
        (record(), {"rate": 0}, "--rate"),
        (record(), {"channels": [3]}, "from 1 to 2"),
        (record(), {"variable": "a"}, "leave out --variable"),
        (record("Hz,a,b"), {}, "holds frequency responses"),
        ("\n0,5\n0,25\n-1,5", {"rate": 1}, "one number or two"),
    ],
)
def test_a_fault_names_its_cure(file, content, options, message):
    with pytest.raises(InputError, match=f"a.txt.*{message}"):
        read_time_record(file(content), **options)


def test_a_clock_may_wander_but_not_change_its_rate(file):
    count = np.arange(5000)
    steps = 0.01 + np.random.default_rng(1).normal(0, 1e-4, len(count))
    found = read_time_record(file(text("time,a", steps.cumsum(), np.cos(count))))
    assert (len(found.values), found.rate) == (5000, pytest.approx(100, rel=1e-3))
    with pytest.raises(InputError, match="uneven"):
        read_time_record(file(text("time,a", (steps + 1e-7 * count).cumsum(), np.cos(count))))


def test_a_title_tells_that_bare_times_are_milliseconds(file):
    assert read_time_record(file(record("fs = 2000\ntime,a,b", 50 * TIMES))).rate == 2000


def test_a_summary_among_the_rows_is_refused(file):
    with pytest.raises(InputError, match="line 32, column 'time': 'Max'"):
        read_time_record(file(record().replace("\n0.3,", "\nMax,")))


def test_long_rows_are_channels(file):
    path = file(text("", *np.tile(VALUES, (2, 1))))
    np.testing.assert_array_equal(read_time_record(path, rate=1).values[60:], VALUES)


def test_unnamed_frequencies_may_follow_complex_responses(file):
    found = read_measurement(file(text("", H, TIMES)))
    assert (found.step, list(found.values[:, 0]), len(found.names)) == (0.01, list(H), 1)


def test_a_given_rate_replaces_coarse_times(file):
    path = file(text("time,a", np.arange(3000) // 100, np.cos(np.arange(3000))))
    assert read_time_record(path, rate=100).values.shape == (3000, 1)


DB, DEGREES = 20 * np.log10(abs(H)), np.degrees(np.angle(H))


@pytest.mark.parametrize(
    ("header", "columns", "form"),
    [
        ("Hz,H1_re,H1_im", [H.real, H.imag], None),
        ("f (Hz),Im(H1),Re(H1)", [H.imag, H.real], None),
        ("Frequency,Real part,Imaginary part,Coherence", [H.real, H.imag, TIMES], None),
        ("Frequency,H1", [H], None),
        ("", [[f"{h.real} {h.imag:+}i" for h in H]], None),
        ("Frequency,H1 Magnitude,H1 Phase", [abs(H), np.angle(H)], None),
        ("Frequency,|H1|,Phase", [abs(H), DEGREES], None),
        ("Frequency,H1 (dB),H1 (deg)", [DB, DEGREES], None),
        ("freq_hz,H1_mag_db,H1_phase_deg", [DB, DEGREES], None),
        ("", [H.real, H.imag], "real-imaginary"),
        ("", [DB, DEGREES], "db-phase"),
    ],
)
def test_each_form_of_a_response(file, header, columns, form):
    found = read_measurement(file(text(header, 5 + np.arange(60), *columns)), form=form)
    assert (found.kind, found.step, found.axis[0]) == ("frf", 1, 5)
    np.testing.assert_allclose(found.values, H[:, None])


@pytest.mark.parametrize(
    ("columns", "message"),
    [([DB, DEGREES], "add \\(dB\\)"), ([abs(H), 30 * TIMES], "degrees or in radians")],
)
def test_an_unnamed_unit_is_not_guessed(file, columns, message):
    with pytest.raises(InputError, match=message):
        read_measurement(file(text("Hz,Magnitude,Phase", TIMES, *columns)))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(0, 60), st.text('\n\t ,;."#e-1x:', max_size=4))
def test_a_spoilt_record_is_read_or_refused_for_a_reason(tmp_path_factory, place, inserted):
    path, clean = tmp_path_factory.getbasetemp() / "spoilt.csv", record()[:150]
    path.write_text(clean[:place] + inserted + clean[place + 1 :])
    try:
        assert read_measurement(path).values.size
    except InputError as error:
        assert error.__cause__ is None
