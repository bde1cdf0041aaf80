"""The paper's claims, each with a rule that decides it from the numbers alone."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from vibscan.reporting.published import CLASS_TABLES, Key, Values, equations_on_table_3
from vibscan.reporting.tables import ABOVE_CHANCE

POINTS = 5  # of macro-F1, within which two scores count as alike
METHODS = ("method1", "method2", "method3")


class Claim(NamedTuple):
    source: str
    claim: str
    rule: str  # names a quantity, which must lie between `least` and `most`
    measured: float
    least: float = -np.inf
    most: float = np.inf
    margin: float = np.inf  # the least lead over chance among the scores that it praises

    @property
    def verdict(self) -> str:
        if np.isnan(self.measured):
            return "not tested"
        if not self.least <= self.measured <= self.most:
            return "does not hold"
        return "holds" if self.margin >= ABOVE_CHANCE else "undecided"


def claim_table(claims: Iterator[Claim]) -> pd.DataFrame:
    rows = []
    for each in claims:
        limits = {"at least": each.least, "at most": each.most}
        limit = " and ".join(f"{word} {x:.3g}" for word, x in limits.items() if np.isfinite(x))
        rule = f"{each.rule} must be {limit}."
        rows.append((each.source, each.claim, rule, each.measured, each.verdict))
    return pd.DataFrame(rows, columns=["source", "claim", "rule", "measured", "verdict"])


def score_claims(published: Values, ours: Values) -> Iterator[Claim]:
    """The claims that need no timing. A value that `ours` lacks leaves its claims untested."""

    def our(*key: object) -> float:
        return ours.get(key, np.nan)

    def printed(*start: object) -> list[Key]:
        return [key for key in published if key[: len(start)] == start]

    def shortfall(*start: object) -> float:
        return np.max([published[key] - our(*key) for key in printed(*start)])

    def level(method: str, noise: str) -> float:
        return our("Table 4", "level", method, noise)

    def classes(attribute: str, method: str, noise: str) -> list[float]:
        return [our(*key) for key in printed(CLASS_TABLES[attribute], method, noise)]

    def lead(third: float, *others: float) -> float:
        return third - np.max(others)

    chance = {name: 100 / len(classes(name, "method3", "clean")) for name in CLASS_TABLES}

    def margin(noise: str, attributes: tuple[str, ...] = tuple(CLASS_TABLES)) -> float:
        return np.min(
            [our("Table 4", each, "method3", noise) - chance[each] for each in attributes]
        )

    yield Claim(
        "Table 2",
        "The fine model has these natural frequencies.",
        "The largest difference, in percent,",
        np.max([abs(100 * our(*key) / published[key] - 100) for key in printed("Table 2")]),
        most=5,
    )
    for attribute in CLASS_TABLES:
        yield Claim(
            "Table 4",
            f"The three methods find the {attribute} with these scores.",
            "Our largest shortfall, in points,",
            shortfall("Table 4", attribute),
            most=POINTS,
        )
    falls = [
        our("Table 4", *each, "clean") - our("Table 4", *each, "20dB")
        for each in product(CLASS_TABLES, METHODS)
    ]
    yield Claim(
        "§4.10",
        "Noise down to 20 dB hardly matters.",
        "The largest fall from clean data to 20 dB, in points,",
        np.max(falls),
        most=POINTS,
        margin=margin("20dB"),
    )
    leads = [
        lead(*(our("Table 4", attribute, method, "10dB") for method in METHODS[::-1]))
        for attribute in CLASS_TABLES
    ]
    yield Claim(
        "§4.10",
        "Method 3 beats Methods 1 and 2 under strong noise.",
        "Its least lead at 10 dB over the three attributes, in points,",
        np.min(leads),
        least=0,
        margin=margin("10dB"),
    )
    scatter = [
        np.mean([np.std(classes(each, method, noise)) for each, noise in _CLASS_CASES])
        for method in METHODS
    ]
    yield Claim(
        "Tables 5 to 7",
        "Method 3 scores the classes most evenly.",
        "Its mean standard deviation over the classes, less the others' least,",
        scatter[2] - np.min(scatter[:2]),
        most=0,
        margin=margin("20dB"),
    )
    yield Claim(
        "§4.10",
        "Single patches are found with these accuracies.",
        "Our largest shortfall, in points,",
        shortfall("§4.10"),
        most=POINTS,
    )
    yield Claim(
        "§4.3",
        "A still coarser mesh costs much accuracy.",
        "Our drop over the published one, the lesser of clean data and 20 dB,",
        np.min([our(*key) / published[key] for key in printed("§4.3")]),
        least=0.5,
    )
    ranked = {key[1]: x for key, x in ours.items() if key[0] == "§4.6" and key[2] == "clean"}
    cart = [x for name, x in ranked.items() if name.startswith("cart ")]
    others = [x for name, x in ranked.items() if name.startswith(("forest", "xgboost"))]
    yield Claim(
        "§4.6",
        "CART is the best supervised ranking.",
        "Its best cross-validated score, less that of the other two,",
        max(cart) - max(others) if cart and others else np.nan,
        least=0,
    )
    first, last = printed("§4.7")
    yield Claim(
        "§4.7",
        "The search reaches this fitness.",
        "Our shortfall in the last generation, in points,",
        published[last] - our(*last),
        most=POINTS,
    )
    yield Claim(
        "§4.7",
        "The search raises the fitness markedly.",
        "Our gain over the published one",
        (our(*last) - our(*first)) / (published[last] - published[first]),
        least=0.5,
    )
    yield Claim(
        "§4.11",
        "The fine-coarse constraint helps under noise.",
        "Method 3's lead at 20 dB over the search without it, in points,",
        level("method3", "20dB") - our("§4.11", "no_constraint", "20dB"),
        least=0,
        margin=margin("20dB", ("level",)),
    )
    yield Claim(
        "Table 8",
        "The methods carry over to unseen fills with these scores.",
        "Our largest shortfall, in points,",
        shortfall("Table 8"),
        most=POINTS,
    )
    unseen = [our("Table 8", f"{method}_transfer", "20dB") for method in METHODS[::-1]]
    yield Claim(
        "Table 8",
        "Method 3 carries over best under noise.",
        "Its lead at 20 dB, in points,",
        lead(*unseen),
        least=0,
        margin=unseen[0] - chance["level"],
    )
    yield Claim(
        "Figure 14",
        "Method 3 needs less storage than Method 2.",
        "The saving in training data, in percent,",
        our("Figure 14", "storage"),
        least=published["Figure 14", "storage"] / 2,
    )
    derived = equations_on_table_3(published)
    for symbol, words in _DERIVED.items():
        stated = published["§4.9", symbol]
        rule = "What the equations give on the paper's Table 3"
        yield Claim(
            "§4.9", words.format(stated), rule, derived[symbol], 0.95 * stated, 1.05 * stated
        )


def cost_claims(published: Values, direct: Values) -> Iterator[Claim]:
    """The claims that rest on measured times. They are about the paper's solver, the direct one."""
    ratio = 1 / published["Table 3", "xi"]
    yield Claim(
        "§4.9",
        f"The coarse mesh is about {ratio:.0f} times faster.",
        "The direct solver's time on the fine mesh over that on the coarse one",
        1 / direct["Table 3", "xi"],
        least=ratio / 2,
    )
    yield Claim(
        "Figure 14",
        "Method 3 takes less time than Method 2.",
        "The saving in modelled time with the direct solver, in percent,",
        direct["Figure 14", "time"],
        least=published["Figure 14", "time"] / 2,
    )


_CLASS_CASES = list(product(CLASS_TABLES, ("clean", "20dB", "10dB")))
_DERIVED = {
    "saving_2": "Method 2 saves {} T₁.",
    "saving_3": "Method 3 saves {} T₁.",
    "total_3": "Method 3 takes {} T₁.",
}
