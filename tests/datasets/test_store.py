import json

import numpy as np
import pytest

from vibscan.datasets import store
from vibscan.datasets.store import read_store, write_store
from vibscan.values.errors import InputError

ARRAYS = {
    "response": (np.arange(24).reshape(4, 3, 2) * (1 + 2j)).astype(np.complex64),
    "names": np.array(["L1T45(30)", "Süd"]),
    "mask": np.array([True, False]),
    "zeros": np.zeros(3),
    "none": np.zeros((0, 2)),
}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "CHUNK_BYTES", 100)
    write_store(tmp_path / "a.zarr", "things", ARRAYS, {"seconds": 1.25})
    return tmp_path / "a.zarr"


def test_a_store_gives_back_what_was_written(path):
    arrays, attributes = read_store(path, "things")
    assert attributes == {"seconds": 1.25}
    assert list(arrays) == list(ARRAYS)
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)


def flip_last_bit(file):
    content = file.read_bytes()
    file.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


@pytest.mark.parametrize(
    "harm",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(file.read_bytes()[:-3]),
        lambda file: file.write_bytes(b""),
        flip_last_bit,
    ],
    ids=["deleted", "truncated", "emptied", "flipped"],
)
def test_harm_to_any_file_is_refused(path, harm):
    files = [file for file in path.rglob("*") if file.is_file()]
    assert len(files) > len(ARRAYS) + 3
    for file in files:
        content = file.read_bytes()
        harm(file)
        with pytest.raises(InputError, match=r"a\.zarr.*delete this folder"):
            read_store(path, "things")
        file.write_bytes(content)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [("attributes", {"seconds": 1.26}, "corrupt"), ("format_version", 99, "version 99")],
)
def test_edited_metadata_is_refused(path, key, value, message):
    metadata = json.loads((path / "zarr.json").read_text())
    metadata["attributes"][key] = value
    (path / "zarr.json").write_text(json.dumps(metadata))
    with pytest.raises(InputError, match=message):
        read_store(path, "things")


def test_another_kind_or_no_store_is_refused(path):
    with pytest.raises(InputError, match="holds things"):
        read_store(path, "model")
    with pytest.raises(InputError, match="no such store"):
        read_store(path.with_name("b.zarr"), "things")


def test_a_store_is_replaced_whole_or_not_at_all(path):
    with pytest.raises(TypeError):
        write_store(path, "things", {"other": np.ones(2)}, {"not JSON": object()})
    assert list(read_store(path, "things")[0]) == list(ARRAYS)
    write_store(path, "things", {"other": np.ones(2)}, {})
    assert list(read_store(path, "things")[0]) == ["other"]
    assert list(path.parent.iterdir()) == [path]
