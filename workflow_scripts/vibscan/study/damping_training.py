"""From the damping study's training records to its models."""

from collections.abc import Iterable

import numpy as np

from vibscan.identification.learned import grid_weight, stepwise
from vibscan.identification.learned.model import Model, Scope
from vibscan.identification.mode import Mode
from vibscan.learning.descent import Schedule
from vibscan.learning.layers import Arrays
from vibscan.values.seeds import generator
from vibscan.values.time_record import TimeRecord


def stacked_examples(
    variant: str, records: Iterable[tuple[TimeRecord, list[Mode]]]
) -> tuple[Arrays, Scope]:
    """What the variant learns from, with the record as first axis, and what the records span."""
    examples = grid_weight.examples if variant == "grid-weight" else stepwise.examples
    rows, truth = [], []
    for record, modes in records:
        rows.append(examples(record.values, record.rate, modes))
        truth += [(mode.frequency_hz, mode.damping_ratio) for mode in modes]
    hertz, ratios = ((min(each), max(each)) for each in zip(*truth, strict=True))
    stacked = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    return stacked, Scope(hertz, ratios, len(record.values) / record.rate)


def train_model(
    variant: str, examples: Arrays, scope: Scope, validation: float, schedule: Schedule, seed: int
) -> Model:
    """Every network holds out the same `validation` share of the records."""
    count = len(next(iter(examples.values())))
    size = np.clip(round(validation * count), 1, count - 1)
    held = generator(seed, "validation").permutation(count) < size
    if variant == "grid-weight":
        heads = {"grid": grid_weight.train_grid(examples, held, schedule, generator(seed, "grid"))}
    else:
        heads = {
            head: stepwise.train_head(head, examples, held, schedule, generator(seed, head))
            for head in stepwise.HEADS
        }
    return Model(variant, heads, scope)
