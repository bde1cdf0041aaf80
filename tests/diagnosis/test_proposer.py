import json
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from vibscan.cli.main import main
from vibscan.commands import frame_judge
from vibscan.datasets.frame_samples import Sampling
from vibscan.diagnosis.frames.calibration import calibrate, exact_model
from vibscan.diagnosis.frames.proposer import (
    propose,
    read_proposer,
    train_proposer,
    write_proposer,
)
from vibscan.dynamics.frames import lowest_modes, remaining
from vibscan.structures.frame import Frame
from vibscan.structures.reading import read_frame
from vibscan.study.frames.sampling import datasets
from vibscan.study.frames.settings import Proposing
from vibscan.values.errors import InputError
from vibscan.values.modes import MeasuredModes

PATH = Path(__file__).parents[2] / "config/structures/portal_frame.yaml"
FRAME = read_frame(PATH)
DAMAGE = FRAME.parse("R5(40)")


def measured(factors, count=5):
    return MeasuredModes.of(*lowest_modes(FRAME, factors, count))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    sets = datasets(FRAME, "portal", Sampling(most=2), {"training": 4000, "validation": 400}, 0)
    proposer = train_proposer(*sets.values(), Proposing(neurons=128), np.random.default_rng(0))
    write_proposer(path := tmp_path_factory.mktemp("model") / "default.zarr", proposer, FRAME)
    return path


@pytest.fixture(scope="module")
def guess(folder):
    proposer, exact = read_proposer(folder, FRAME), exact_model(FRAME, 5)

    def losses(modes, model=exact):
        return 1 - remaining(FRAME, propose(proposer, model, modes))

    return losses


def test_it_finds_a_loss_whatever_the_order_sign_and_scale_and_with_further_modes(guess):
    modes, random = measured(remaining(FRAME, DAMAGE), 8), np.random.default_rng(0)
    plain = guess(modes.only(np.arange(5)))
    assert plain == pytest.approx(1 - remaining(FRAME, DAMAGE), abs=0.1)
    for _ in range(5):
        scaled = MeasuredModes.of(modes.hertz, modes.shapes * random.normal(0, 100, (8, 1)))
        assert guess(scaled.only(random.permutation(8))) == pytest.approx(plain, abs=1e-4)


def test_it_copes_with_missing_modes_and_sensors(guess):
    modes = measured(remaining(FRAME, DAMAGE))
    modes.shapes[:, [1, 7]] = np.nan
    assert (guess(modes.only(np.array([0, 1, 2, 4]))).argmax(),) == DAMAGE.groups
    assert np.isfinite(guess(MeasuredModes.of(modes.hertz[:1], np.nan * modes.shapes[:1]))).all()


def test_a_baseline_takes_away_the_descriptions_errors(guess):
    built = 0.7 * np.exp(np.random.default_rng(1).normal(0, 0.05, len(FRAME.groups)))
    model = calibrate(FRAME, measured(built), intact=True)
    assert guess(measured(built), model).max() < 0.1
    found = guess(measured(built * remaining(FRAME, DAMAGE)), model)
    assert found == pytest.approx(1 - remaining(FRAME, DAMAGE), abs=0.1)


def test_a_model_refuses_another_frame_even_with_its_sensors_in_another_order(folder):
    for change in (
        {"sensors": dict(reversed(FRAME.sensors.items()))},
        {"materials": {"steel": {"young": 2.1e11, "density": 7850}}},
    ):
        with pytest.raises(InputError, match=f"other {next(iter(change))};"):
            read_proposer(folder, Frame(**dict(FRAME) | change))


def test_diagnose_starts_from_the_models_guess(folder, tmp_path, monkeypatch, capsys):
    modes, table = measured(remaining(FRAME, DAMAGE)), tmp_path / "modes.csv"
    header = ",".join(["frequency_hz", *FRAME.sensors])
    np.savetxt(table, np.c_[modes.hertz, modes.shapes], delimiter=",", header=header, comments="")
    monkeypatch.setattr(
        frame_judge, "diagnose_modes", fit := Mock(wraps=frame_judge.diagnose_modes)
    )
    options = [str(table), "--json", "--model", str(folder.parent)]
    assert main(["diagnose", str(PATH), *options]) == 0
    [found] = json.loads(capsys.readouterr().out)
    assert found["damage"] == [{"member": "R5", "loss": pytest.approx(0.4, abs=0.02)}]
    [proposal] = fit.call_args.args[3]
    assert dict(proposal.losses)[DAMAGE.groups[0]] == pytest.approx(0.4, abs=0.1)
    assert main(["diagnose", str(Path(__file__).with_name("two_storeys.yaml")), *options]) == 2
    assert "was trained for a frame with other" in capsys.readouterr().err
