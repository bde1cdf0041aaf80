from typing import Literal

import pytest

from vibscan.values.errors import InputError
from vibscan.values.settings import MAX_FILE_BYTES, Settings, read_yaml, validate


class Example(Settings):
    angle: float = 0
    top: Literal["free", "pinned"] = "free"
    forces: dict[str, float] | None = None


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "example.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return validate(Example, read_yaml(path), path)

    return read


@pytest.mark.parametrize("text", ["45", "045", "+045", "45.", "4.5e1", "450e-1", "'45'"])
def test_a_number_is_decimal_however_it_is_typed(read, text):
    assert read(f"angle: {text}").angle == 45


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_windows_files_and_capitals_are_read(read, encoding):
    assert read("# 45°\r\ntop: Pinned\r\n".encode(encoding)).top == "pinned"


def test_names_stay_as_typed(read):
    assert read("forces: {NO: 1, 01: 2, 1: 3, 1.0: 4}").forces == {
        "NO": 1,
        "01": 2,
        "1": 3,
        "1.0": 4,
    }


def test_a_merged_key_can_be_overridden(read):
    assert read("forces: {<<: {A: 1, B: 2}, B: 3}").forces == {"A": 1, "B": 3}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("angel: 1", "unknown key 'angel'; did you mean 'angle'"),
        ("angle: 1\nangle: 2", "line 2.*'angle' is given twice"),
        ("angle: 22,5", "angle: .*decimal point"),
        ("forces: {A: 22,5}", "line 1.*decimal point"),
        ("angle: 22:30", "angle: .*'22:30'"),
        ("angle: 2024-13-45", "angle: .*valid number"),
        ("angle: yes", "angle: must be a number"),
        ("angle: .nan", "angle: .*finite"),
        ("top: fixed", "top: .*'free' or 'pinned'"),
        ("angle:\N{NO-BREAK SPACE}1\ntop: free", "no-break spaces"),
        ("[a]: 1", "a key must be a name"),
        ("angle: !!python/name:math.pi", "not valid YAML"),
        ("", "key: value"),
        (b"# 45\xb0\nangle: 1", "UTF-8"),
        pytest.param("angle: " + "[" * 5000, "nest", id="deep"),
        pytest.param("angle: " + "[" * 30 + "]" * 30, "nested more than 20", id="nested"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), "larger than", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_cause(read, content, message):
    with pytest.raises(InputError, match=rf"example\.yaml.*{message}"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.yaml: No such file"):
        read_yaml(tmp_path / "absent.yaml")
