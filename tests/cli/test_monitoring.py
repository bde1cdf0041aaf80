from pathlib import Path

import pytest

from vibscan.commands.diagnosing import judge_of
from vibscan.commands.monitoring import measure, overview, stored
from vibscan.values.errors import InputError

FRAME = Path(__file__).parents[1] / "diagnosis/two_storeys.yaml"


def test_a_stored_reading_is_whole_or_refused_with_the_cure(tmp_path):
    (tmp_path / "a.csv").write_text("frequency_hz\n2.5\n")
    measure(judge_of(FRAME), str(tmp_path / "a.csv"), store := tmp_path / "a.npz")
    assert stored(store).measured.hertz.tolist() == overview(store)["hertz"] == [2.5]
    whole = store.read_bytes()
    for spoilt in (b"", whole[:-30], whole[:300] + b"?" + whole[301:]):
        store.write_bytes(spoilt)
        for read in (stored, overview):
            with pytest.raises(InputError, match=r"a\.npz: incomplete or corrupt .* delete it"):
                read(store)
