import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

from vibscan.cli.main import main
from vibscan.commands import export
from vibscan.datasets.export import Part, write_index
from vibscan.datasets.records import Records, write_records
from vibscan.datasets.scenarios import Scenarios
from vibscan.values.errors import InputError

HERTZ = np.linspace(10, 50, 41)
RESPONSE = np.outer(HERTZ, [1, 1j])


def store(path, *names):
    response = np.stack([(1 + n) * RESPONSE for n in range(len(names))])
    hertz, fill = np.tile(HERTZ, (len(names), 1)), np.zeros(len(names))
    rows = np.arange(len(names))
    scenarios = Scenarios(np.array(names), np.array(names), rows == 0, {"level": rows})
    parts = scenarios, fill, np.arange(41), hertz, response.astype(np.complex64)
    write_records(path, Records(*parts, None, ("a", "b"), {}), {})


@pytest.fixture
def results(tmp_path):
    folder = tmp_path / "results"
    parts = [Part("datasets/1.zarr", 1, "fine"), Part("datasets/3.zarr", 3, "nominal")]
    store(folder / parts[0].path, "p", "q")
    store(folder / parts[1].path, "a longer name")
    write_index(folder, parts, {"study": "mine"})
    return folder


@pytest.mark.filterwarnings("error")
def test_an_export_replaces_its_own_and_opens_without_a_warning(results, tmp_path, capsys):
    out = tmp_path / "data.zarr"
    export(results, out)
    assert main(["export", str(results), "--out", str(out), "--json"]) == 0
    sizes = {"out": str(out), "records": 3, "lines": 41, "channels": 2}
    assert json.loads(capsys.readouterr().out) == sizes
    data = xr.open_zarr(out)
    assert set(data.data_vars) == {"response", "label_level"}
    assert data["record"].values.tolist() == ["fine/p", "fine/q", "nominal/a longer name"]
    assert data["label_level"].values.tolist() == [0, 1, 0]
    assert data.attrs["format_version"] == 1
    found = data["response"].sel(record="fine/q", channel="b")
    np.testing.assert_allclose(found, 2 * RESPONSE[:, 1], 1e-6)


@pytest.mark.parametrize(
    "name", ["data.zarr", "data.zarr/notes.txt", "results/datasets/1.zarr", ""]
)
def test_an_export_replaces_nothing_else(results, tmp_path, name):
    export(results, tmp_path / "data.zarr")
    (tmp_path / "data.zarr/notes.txt").write_text("mine")
    before = set(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="not just an earlier export"):
        export(results, tmp_path / name)
    assert set(tmp_path.rglob("*")) == before


def test_a_damaged_changed_or_missing_store_leaves_the_last_export(results, tmp_path):
    out = tmp_path / "data.zarr"
    export(results, out)
    shutil.rmtree(results / "datasets/3.zarr/response/c")
    with pytest.raises(InputError, match="incomplete or corrupt"):
        export(results, out)
    store(results / "datasets/3.zarr", "p")
    with pytest.raises(InputError, match=r"have changed since .* full_band"):
        export(results, out)
    (results / "datasets/full_band.json").unlink()
    with pytest.raises(InputError, match=r"lacks the full band .* full_band"):
        export(results, out)
    assert set(tmp_path.iterdir()) == {results, out}
    assert xr.open_zarr(out)["record"].values[-1] == "nominal/a longer name"


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(28, "No space"), InputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_fault_in_the_last_step_leaves_the_last_export(
    results, tmp_path, monkeypatch, fault, raised
):
    export(results, out := tmp_path / "data.zarr")
    rename = Path.rename

    def failing(path, target):
        if path.name == "draft":
            raise fault
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(raised):
        export(results, out)
    assert set(tmp_path.iterdir()) == {results, out}
    assert len(xr.open_zarr(out)["record"]) == 3
