"""Matches simulated from the model: what they weigh, and so how many fall under a floor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkdb.engines import Engine
from linkdb.model.model import AGREE, BIT, MISSING, Field, Lookalike
from linkdb.stages.score.patterns import Levels, context_of, discounts, stranger_shares
from linkdb.stages.score.sample import sample_records
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Fallback, Floats, Records

RECORDS = 2_000
"""The left records that partners are drawn for."""
DRAWS, LOOKALIKE_DRAWS = 10_000, 1_500
"""The pairs that are drawn for the matches, and for each class of look-alikes. More would be less noisy, and slower."""
UNIFORM_FIELDS, MOST_UNIFORM = 2.0, 0.3
"""Importance sampling: about this many fields of each draw, and at most this share of them, take a level at random.
The rare, light matches are those that a search loses, so they must be well sampled."""
LOOKALIKE_WORTH = 0.03
"""What finding a class's pairs is worth to a fit's search, against finding the matches."""


@dataclass(frozen=True)
class Matches:
    """A row for each simulated pair."""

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
    model, data = scorer.model, scorer.data
    numbers = np.arange(DRAWS + LOOKALIKE_DRAWS * len(others))
    classes, size = class_of(numbers), len(numbers)
    rows = np.random.default_rng(seed).integers(len(records["l0"]), size=size)
    uniform = min(MOST_UNIFORM, UNIFORM_FIELDS / len(model.fields))
    levels = np.zeros((size, len(model.fields)), np.int64, order="F")
    right_missing = np.zeros(levels.shape, bool, order="F")
    shares, drawn_bits = np.ones(size), np.zeros(size)
    for i in model.in_order():
        field, profile = model.fields[i], data.profiles[i]
        generator = np.random.default_rng([seed, 1 + data.by_values.index(i)])
        right_missing[:, i] = generator.random(size) < profile.right_missing
        present = ~np.isnan(records[f"l{i}"])[rows] & ~right_missing[:, i]

        # Both have a row for each class and context, and a column for each level.
        m = np.vstack([_level_shares(field, each, profile.u) for each in (None, *others)])
        proposal = (1 - uniform) * m + uniform / len(field.levels)
        row = classes * len(field.contexts) + context_of(model, field, levels)
        level = (generator.random((size, 1)) > proposal.cumsum(axis=1)[row, :-1]).sum(axis=1)
        levels[:, i] = np.where(present, level, MISSING)
        shares *= np.where(present, (m / proposal)[row, level], 1)
        drawn_bits += present * np.log2(proposal)[row, level]
    shares *= np.where(classes, LOOKALIKE_WORTH, 1) / np.bincount(classes, shares)[classes]

    field_weights = _field_weights(scorer, levels, records, rows)
    weights = field_weights.sum(axis=1) - BIT * discounts(model, levels, field_weights / BIT, data.right.rows)
    return Matches(levels, right_missing, field_weights, weights, shares, drawn_bits, numbers)


def _field_weights(scorer: Scorer, levels: Levels, records: Records, rows: NDArray[np.intp]) -> Floats:
    """As stages/score/_weights.sql gives them, for pairs whose left records are these `rows` of `records`."""
    weights = np.zeros(levels.shape, order="F")
    for i, comparison in enumerate(scorer.comparisons):
        terms = np.array([[term.on(records) for term in case.terms] for case in comparison.cases])
        context = context_of(scorer.model, scorer.model.fields[i], levels)
        weights[:, i] = terms[context, levels[:, i], rows] * (levels[:, i] != MISSING)
        if comparison.fallback:
            weights[:, i] += _inherited(i, comparison.fallback, levels, records, rows)
    return weights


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


def _inherited(i: int, fallback: Fallback, levels: Levels, records: Records, rows: NDArray[np.intp]) -> Floats:
    """What field i adds by agreeing where its parents do not."""
    parents_bits = (records[f"marginal_bits{i}"] - records[f"agree_bits{i}"])[rows]
    uncounted_bits, parent_fails = parents_bits.copy(), np.zeros(len(rows), bool)
    for ancestor in fallback.ancestors:
        fails = (levels[:, ancestor.field] == MISSING) | (levels[:, ancestor.field] == ancestor.differs)
        uncounted_bits -= ~fails * records[ancestor.marginal_bits][rows]
        if ancestor in fallback.parents:
            parent_fails |= fails
    chain_is_missing = bool(fallback.parent_chain) & (levels[:, list(fallback.parent_chain)] == MISSING).all(axis=1)
    inherits = (levels[:, i] == AGREE) & (levels[:, list(fallback.earlier_siblings)] != AGREE).all(axis=1)
    return np.asarray(inherits * np.where(chain_is_missing, parents_bits, parent_fails * np.maximum(uncounted_bits, 0)))
