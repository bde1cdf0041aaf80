"""A record [sample, channel] in each format, written by other libraries than those that read it."""

from functools import partial
from pathlib import Path

import numpy as np
import pyuff
from nptdms import ChannelObject, TdmsWriter
from openpyxl import Workbook
from scipy.io import savemat

from speed.inputs import RATE


def _table(values: np.ndarray) -> tuple[list[str], np.ndarray]:
    names = ["Time (s)", *(f"A{n} (g)" for n in range(values.shape[1]))]
    return names, np.column_stack([np.arange(len(values)) / RATE, values])


def _text(path: Path, head: str, rows: np.ndarray, separator: str) -> None:
    forms = ["%.8f", *["%.6g"] * (rows.shape[1] - 1)]
    np.savetxt(path, rows, forms, separator, header=head, comments="")


def csv(path: Path, values: np.ndarray) -> None:
    names, rows = _table(values)
    _text(path, ",".join(names), rows, ",")


def lvm(path: Path, values: np.ndarray) -> None:
    (names, rows), count = _table(values), values.shape[1]
    head = ["LabVIEW Measurement|", "Decimal_Separator|.", "X_Columns|One", "***End_of_Header***|"]
    head += ["", f"Channels|{count}", "Samples" + f"|{len(values)}" * count]
    head += ["X0" + "|0" * count, "Delta_X" + f"|{1 / RATE}" * count, "***End_of_Header***|"]
    head += ["|".join(["X_Value", *names[1:], "Comment"])]
    _text(path, "\n".join(head).replace("|", "\t"), rows, "\t")


def xlsx(path: Path, values: np.ndarray) -> None:
    (names, rows), book = _table(values), Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [names, *rows.round(8).tolist()]:
        sheet.append(row)
    book.save(path)


def uff(path: Path, values: np.ndarray, binary: int = 0) -> None:
    common = {"type": 58, "binary": binary, "func_type": 1, "x": np.arange(len(values)) / RATE}
    common |= {"rsp_dir": 3, "ref_node": 0, "ref_dir": 0, "orddenom_spec_data_type": 0}
    records = [common | {"rsp_node": n, "data": data} for n, data in enumerate(values.T.copy(), 1)]
    for record in records:
        pyuff.UFF(str(path)).write_sets(record, mode="add")


def tdms(path: Path, values: np.ndarray) -> None:
    with TdmsWriter(path) as writer:
        for second in np.split(values, len(values) // RATE):  # as a logger appends them
            columns, step = enumerate(second.T.copy()), {"wf_increment": 1 / RATE}
            writer.write_segment([ChannelObject("log", f"A{n}", x, step) for n, x in columns])


# By ending: the writer, and a peer with the code by which it reads `path`.
FORMATS = {
    "csv": (csv, "pandas", "pandas.read_csv(path)"),
    "xlsx": (xlsx, "pandas", "pandas.read_excel(path, engine='calamine')"),
    "uff": (uff, "pyuff", "pyuff.UFF(path).read_sets()"),
    "ufb": (partial(uff, binary=1), "pyuff", "pyuff.UFF(path).read_sets()"),
    "mat": (
        lambda path, x: savemat(path, {"x": x, "fs": RATE}),
        "scipy.io",
        "scipy.io.loadmat(path)",
    ),
    "tdms": (tdms, "nptdms", "nptdms.TdmsFile.read(path)"),
    "lvm": (lvm, "lvm_read", "lvm_read.read(path, read_from_pickle=False, dump_file=False)"),
    "npy": (np.save, "numpy", "numpy.load(path)"),
}
