"""A frame's campaign as it grows, and a tank's two steps."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vibscan import commands
from vibscan.commands.diagnosing import judge_of
from vibscan.commands.monitoring import finding_of, measure, stored
from vibscan.dynamics.excitation import simulate_test
from vibscan.dynamics.solvers import simulator
from vibscan.study.reading import read_study

HERE = Path(__file__).parent
FRAME, STUDY = HERE.parent / "diagnosis/two_storeys.yaml", ("--configfile", "site/watch.yaml")


def test_a_growing_campaign_redoes_only_what_it_must(fresh):
    site = fresh.path / "site"
    site.mkdir()
    shutil.copy(FRAME, site / "frame.yaml")
    (site / "watch.yaml").write_text(
        "kind: monitor\nstructure: frame.yaml\nrecords: log.csv\nmapping: map.yaml"
    )
    (site / "map.yaml").write_text("columns: {low: A1, top: -A2, up: A3}")

    def write(name, damage):
        modes = commands.modes(FRAME, damage=damage, count=5)
        table = np.array([[hertz, *shape.values()] for hertz, shape in modes]) * [1, 1, -1, 1]
        np.savetxt(site / name, table, "%.6g", ",", header="frequency_hz,low,top,up", comments="")

    def log(*rows):
        (site / "log.csv").write_text("\n".join(["file;time;baseline", *rows]))

    def due():
        plan = fresh.run("--dry-run", study=STUDY)
        return sorted(
            re.findall(r"^ *(?:local)?rule (measure|judge):(?s:.*?)record=(\w+)", plan, re.M)
        )

    write("old.csv", "intact")
    write("{new}.csv", "C1(30)")
    rows = ["{new}.csv;2027-03-01;", "old.csv;2027-01-01;yes", "=lost.csv;2027-02-01;yes"]
    log(*rows)
    assert re.search("Refused: .*=lost.csv: No such file", fresh.run(study=STUDY))
    verdicts, modes = (
        pd.read_csv(fresh.path / f"results/watch/tables/{name}.csv")
        for name in ("verdicts", "modes")
    )
    assert verdicts.file.tolist() == ["old.csv", "'=lost.csv", "{new}.csv"]
    assert verdicts.verdict.tolist() == ["baseline", "refused", "damaged"]
    assert verdicts.changed[2] and re.fullmatch(r"(29|30|31) % in C1", verdicts.damage[2])
    assert "a baseline is left out" in verdicts.reason[2]
    before, after = (
        np.loadtxt(site / x, delimiter=",", skiprows=1)[:, 0] for x in ("old.csv", "{new}.csv")
    )
    assert modes.frequency_hz.tolist() == [*before, *after]
    assert modes["shift"][5:7].tolist() == pytest.approx((after / before - 1)[:2], abs=1e-5)
    assert (fresh.path / "results/watch/figures/history.png").stat().st_size > 10_000

    log(*rows, "later.csv;2027-04-01;no")
    assert due() == [("judge", "later"), ("measure", "later")]
    log(*rows, "later.csv;2027-04-01;yes")
    assert due() == [("judge", "_new_"), ("measure", "later")]
    log(*rows)
    write("{new}.csv", "intact")
    assert due() == [("judge", "_new_"), ("measure", "_new_")]


def test_a_tanks_hammer_test_is_kept_whole_and_a_useless_baseline_is_left_out(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VIBSCAN_CACHE", str(tmp_path))
    Path("log.csv").write_text("file\na.csv")
    study = read_study([HERE.parents[1] / "config/monitor.yaml"], {"records": "log.csv"})
    given, modes = study.settings, simulator(study.structure, 0.8, 400).modes()
    judge = judge_of(given.structure, mapping=given.mapping, band=given.band, fill=0.8)
    for seed, name in enumerate("ab"):
        test = simulate_test(modes, "H", 4, hits=3, snr_db=30, seed=seed)
        table = np.c_[np.arange(len(test.values)) / test.rate, test.values * [-0.01, 1, 1, 1]]
        header = "time,ai0 (V),ai1 (m/s2),ai2 (m/s2),ai3 (m/s2)"
        np.savetxt(f"{name}.csv", table, "%.7g", ",", header=header, comments="")
        measure(judge, f"{name}.csv", f"{name}.npz")
    record, baseline, read = stored("a.npz"), stored("b.npz"), judge.read("a.csv")[0]
    np.testing.assert_equal(vars(record.measured), vars(read))
    useless = baseline._replace(path="short.csv", measured=read.at(np.arange(5)))
    finding = finding_of(judge, record, [(baseline, 0.8), (useless, 0.8)])
    assert (finding.verdict, finding.changed, finding.sensor_faults) == ("healthy", False, ())
    assert "a baseline is left out: short.csv" in finding.reason
