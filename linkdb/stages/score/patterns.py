"""How likely a pattern of levels is among matches and among look-alikes, for pairs that are held in arrays."""

import math

import numpy as np
from numpy.typing import NDArray

from linkdb.model.model import AGREE, Field, Lookalike, Model
from linkdb.stages.score.weights import Floats

IMPOSSIBLE_BITS = -1000
"""Stands for log2(0)."""

Levels = NDArray[np.int64]
"""A row for each pair, and a column for each field. A table by level has a last entry for -1, which is missing."""


def context_of(model: Model, field: Field, levels: Levels) -> Levels:
    """Which of the field's contexts each pair takes."""
    taken = np.full(len(levels), len(field.contexts) - 1)
    for number, context in reversed(list(enumerate(field.contexts[:-1]))):
        taken[levels[:, model.index(context.given or "")] >= context.level] = number
    return taken


def m_bits(model: Model, levels: Levels) -> Floats:
    """log2(m), for each pair and field."""
    bits = np.empty(levels.shape, order="F")
    for i, field in enumerate(model.fields):
        table = np.log2([(*context.m, 1) for context in field.contexts])
        bits[:, i] = table[context_of(model, field, levels) if len(table) > 1 else 0, levels[:, i]]
    return bits


def class_bits(model: Model, lookalike: Lookalike, levels: Levels, weights: Floats) -> Floats:
    """log2 of how much likelier each pair is in the class than among strangers, from each field's weight in bits."""
    bits = np.zeros(len(levels))
    for name, share in lookalike.shared.items():
        weight = weights[:, model.index(name)]
        bits += weight if share == 1 else np.log2(share * np.exp2(weight) + (1 - share))
    for name, ratios in lookalike.own.items():
        bits += np.log2([*ratios, 1])[levels[:, model.index(name)]]
    for i in map(model.index, lookalike.agrees):
        field = model.fields[i]
        m = np.log2([context.m[AGREE] for context in field.contexts])[context_of(model, field, levels)]
        bits += np.where(levels[:, i] == AGREE, weights[:, i] - m, IMPOSSIBLE_BITS)
    return bits


def discounts(model: Model, levels: Levels, weights: Floats, right_rows: int) -> Floats:
    """log2(1 + the sum of each class's odds against strangers)."""
    total = np.zeros(len(levels))
    for each in model.lookalikes:
        total = np.logaddexp2(total, class_bits(model, each, levels, weights) + math.log2(each.rate / right_rows))
    return total


def mass_by_level(field: Field, levels: Levels, mass: Floats) -> Floats:
    """The sum of `mass` at each of a field's levels, from its column of `levels`. Missing is left out."""
    return np.bincount(levels + 1, mass, len(field.levels) + 1)[1:].astype(float)


def stranger_shares(field: Field, chance: float) -> Floats:
    """How other pairs divide among a field's levels, if a share `chance` of them agree."""
    return np.maximum([chance, *((1 - chance) * share for share in field.contexts[-1].u)], 1e-12)
