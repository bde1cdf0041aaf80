import numpy as np
import pytest

from vibscan.datasets.external import Responses, read_dataset
from vibscan.datasets.scenarios import Scenarios
from vibscan.values.errors import InputError

HERTZ = np.linspace(10, 50, 41)


def receptance(hertz):
    """Two channels of a mass of 1 kg on a spring."""
    return np.outer(1 / (3e4 * (1 + 0.2j) - (2 * np.pi * hertz) ** 2), [1, -0.5])


def response_file(path, hertz=HERTZ, names="ab", unit=" (m/N)", factor=1):
    values = receptance(hertz)[:, [min("abc".index(name), 1) for name in names]] * factor
    header = ["frequency_hz", *(f"{name}_{part}{unit}" for name in names for part in ("re", "im"))]
    table = np.column_stack([hertz, np.ascontiguousarray(values).view(float)])
    np.savetxt(path, table, delimiter=",", header=",".join(header), comments="")
    return path


def second_record(folder, settings=None, **file):
    files = [response_file(folder / "a.csv"), response_file(folder / "b.csv", **file)]
    scenarios = Scenarios(np.array(["a", "b"]), np.array(["a", "b"]), np.zeros(2, bool), {})
    records = read_dataset(files, scenarios, files[0], Responses(**settings or {}))
    return records.response[1]


def test_files_in_other_units_orders_and_lines_give_the_same_receptance(tmp_path):
    in_g = -((2 * np.pi * HERTZ[:, None]) ** 2) / 9.80665
    found = second_record(tmp_path, names="ba", unit=" (g/N)", factor=in_g)
    np.testing.assert_allclose(found, receptance(HERTZ), 1e-6)
    band = {"band": {"low": 10, "high": 50, "lines": 41}}
    found = second_record(tmp_path, band, hertz=np.geomspace(5, 60, 900))
    np.testing.assert_allclose(found, receptance(HERTZ), 1e-3)


@pytest.mark.parametrize(
    ("settings", "file", "message"),
    [
        ({}, {"unit": ""}, "states no unit; give responses.quantity"),
        ({"quantity": "receptance"}, {"unit": " (V)"}, "a is in 'V'"),
        ({}, {"hertz": HERTZ + 0.5}, "has other frequencies than .*responses.band"),
        ({"band": {"low": 10, "high": 50, "lines": 9}}, {"hertz": HERTZ[1:]}, "covers only 11 to"),
        ({}, {"names": "ac"}, "has the channels 'a', 'c', and .* 'a', 'b'"),
        ({}, {"factor": 0}, "holds only zeros"),
    ],
)
def test_a_file_that_does_not_fit_is_named(tmp_path, settings, file, message):
    with pytest.raises(InputError, match=f"b.csv: {message}"):
        second_record(tmp_path, settings, **file)
