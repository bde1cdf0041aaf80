import shlex
import shutil
from pathlib import Path

import pytest

from vibscan.cli.main import main


@pytest.fixture
def vibscan(tmp_path, tmp_path_factory, monkeypatch, capsys):
    """Runs a command line in a folder with the tiny tank, and checks its status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VIBSCAN_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
    shutil.copy(Path(__file__).parents[1] / "workflow/tank.yaml", tmp_path)

    def run(line, status=0):
        returned, printed = main(shlex.split(line)), capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return run
