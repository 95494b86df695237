"""Matches as the model imagines them: what they weigh, and so how many fall under a floor."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkdb.engine import Engine
from linkdb.model import AGREE, MISSING, Field, Model
from linkdb.prepare import Data
from linkdb.score.sample import sample_records
from linkdb.score.weights import Floats, Records, comparisons

RECORDS, DRAWS = 2_000, 10_000
EVEN_FIELDS = 2.0
"""About this many fields of each draw take any level alike, so that the rare, light matches are well sampled."""

Levels = NDArray[np.int64]
"""A row for each pair, and a column for each field."""


@dataclass(frozen=True)
class Matches:
    levels: Levels
    right_missing: NDArray[np.bool_]
    weights: Floats
    shares: Floats
    """The share of all matches that each draw stands for."""

    def without(self, draws: NDArray[np.intp] | NDArray[np.bool_]) -> "Matches":
        kept = np.delete(np.arange(len(self.shares)), draws)
        return Matches(self.levels[kept], self.right_missing[kept], self.weights[kept], self.shares[kept])

    def under(self, floor: float) -> "Matches":
        return self.without(self.weights >= floor)


def typical_records(engine: Engine, data: Data, seed: int) -> Records:
    fields, columns = data.by_values, weight_columns(engine)
    return sample_records(engine, "left", "left_weights", fields, RECORDS, data.left.rows, seed, columns)


def weight_columns(engine: Engine) -> list[str]:
    """The columns of `left_weights` that a weight depends on."""
    return [column for column in engine.columns("left_weights") if not column.startswith("left_")]


def context_of(model: Model, field: Field, levels: Levels) -> Levels:
    """Which of the field's contexts each pair takes."""
    taken = np.full(len(levels), len(field.contexts) - 1)
    for number, context in reversed(list(enumerate(field.contexts[:-1]))):
        taken[levels[:, model.index(context.given or "")] >= context.level] = number
    return taken


def imagine(model: Model, data: Data, records: Records, seed: int) -> Matches:
    """Draw partners' levels for real left records, with values missing as often as in the right table."""
    generator, compared = np.random.default_rng(seed), comparisons(model, data)
    rows, even = generator.integers(len(records["l0"]), size=DRAWS), min(0.3, EVEN_FIELDS / len(model.fields))
    levels = np.zeros((DRAWS, len(model.fields)), np.int64, order="F")
    absent = np.zeros(levels.shape, bool, order="F")
    shares, weights = np.ones(DRAWS), np.zeros(DRAWS)
    for i in model.in_order():
        field, cases = model.fields[i], compared[i].cases
        generator = np.random.default_rng([seed, 1 + data.by_values.index(i)])
        absent[:, i] = generator.random(DRAWS) < data.profiles[i].right_missing
        m, context = np.array([each.m for each in field.contexts]), context_of(model, field, levels)
        drawn = (1 - even) * m + even / len(field.levels)
        level = (generator.random((DRAWS, 1)) > drawn.cumsum(axis=1)[context, :-1]).sum(axis=1)
        present = ~np.isnan(records[f"l{i}"])[rows] & ~absent[:, i]
        levels[:, i] = np.where(present, level, MISSING)
        shares *= np.where(present, (m / drawn)[context, level], 1)

        terms = np.array([[term.on(records) for term in case.terms] for case in cases])
        weights += terms[context, level, rows] * present
    for i, each in enumerate(compared):
        if each.lineage:
            orphaned = (levels[:, each.lineage] == MISSING).all(axis=1)
            orphaned &= (levels[:, list(each.elders)] != AGREE).all(axis=1)
            weights += (orphaned & (levels[:, i] == AGREE)) * (records[f"alone{i}"] - records[f"same{i}"])[rows]
    return Matches(levels, absent, weights, shares / shares.sum())
