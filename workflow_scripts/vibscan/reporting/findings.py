"""The page on which the report opens, from a study's tables."""

from collections.abc import Iterator, Mapping
from html import escape
from textwrap import indent
from typing import Any

import pandas as pd

from vibscan.reporting import paper_tables
from vibscan.reporting.evaluation import ROBUST
from vibscan.reporting.tables import ABOVE_CHANCE, noise_label, widened

Tables = Mapping[str, pd.DataFrame]


def findings(study: Mapping[str, Any], tables: Tables) -> str:
    """reStructuredText that holds raw HTML, which is how Snakemake takes a report's first page.

    `study` gives the `name`, `seed`, test `conditions` and the methods that are `variants`.
    """
    parts = [f"<h1>Findings of the study {escape(study['name'])}</h1>", *_scores(study, tables)]
    if "claims" in tables:
        parts += _published(tables)
    if "causes" in tables:
        parts += _causes(tables)
    page = '<div id="findings">\n' + "\n".join([*parts, *_costs(tables)]) + "\n</div>"
    # Snakemake runs the text through Jinja, whose every tag opens with a brace.
    return ".. raw:: html\n\n" + indent(page.replace("{", "&#123;"), "   ") + "\n"


def _scores(study: Mapping[str, Any], tables: Tables) -> Iterator[str]:
    scores = tables["scores"]
    varied = scores["method"].isin(study["variants"])
    chance = 100 / tables["classes"].groupby("attribute")["class"].nunique()
    yield "<ul>"
    if "claims" in tables:
        yield _against_the_paper(tables)
    for condition, rows in scores[~varied].groupby("condition", sort=False):
        sentences = [
            _best(each, chance[name]) for name, each in rows.groupby("attribute", sort=False)
        ]
        heading = f"{condition} ({_varying(study['conditions'][condition])})."
        yield f"<li><b>{escape(heading)}</b> {escape(' '.join(sentences))}</li>"
    yield "</ul><h2>Scores</h2>"
    yield _text(
        "Macro-F1 in percent, on damage scenarios that no training saw. It is the mean F1 of the "
        "classes: 100 is faultless, and guessing scores about "
        + ", ".join(f"{value:.0f} for the {name}" for name, value in chance.items())
        + f". All data are simulated, and the scores are those of one seed, {study['seed']}. "
        "A column in dB adds noise at that signal-to-noise ratio."
    )
    yield _table(paper_tables.macro_f1(scores[~varied]))
    sampled = tables["classes"][tables["classes"]["method"] == ROBUST]
    if len(sampled):
        size = sampled.groupby(["attribute", "condition", "snr_db"], dropna=False)["support"].sum()
        yield _text(f"{ROBUST} is scored on a stratified sample of {size.max()} records.")
    if varied.any():
        yield _folded("Variants of the methods", _table(paper_tables.macro_f1(scores[varied])))


def _against_the_paper(tables: Tables) -> str:
    counts = _all_claims(tables)["verdict"].value_counts()
    tally = "; ".join(f"{verdict}: {count}" for verdict, count in counts.items())
    both = tables["published"].query("source == 'Table 4'").dropna(subset="ours")
    spans = [f"{both[name].min():.0f} to {both[name].max():.0f}" for name in ("published", "ours")]
    scores = "Its Table 4 scores {}, and we score {} in its test. ".format(*spans)
    claims = f"The verdicts on {counts.sum()} of its claims are {tally}."
    return f"<li><b>Against the paper.</b> {scores if len(both) else ''}{claims}</li>"


def _varying(condition: Mapping[str, Any]) -> str:
    words = {
        "mesh": "mesh",
        "formulation": "shell element",
        "material": f"material by ±{100 * condition.get('material', 0):g} %",
    }
    varied = ", ".join(text for key, text in words.items() if condition.get(key))
    return f"varied in the test: {varied}" if varied else "tested on the unchanged fine model"


def _best(rows: pd.DataFrame, chance: float) -> str:
    """The best clean score of one attribute, and what the strongest noise leaves of it."""
    best = rows.sort_values(["snr_db", "macro_f1"], ascending=False, na_position="first").iloc[0]
    own = rows[rows["method"] == best["method"]].sort_values("snr_db")

    def worded(row: pd.Series) -> str:
        noise = "without noise" if pd.isna(row["snr_db"]) else f"at {row['snr_db']:g} dB"
        poor = " (near or below guessing)" if row["macro_f1"] < chance + ABOVE_CHANCE else ""
        return f"{row['macro_f1']:.0f} {noise}{poor}"

    noisy = f" and {worded(own.iloc[0])}" if len(own) > 1 else ""
    return f"{best['attribute'].capitalize()}: {best['method']} scores {worded(best)}{noisy}."


def _all_claims(tables: Tables) -> pd.DataFrame:
    return pd.concat([tables["claims"], tables["cost_claims"]])


def _published(tables: Tables) -> Iterator[str]:
    yield "<h2>The paper's claims</h2>"
    yield _text(
        "Each verdict follows from its rule. A comparison that passes is undecided if Method 3 "
        f"scores less than {ABOVE_CHANCE} points above guessing there. The verdicts are on our "
        "reading of the paper, which leaves details open, and on one seed."
    )
    yield _table(_all_claims(tables)[["source", "claim", "verdict", "rule", "measured"]], "{:.3g}")
    yield "<h2>Published values and ours</h2>"
    yield _text(
        "Our scores are under the condition disturbed, but for those of §4.6, which are "
        "cross-validated on set 1. The spread is the standard deviation over the draws of the "
        "noise, or over the folds. It does not cover another seed."
    )
    for source, rows in tables["published"].groupby("source", sort=False):
        yield _folded(source, _table(rows.drop(columns="source"), "{:.2f}"), source == "Table 4")
    note = _text(
        "Times are in seconds, totals and savings in T₁, and Figure 14's saving in percent."
    )
    yield _folded("Costs", note + _table(tables["published_costs"], "{:.4g}"))


def _causes(tables: Tables) -> Iterator[str]:
    causes = tables["causes"].assign(noise=tables["causes"]["snr_db"].map(noise_label))
    causes["case"] = "split by " + causes["split"] + ", " + causes["training"] + " training"
    yield "<h2>What lowers the scores</h2>"
    yield _text(
        "The level's macro-F1 under each disturbance. Published training uses clean, nominal "
        "records; matched training has the test's disturbances. The split by class keeps a "
        "scenario's rotated and mirrored twins out of training."
    )
    yield _table(widened(causes, "macro_f1", ["condition", "noise"], "case"))
    yield _text("Other readings of the paper. Only the best on validation data meets the test.")
    yield _table(tables["attempts"].astype({"loss_factor": str}))


def _costs(tables: Tables) -> Iterator[str]:
    yield "<h2>Cost</h2>"
    yield _text(
        "The paper's cost model on this machine's times, for one core. T₁ is the time to simulate "
        "all training records on the fine mesh. The simulated seconds were in fact spent."
    )
    yield _table(tables["costs"].merge(tables["storage"]), "{:.4g}")
    yield _text("The menu holds every figure and table, to view and to download.")


def _text(words: str) -> str:
    return f"<p>{escape(words)}</p>"


def _folded(title: str, content: str, is_open: bool = False) -> str:
    return f"<details{' open' * is_open}><summary>{escape(title)}</summary>\n{content}\n</details>"


def _heading(column: str) -> str:
    for plain, printed in {"t_1": "T₁", "_mb": " MB", "_f1": "-F1", "db": "dB", "_": " "}.items():
        column = column.replace(plain, printed)
    return column


def _table(table: pd.DataFrame, number: str = "{:.1f}") -> str:
    def cell(value: object) -> str:
        if pd.isna(value):
            return ""
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 1000 else number.format(value)
        return escape(str(value))

    kinds = [
        "number" if dtype.kind in "fi" else escape(name) for name, dtype in table.dtypes.items()
    ]
    names = [escape(_heading(name)) for name in table]
    rows = [("th", names), *(("td", list(map(cell, row))) for row in table.itertuples(index=False))]
    lines = (
        "".join(f'<{tag} class="{kind}">{x}</{tag}>' for kind, x in zip(kinds, cells, strict=True))
        for tag, cells in rows
    )
    return "<table>\n" + "\n".join(f"<tr>{line}</tr>" for line in lines) + "\n</table>"
