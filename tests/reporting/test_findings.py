import numpy as np
import pandas as pd
import pytest
from docutils.core import publish_parts
from jinja2 import Environment

from vibscan.reporting import paper_tables
from vibscan.reporting.findings import findings
from vibscan.reporting.tables import read_table, write_table

KEYS = ["method", "attribute", "condition", "snr_db"]


def tables_of(method):
    rows = [
        (method, "level", "calm", np.nan, 91.0),
        (method, "level", "calm", 30, 70.0),
        (method, "level", "calm", -5, 52.0),
        ("other", "level", "calm", np.nan, 80.0),
    ]
    scores = pd.DataFrame(rows, columns=[*KEYS, "macro_f1"])
    classes = [scores[KEYS].assign(**{"class": n, "f1": scores["macro_f1"] + n}) for n in (10, 2)]
    return {
        "scores": scores,
        "classes": pd.concat(classes),
        "costs": pd.DataFrame({"method": [method], "modelled_seconds": 12345.6}),
        "storage": pd.DataFrame({"method": [method], "lines": 20}),
    }


def page(name):
    """As Snakemake renders it."""
    study = {"name": name, "seed": 1, "conditions": {"calm": {"material": 0.02}}, "variants": []}
    text = Environment().from_string(findings(study, tables_of(name))).render()
    return publish_parts(text, writer="html")["body"]


def test_the_page_opens_on_the_best_score_and_what_noise_leaves_of_it():
    text = page("mine")
    assert "material by ±2 %" in text
    assert "Level: mine scores 91 without noise and 52 at -5 dB (near or below guessing)." in text
    assert "claims" not in text


def test_a_name_stays_text():
    text = page("<b>a_ *b* {{ 6 * 7 }}")
    assert text.count("&lt;b&gt;a_ *b* &#123;&#123; 6 * 7 }}") == 4


@pytest.mark.parametrize("name", ["NA", "007", "1e3", "True"])
def test_a_name_survives_its_table(name, tmp_path):
    write_table(tmp_path / "t.csv", tables_of(name)["scores"][:3])
    table = read_table(tmp_path / "t.csv")
    assert set(table["method"]) == {name}
    assert table["snr_db"].fillna(0).tolist() == [0, 30, -5]


def test_the_papers_layouts_keep_each_score_in_its_place():
    tables = tables_of("mine")
    wide = paper_tables.macro_f1(tables["scores"]).fillna(0)
    assert list(wide) == ["condition", "attribute", "method", "clean", "30dB", "-5dB"]
    assert wide.iloc[:, 2:].to_numpy().tolist() == [["mine", 91, 70, 52], ["other", 80, 0, 0]]
    classes = paper_tables.by_class(tables["classes"], tables["scores"], "level")
    assert list(classes)[2:] == ["noise", "level_2", "level_10", "macro_f1"]
    assert classes.iloc[1].tolist() == ["calm", "mine", "30dB", 72, 80, 70]
    fills = paper_tables.transfer(tables["scores"], {"other": [0.5, 1], "mine": [1]})
    assert fills[["trained_fills", "clean"]].to_numpy().tolist() == [["0.5 1", 80], ["1", 91]]
