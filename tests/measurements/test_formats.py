import pickle
import struct
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import pyuff
from nptdms import ChannelObject, TdmsWriter
from scipy.io import savemat

from vibscan.measurements.matching import read_frf
from vibscan.measurements.reading import read_measurement, read_time_record
from vibscan.values.errors import InputError
from vibscan.values.frf import Channel

VALUES = np.random.default_rng(0).normal(size=(61, 2)).round(4)
TIMES = np.arange(61) / 200
H = VALUES[:, 0] + 1j * VALUES[:, 1]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(name, **options):
    found = read_time_record(name, **options)
    np.testing.assert_allclose(found.values, VALUES, rtol=1e-6)
    assert found.rate == pytest.approx(200)
    return found


def save_mat(name, variables, version):
    if version != "7.3":
        return savemat(name, variables, format=version)
    with h5py.File(name, "w", userblock_size=512) as file:
        for key, value in variables.items():
            array = np.ascontiguousarray(np.atleast_2d(value).T)
            pair = [("real", float), ("imag", float)]
            file[key] = array.view(pair) if np.iscomplexobj(array) else array
    with Path(name).open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def test_an_npy_file_stays_on_disk_and_unchanged():
    np.save("a.npy", np.c_[TIMES, VALUES].T)
    assert isinstance(check("a.npy").values, np.memmap)
    np.save("a.npy", [[1, 2], [np.inf, 0], [3, -4]])
    assert np.isnan(read_time_record("a.npy", rate=1).values[1, 0])
    assert np.isinf(np.load("a.npy")[1, 0])
    np.savez("a.npz", data=VALUES, fs=200)
    check("a.npz")


@pytest.mark.parametrize("version", ["4", "5", "7.3"])
def test_matlab(version):
    save_mat("a.mat", {"acc": VALUES.T, "t": TIMES, "gains": [1.0, 2.0]}, version)
    check("a.mat")
    save_mat("a.mat", {"x": VALUES[:, 0], "y": VALUES[:, 1], "Fs": 200.0}, version)
    check("a.mat", variable="x,y")
    for variable in (None, "z"):
        with pytest.raises(InputError, match=r"give --variable.*x \(61 × 1\), y"):
            read_time_record("a.mat", variable=variable)
    save_mat("a.mat", {"H": H, "f": 100 * TIMES}, version)
    found = read_measurement("a.mat")
    assert (found.kind, found.step, list(found.values[:, 0])) == ("frf", 0.5, list(H))


def test_a_matlab_struct():
    savemat("a.mat", {"run": {"data": VALUES, "dt": 0.005, "who": "AB"}})
    assert check("a.mat").channels == ("run.data 1", "run.data 2")


@pytest.mark.parametrize("version", ["5", "7.3"])
def test_an_array_of_structs_and_a_rate_further_in(version):
    if version == "5":
        structs = np.array([(each,) for each in VALUES.T], [("data", object)])
        savemat("a.mat", {"ch": structs, "info": {"Fs_Hz": 200}, "other": {"x": TIMES, "fs": 1}})
    else:
        save_mat("a.mat", {"info/Fs_Hz": 200, "other/x": TIMES, "other/fs": 1}, version)
        with h5py.File("a.mat", "r+") as file:
            made = [file.create_dataset(f"#refs#/{n}", data=VALUES[:, [n]]).ref for n in (0, 1)]
            file["ch/data"] = np.array([made], h5py.ref_dtype)
    assert check("a.mat", variable="ch.*.data").channels == ("ch.1.data", "ch.2.data")
    assert read_time_record("a.mat", variable="other.x").rate == 1


def test_simulinks_struct_and_numpys_dates():
    savemat("a.mat", {"out": {"time": TIMES, "signals": {"values": VALUES}}})
    check("a.mat")
    dates = np.datetime64("2026-03-04") + np.arange(61) * np.timedelta64(5, "ms")
    np.savez("a.npz", acc=VALUES, when=dates, about={"who": "AB"})
    check("a.npz")


def test_a_workbook():
    frame = pd.DataFrame({"Time (s)": TIMES, "a [g]": VALUES[:, 0], "b": VALUES[:, 1]})
    with pd.ExcelWriter("a.xlsx") as book:
        pd.DataFrame({"Notes": ["windy"]}).to_excel(book, sheet_name="About")
        frame.to_excel(book, sheet_name="One", startrow=2, startcol=1, index=False)
    assert check("a.xlsx").units == ("g", "")
    with pd.ExcelWriter("a.xlsx") as book:
        (2 * frame).to_excel(book, sheet_name="One")
        frame.to_excel(book, sheet_name="Two")
    check("a.xlsx", variable="Two")
    with pytest.raises(InputError, match="sheets One, Two"):
        read_time_record("a.xlsx")


def test_tdms():
    def group(name, step):
        properties = {"wf_increment": step, "unit_string": "g"}
        return [ChannelObject(name, "ab"[n], VALUES[:, n].copy(), properties) for n in (0, 1)]

    with TdmsWriter("a.tdms") as writer:
        writer.write_segment(group("fast", 0.005) + group("slow", 0.5))
    assert check("a.tdms", variable="fast").units == ("g", "g")
    with pytest.raises(InputError, match="groups fast, slow"):
        read_time_record("a.tdms")
    check("a.tdms", variable="fast/a,fast/b")


def test_tdms_in_milliseconds_beside_a_slow_channel(caplog):
    properties = {"wf_increment": 5.0, "wf_xunit_string": "ms"}
    channels = [ChannelObject("log", "ab"[n], VALUES[:, n].copy(), properties) for n in (0, 1)]
    with TdmsWriter("a.tdms") as writer:
        writer.write_segment(
            [*channels, ChannelObject("log", "T", np.ones(3), {"wf_increment": 1})]
        )
    check("a.tdms")
    assert caplog.messages == ["Note: a.tdms: left out, as far shorter: log/T"]


def lvm(name, starts, times, timed=False, step="0,005"):
    lines = ["LabVIEW Measurement|", "X_Columns|One", "***End_of_Header***|"]
    for rows, start, time in zip((VALUES[:30], VALUES[30:]), starts, times, strict=True):
        lines += ["", "Channels|2|", f"Time|{time}|{time}|", f"X0|{start}|{start}|"]
        lines += [f"Delta_X|{step}|{step}|", "***End_of_Header***|", "X_Value|a|b|Comment", ""]
        lines += [f"{start + n / 200 if timed else ''}|{a}|{b}" for n, (a, b) in enumerate(rows)]
    Path(name).write_text("\n".join(lines).replace("|", "\t").replace(".", ","))


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize(
    ("starts", "times"), [((0, 0.25), ["9:00:00"] * 2), ((0, 0), ["23:59:59,9", "00:00:00,15"])]
)
def test_a_pause_between_lvm_segments_is_a_gap(starts, times, timed):
    lvm("a.txt", starts, times, timed)
    found = read_time_record("a.txt")
    np.testing.assert_array_equal(found.values, np.insert(VALUES, [30] * 20, np.nan, axis=0))
    assert found.rate == 200


def test_a_rate_replaces_a_rounded_step_and_a_pickle_is_not_opened():
    lvm("a.lvm", (0, 0), ["9:00:00"] * 2, step="0,000020")
    Path("a.lvm.pkl").write_bytes(pickle.dumps([])[:-1])
    assert "rounded by up to 2.5 %" in read_measurement("a.lvm").notes[1]
    assert read_time_record("a.lvm", rate=51200).rate == 51200


def test_an_lvm_file_with_fewer_columns_than_channels_is_refused():
    lvm("a.lvm", (0, 0), ["9:00:00"] * 2)
    Path("a.lvm").write_text(
        Path("a.lvm").read_text().replace("Comment", "c").replace("s\t2", "s\t3")
    )
    with pytest.raises(InputError, match="do not hold the 3 channels"):
        read_measurement("a.lvm")


@pytest.mark.parametrize(("separator", "timed"), [("\t", True), ("\t", False), (",", True)])
def test_an_lvm_files_rows_count_over_its_header(tmp_path, separator, timed):
    lines = ["LabVIEW Measurement|", "X_Columns|No", "***End_of_Header***|"]
    for rows in (range(30), range(30, 61)):
        lines += ["|", "Channels|1", "Samples|5|5|", "Y_Unit_Label|N|g|"]
        lines += ["Delta_X|1|1|" if timed else "Delta_X|0.005|0.005|", "***End_of_Header***|"]
        lines += ["X_Value|a|b|Comment"]
        lines += [f"{TIMES[n] if timed else ''}|{VALUES[n, 0]}|{VALUES[n, 1]}" for n in rows]
    (tmp_path / "a.lvm").write_text(" \n".join(lines).replace("|", separator) + separator + "done")
    found = check("a.lvm")
    assert (found.channels, found.units) == (("a", "b"), ("N", "g"))


def universal(name, data, axis, code, binary, **more):
    ends = {"rsp_node": 1, "rsp_dir": 3, "ref_node": 2, "ref_dir": -1}
    dataset = {"type": 58, "binary": binary, "func_type": code, "data": data, "x": axis}
    pyuff.UFF(name).write_sets(dataset | ends | {"orddenom_spec_data_type": 13} | more, mode="add")


def test_universal_files_of_another_writer():
    for node in (0, 1):
        universal("a.uff", VALUES[:, node], TIMES, 1, 0, rsp_node=node + 1)
    names = {"ref_ent_name": "F", "rsp_ent_name": "A", "ordinate_spec_data_type": 11}
    universal(
        "a.uff",
        H,
        100 * TIMES,
        4,
        0,
        ordinate_axis_units_lab="mm/s",
        orddenom_axis_units_lab="N",
        **names,
    )
    assert check("a.uff").channels == ("1+Z", "2+Z")
    frf, _ = read_frf("a.uff", [Channel("F", "A")])
    assert frf.quantity == "mobility"
    np.testing.assert_allclose(frf.values[:, 0], H / 1000)


def test_universal_records_in_blocks_sampled_in_turn_beside_a_tachometer():
    for rows in (slice(30), slice(30, None)):
        for node in (0, 1):
            universal(
                "a.txt", VALUES[rows, node], TIMES[rows] + node / 1e4, 1, 0, rsp_node=node + 1
            )
    universal("a.txt", TIMES[::2], TIMES[::2], 1, 0, rsp_node=9)
    check("a.txt", variable="1+Z,2+Z")
    with pytest.raises(InputError, match=r"differ in their axes.*some of 1\+Z, 2\+Z, 9\+Z"):
        read_measurement("a.txt")


def binary(order, layout, points=61):
    kind = {"f": 2, "d": 4, "ff": 5, "dd": 6}[layout[1:]]
    rows = np.c_[TIMES**2, VALUES][:, : len(layout)]
    body = b"".join(struct.pack("<>"[order - 1] + layout, *row) for row in rows)
    header = ["    -1", f"    58b{order:6}     2          11{len(body):12}", *["NONE"] * 5]
    header += [f"{4:5}{1:10}{1:5}{0:10}" + f" {'F':10}{1:10}{1:4} {'A':10}{2:10}{1:4}"]
    header += [f"{kind:10}{points:10}{0:10}" + "  0.00000E+00" * 3]
    header += [f"{code:10}    0    0    0 NONE" for code in (18, 8, 13, 0)]
    return "\r\n".join([*header, ""]).encode() + body + b"    -1\r\n"


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("layout", ["ff", "fd", "fff", "fdd", "ddd"])
def test_each_binary_layout_with_an_uneven_axis(tmp_path, order, layout):
    (tmp_path / "a.unv").write_bytes(binary(order, layout))
    found = read_measurement("a.unv")
    np.testing.assert_allclose(found.values[:, 0], H if layout[2:] else H.real, rtol=1e-6)
    np.testing.assert_allclose(found.axis, TIMES**2, rtol=1e-6)


def test_a_universal_files_system_of_units_is_made_si(tmp_path):
    inches = (
        b"    -1\n   164\n         7Inch\n  3.937007874D+01  2.248089431D-01  1.8D+00\n    -1\n"
    )
    (tmp_path / "a.unv").write_bytes(inches + binary(1, "fdd"))
    frf, _ = read_frf("a.unv", [Channel("A", "F")])
    np.testing.assert_allclose(frf.values[:, 0], H * 0.0254 / 4.4482216, rtol=1e-7)


@pytest.mark.parametrize("points", [50, 70])
def test_a_universal_file_that_contradicts_its_header_is_refused(tmp_path, points):
    universal("a.uff", H, TIMES, 4, 0)
    text = (tmp_path / "a.uff").read_bytes().replace(b"        61", b"%10d" % points)
    for content in (text, binary(1, "fdd", points)):
        (tmp_path / "a.uff").write_bytes(content)
        with pytest.raises(InputError, match=f"function 1: does not hold the {points} points"):
            read_measurement("a.uff")


@pytest.mark.parametrize("suffix", ["npy", "npz", "mat", "tdms", "lvm", "uff", "xlsx", "csv"])
@pytest.mark.parametrize("content", [b"", bytes(range(256))], ids=["empty", "noise"])
def test_a_damaged_file_is_named(tmp_path, suffix, content):
    (tmp_path / f"a.{suffix}").write_bytes(content)
    with pytest.raises(InputError, match=f"^a.{suffix}: "):
        read_measurement(f"a.{suffix}")
