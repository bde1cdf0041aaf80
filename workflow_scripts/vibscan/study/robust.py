"""The robust method on the paper's test: a diagnosis of each record of a sample, and its scores."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from vibscan.datasets.catalogue import tank_catalogue
from vibscan.datasets.noise import add_noise, noise_draws
from vibscan.datasets.records import Records
from vibscan.diagnosis.calibration import FILL_SPREAD
from vibscan.diagnosis.library import Library
from vibscan.diagnosis.record import Record
from vibscan.diagnosis.verdict import Examiner
from vibscan.learning.metrics import confusion, macro_f1
from vibscan.reporting.evaluation import Confusions
from vibscan.structures.damage_grid import DamageGrid
from vibscan.structures.tank import Tank
from vibscan.values.damage import Damage
from vibscan.values.frf import Frf
from vibscan.values.seeds import generator

LOSS_ERROR = 0.03  # about that of a fitted loss


def stratified(records: Records, attribute: str, count: int, place: int, seed: int) -> Records:
    """A sample in which the classes take turns, carrying on from `place` samples before it."""
    classes, labels = np.unique(records.scenarios.labels[attribute], return_inverse=True)
    order = generator(seed, "sample", float(records.fill[0])).permutation(len(labels))
    turn = pd.Series(order).groupby(labels[order]).cumcount()
    queue = np.lexsort(((labels[order] - place * min(count, len(order))) % len(classes), turn))
    return records.take(np.sort(order[queue[:count]]))


def snapped(damage: Damage, grid: DamageGrid, losses: Sequence[float]) -> Damage:
    """The catalogue's nearest scenario: on the worst patch's level, with the study's losses."""
    if not damage.losses:
        return damage
    worst = max(damage.losses, key=lambda patch: patch[1])[0]
    return Damage.of(
        {
            group: min([*losses] + [0] * (group != worst), key=lambda x: abs(x - loss))
            for group, loss in damage.losses
            if grid.patch(group)[0] == grid.patch(worst)[0]
        }
    )


def likeliest(costs: Mapping[Damage, float], grid: DamageGrid, losses: Sequence[float]) -> Damage:
    """The scenario to answer with, knowing as every classifier does that it is in the catalogue.

    Of fits that are nearly as good, it takes the one whose losses need the least rounding.
    """

    def cost(damage: Damage) -> float:
        nearest = dict(snapped(damage, grid, losses).losses)
        rounding = sum((x - nearest.get(group, 0)) ** 2 for group, x in damage.losses)
        return costs[damage] + rounding / LOSS_ERROR**2 if damage.losses else np.inf

    return snapped(min(costs, key=cost), grid, losses)


def diagnose_records(
    records: Records,
    library: Library,
    tank: Tank,
    losses: Sequence[float],
    snr_db: Sequence[float],
    seed: int,
) -> pd.DataFrame:
    """A row for each record and noise level. The method is told the fill, and has no baseline."""
    grid, noise = tank.damage_grid, next(noise_draws(records, 1, seed))
    examiner = Examiner(tank, library, FILL_SPREAD)
    rows = []
    for snr in (None, *sorted(snr_db, reverse=True)):
        responses = records.response if snr is None else add_noise(records.response, noise, snr)
        for name, hertz, values in zip(
            records.scenarios.names, records.hertz, responses, strict=True
        ):
            record = Record(Frf(hertz, values.astype(complex), tank.channels), tank)
            found = examiner.diagnose(record.between(0, library.max_hertz))
            rows.append(
                {
                    "scenario": name,
                    "fill": library.fill,
                    "snr_db": snr,
                    "verdict": found.verdict,
                    "first_answer": grid.label(found.damage),
                    "label": grid.label(likeliest(found.costs, grid, losses)),
                }
            )
    return pd.DataFrame(rows)


def count_answers(
    answers: pd.DataFrame,
    grid: DamageGrid,
    losses: Sequence[float],
    seed: int,
    column: str = "label",
) -> list[Confusions]:
    """The confusion matrices of rows of `diagnose_records`. Where it found no patch, it guesses."""
    catalogue = tank_catalogue(grid, losses)
    place = {name: row for row, name in enumerate(catalogue.names)}
    guesses = generator(seed, "guess").integers(len(place), size=len(answers))
    names = [grid.label(snapped(grid.parse(each), grid, losses)) for each in answers[column]]
    said = np.array([place.get(*each) for each in zip(names, guesses, strict=True)], int)
    truth = answers["scenario"].map(place).to_numpy(int)
    results = []
    for attribute, labels in catalogue.labels.items():
        for snr, rows in _noise_levels(answers):
            counts = confusion(labels[truth[rows]], labels[said[rows]], np.unique(labels))
            results.append(Confusions(attribute, snr, np.unique(labels), counts[None]))
    return results


def _noise_levels(answers: pd.DataFrame) -> list[tuple[float | None, np.ndarray]]:
    levels = answers["snr_db"].fillna(np.inf).to_numpy(float)
    return [(None if x == np.inf else float(x), levels == x) for x in np.unique(levels)[::-1]]


def overview(
    answers: pd.DataFrame, grid: DamageGrid, losses: Sequence[float], seed: int
) -> pd.DataFrame:
    """For each noise level, the verdicts, and macro-F1 by the label and by the first answer."""
    rows = {
        snr: {"snr_db": snr, "records": chosen.sum()}
        | {
            each: (answers["verdict"][chosen] == each).sum()
            for each in ("damaged", "healthy", "unknown")
        }
        for snr, chosen in _noise_levels(answers)
    }
    for column, prefix in {"label": "", "first_answer": "first_answer_"}.items():
        for each in count_answers(answers, grid, losses, seed, column):
            rows[each.snr_db][prefix + each.attribute] = macro_f1(each.counts[0])
    return pd.DataFrame(rows.values())
