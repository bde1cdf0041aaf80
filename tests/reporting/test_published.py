import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vibscan.reporting import published
from vibscan.reporting.claims import claim_table, cost_claims, score_claims
from vibscan.study.sources import source_hash

ROOT = Path(__file__).parents[2]
PRINTED = published.published_values()
# The ranking of Figure 7 has no printed values.
RIVAL = {("§4.6", "forest with 20 % of the lines", "clean"): 90}


def verdicts(ours):
    return claim_table(score_claims(PRINTED, ours)).set_index("claim")["verdict"]


def test_every_score_is_printed_in_the_paper():
    papers = list(ROOT.parent.glob("shared/papers/000_*.txt"))
    if not papers:
        pytest.skip("the paper is not in ../shared")
    text = papers[0].read_text(encoding="utf-8")
    rows = {}
    for key, value in PRINTED.items():
        if key[0] in ("Table 2", "Table 4", "Table 8"):
            rows.setdefault(key[:-1], []).append(f"{value:.2f}")
        elif key[0].startswith("Table") and key[0] != "Table 3":
            rows.setdefault(key[:-1], []).append(f"{value / 100:.3f}")
        elif key[0] in ("§4.6", "§4.10", "§4.11"):
            assert f"{value:.2f}%" in text
    assert len(rows) == 5 + 9 + 27 + 3
    for (source, *_), cells in rows.items():
        assert "\t".join(cells[::-1] if source in ("Table 4", "Table 8") else cells) in text


def test_no_computation_reads_the_published_values(tmp_path):
    scripts = ROOT / "workflow_scripts"
    naming = [
        path.name
        for path in [*scripts.rglob("*.py"), *ROOT.glob("rules/*.smk")]
        if re.search(r"published\.yaml|reporting\.published|import .*published", path.read_text())
    ]
    assert sorted(naming) == ["claims.py", "compare_published.py", "published.py", "tables.smk"]

    package = tmp_path / "vibscan"
    for path in (scripts / "vibscan").rglob("*.py"):
        copy = package / path.relative_to(scripts / "vibscan")
        copy.parent.mkdir(exist_ok=True, parents=True)
        copy.write_bytes(path.read_bytes() + b"#" * (path.name == "published.py"))
    reading = [s.name for s in scripts.glob("*.py") if source_hash(s) != source_hash(s, package)]
    assert reading == ["compare_published.py"]


def test_the_papers_own_scores_bear_out_all_but_one_slip():
    found = verdicts(PRINTED | RIVAL)
    assert found[found != "holds"].to_dict() == {
        "Method 3 takes 0.39 T₁.": "does not hold",
    }


def test_a_win_among_guesses_proves_nothing():
    scored = ("Table 4", "Table 5", "Table 6", "Table 7", "Table 8", "§4.10", "§4.11")
    found = verdicts({key: x / 10 if key[0] in scored else x for key, x in PRINTED.items()})
    assert found["The three methods find the level with these scores."] == "does not hold"
    assert found["Method 3 beats Methods 1 and 2 under strong noise."] == "undecided"
    assert found["Noise down to 20 dB hardly matters."] == "undecided"
    assert found["The fine model has these natural frequencies."] == "holds"


@pytest.mark.parametrize(
    ("key", "value", "claim"),
    [
        (("Table 2", "fill 1", 5), 49, "The fine model"),
        (("Table 4", "sector", "method1", "10dB"), 79, "Method 3 beats Methods"),
        (("Table 8", "method2_transfer", "20dB"), 83, "Method 3 carries"),
        (("§4.11", "no_constraint", "20dB"), 89, "The fine-coarse"),
        (("§4.3", "drop with the coarser mesh", "clean"), 2, "A still coarser"),
        (("§4.7", "fitness", "first generation"), 90, "The search raises"),
        (("Table 5", "method3", "10dB", 1), 0, "Method 3 scores the classes"),
        (("Figure 14", "storage"), 5, "Method 3 needs less"),
        (*RIVAL, 95, "CART"),
    ],
)
def test_one_value_overturns_its_claim_and_no_other(key, value, claim):
    before, after = verdicts(PRINTED | RIVAL), verdicts(PRINTED | RIVAL | {key: value})
    [(changed, verdict)] = after[before != after].items()
    assert (changed.startswith(claim), verdict) == (True, "does not hold")


def test_what_a_study_lacks_is_not_tested():
    found = verdicts({})
    assert set(found[~found.index.str.contains("T₁")]) == {"not tested"}


def test_the_cost_claims_follow_the_times():
    slow = {("Table 3", "xi"): 0.2, ("Figure 14", "time"): -4}
    assert [claim.verdict for claim in cost_claims(PRINTED, PRINTED)] == ["holds"] * 2
    assert [claim.verdict for claim in cost_claims(PRINTED, slow)] == ["does not hold"] * 2


def test_ours_are_the_scores_under_the_papers_disturbances():
    scores = pd.DataFrame(
        [
            ("method3", "level", "disturbed", np.nan, 30, 0),
            ("method3", "level", "disturbed", 20, 25, 3),
            ("coarser_mesh", "level", "disturbed", 20, 15, 4),
            ("method3", "level", "nominal", 20, 99, 1),
        ],
        columns=["method", "attribute", "condition", "snr_db", "macro_f1", "std"],
    )
    folds = {"ranking": "cart", "fraction": 0.275, "macro_f1": [80, 84], "macro_f1_20db": 9}
    tables = {
        "frequencies": pd.DataFrame({"fill": [1.0], "mode_1_hz": 35.0, "mode_2_hz": 37.0}),
        "scores": scores,
        "classes": scores.assign(**{"class": 2, "f1": scores["macro_f1"] + 1}),
        "single_patch": scores.assign(accuracy=scores["macro_f1"] + 2),
        "rankings": pd.DataFrame(folds),
        "storage": pd.DataFrame({"method": ["method2", "method3"], "training_mb": [10, 7]}),
    }
    table = published.score_comparison(PRINTED, published.our_scores(tables, np.array([5, 6, 8])))
    found = table.dropna(subset="ours").set_index(["source", "quantity"]).fillna(0).round(1)
    assert found.apply(tuple, axis=1).to_dict() == {
        ("Table 2", "fill 1, mode 1"): (35.2, 35, 0),
        ("Table 2", "fill 1, mode 2"): (37.0, 37, 0),
        ("Figure 14", "storage"): (28, 30, 0),
        ("Table 4", "level, method3, clean"): (90.1, 30, 0),
        ("Table 4", "level, method3, 20dB"): (88.0, 25, 3),
        ("Table 5", "method3, clean, class 2"): (96.0, 31, 0),
        ("Table 5", "method3, 20dB, class 2"): (93.5, 26, 0),
        ("§4.3", "drop with the coarser mesh, 20dB"): (21, 10, 5),
        ("§4.6", "cart with 27.5 % of the lines, clean"): (92.5, 82, 2.8),
        ("§4.6", "cart with 27.5 % of the lines, 20dB"): (87.7, 9, 0),
        ("§4.7", "fitness, first generation"): (72.5, 5, 0),
        ("§4.7", "fitness, last generation"): (91.3, 8, 0),
        ("§4.10", "method3, clean"): (90.2, 32, 0),
        ("§4.10", "method3, 20dB"): (88.3, 27, 3),
    }
