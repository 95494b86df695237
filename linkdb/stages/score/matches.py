"""Matches simulated from the model: what they weigh, and so how many fall under a floor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkdb.engines import Engine
from linkdb.model.model import AGREE, MISSING, Field, Lookalike
from linkdb.stages.score.patterns import Levels, context_of, discounts, stranger_shares
from linkdb.stages.score.sample import sample_records
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import BIT, Comparison, Floats, Records

RECORDS, DRAWS, LOOKALIKE_DRAWS = 2_000, 10_000, 1_500
EVEN_FIELDS = 2.0
"""About this many fields of each draw take any level alike, so that the rare, light matches are well sampled."""
LOOKALIKE_WORTH = 0.03
"""What finding a class's pairs is worth to a fit's search, against finding the matches."""


@dataclass(frozen=True)
class Matches:
    levels: Levels
    right_missing: NDArray[np.bool_]
    field_weights: Floats
    weights: Floats
    shares: Floats
    """The share of all matches that each draw stands for."""
    drawn_bits: Floats
    """log2 of the chance that each one's levels had of being drawn."""
    numbers: NDArray[np.intp]
    """The first DRAWS are matches. Then come LOOKALIKE_DRAWS for each class that was asked for."""

    def without(self, draws: NDArray[np.intp] | NDArray[np.bool_]) -> Matches:
        kept = np.delete(np.arange(len(self.shares)), draws)
        return Matches(*(values[kept] for values in vars(self).values()))

    def under(self, floor: float) -> Matches:
        return self.without(self.weights >= floor)


def typical_records(engine: Engine, scorer: Scorer, seed: int) -> Records:
    return sample_records(engine, "left", scorer.left, scorer.data.by_values, RECORDS, seed, scorer.weight_columns)


def class_of(numbers: NDArray[np.intp]) -> NDArray[np.intp]:
    """What each draw is of: 0 for the matches, and then each class of look-alikes."""
    return np.maximum((numbers - DRAWS) // LOOKALIKE_DRAWS + 1, 0)


def simulate_matches(scorer: Scorer, records: Records, seed: int, others: Sequence[Lookalike] = ()) -> Matches:
    """Draw partners' levels for real left records, with values missing as often as in the right table.

    A fit draws the `others` too, to know how many of them its search cannot see.
    """
    model, data, compared = scorer.model, scorer.data, scorer.comparisons
    numbers = np.arange(DRAWS + LOOKALIKE_DRAWS * len(others))
    classes, size = class_of(numbers), len(numbers)
    rows = np.random.default_rng(seed).integers(len(records["l0"]), size=size)
    even = min(0.3, EVEN_FIELDS / len(model.fields))
    levels = np.zeros((size, len(model.fields)), np.int64, order="F")
    absent, weights = np.zeros(levels.shape, bool, order="F"), np.zeros(levels.shape, order="F")
    shares, chances = np.ones(size), np.zeros(size)
    for i in model.in_order():
        field, cases = model.fields[i], compared[i].cases
        generator = np.random.default_rng([seed, 1 + data.by_values.index(i)])
        absent[:, i] = generator.random(size) < data.profiles[i].right_missing
        m = np.vstack([_level_shares(field, each, data.profiles[i].u) for each in (None, *others)])
        drawn, context = (1 - even) * m + even / len(field.levels), context_of(model, field, levels)
        row = classes * len(field.contexts) + context
        level = (generator.random((size, 1)) > drawn.cumsum(axis=1)[row, :-1]).sum(axis=1)
        present = ~np.isnan(records[f"l{i}"])[rows] & ~absent[:, i]
        levels[:, i] = np.where(present, level, MISSING)
        shares *= np.where(present, (m / drawn)[row, level], 1)
        chances += present * np.log2(drawn)[row, level]

        terms = np.array([[term.on(records) for term in case.terms] for case in cases])
        weights[:, i] = terms[context, level, rows] * present
    for i, each in enumerate(compared):
        if each.lineage or each.ancestors:
            weights[:, i] += _inherited(i, each, levels, records, rows)
    shares *= np.where(classes, LOOKALIKE_WORTH, 1) / np.bincount(classes, shares)[classes]
    net = weights.sum(axis=1) - BIT * discounts(model, levels, weights / BIT, data.right.rows)
    return Matches(levels, absent, weights, net, shares, chances, numbers)


def _level_shares(field: Field, lookalike: Lookalike | None, chance: float) -> Floats:
    """For each context, how matches divide among the levels, or roughly how these look-alikes do."""
    m = np.array([context.m for context in field.contexts])
    if not lookalike:
        return m
    if field.name in lookalike.agrees:
        return np.eye(1, len(field.levels)).repeat(len(m), axis=0)
    shared = lookalike.shared.get(field.name, 0)
    shares = (shared * m + (1 - shared) * stranger_shares(field, chance)) * lookalike.own.get(field.name, 1)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _inherited(i: int, each: Comparison, levels: Levels, records: Records, rows: NDArray[np.intp]) -> Floats:
    """As `inherited` in stages/score/_weights.sql."""
    whole = (records[f"alone{i}"] - records[f"agree_bits{i}"])[rows]
    rest, is_parted = whole.copy(), np.zeros(len(rows), bool)
    for ancestor in each.ancestors:
        is_apart = (levels[:, ancestor.field] == MISSING) | (levels[:, ancestor.field] == ancestor.differs)
        rest -= ~is_apart * records[ancestor.alone][rows]
        is_parted |= is_apart & ancestor.is_parent
    is_orphan = bool(each.lineage) & (levels[:, list(each.lineage)] == MISSING).all(axis=1)
    is_heir = (levels[:, i] == AGREE) & (levels[:, list(each.earlier_siblings)] != AGREE).all(axis=1)
    return np.asarray(is_heir * np.where(is_orphan, whole, is_parted * np.maximum(rest, 0)))
