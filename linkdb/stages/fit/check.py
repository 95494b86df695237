"""A check of a model against the witnesses, which no search of its own has chosen.

Pairs that agree on several strong fields, beyond any chance, and that the model rejects, bound the missed links from
below. Pairs that it accepts although the fields that should confirm them plainly differ bound the false ones.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from linkdb.engines import Engine
from linkdb.model.model import AGREE, MISSING, Model
from linkdb.stages.fit.witnesses import Witnesses
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.patterns import Levels
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import BIT, Floats

LEAST_PAIRS, LEAST_SHARE = 10, 0.25
"""The witnesses contradict a model if this many of them do, and this share of those that could."""
STRONG_BITS = 5
"""A value is strong if it is this rare, given its parents."""
BEYOND_CHANCE = 2
"""A pair's strong values must hold this many bits more than single out one among all pairs."""
SEVERAL = 3


@dataclass(frozen=True)
class Check:
    """Both bounds are 0 unless the witnesses contradict the model."""

    missed: float = 0.0
    false_share: float = 0.0
    severity: float = 0.0
    """The greater share of contrary witnesses."""
    agreeing: dict[int, float] = field(default_factory=dict)
    """How often each field agrees among the pairs that are beyond chance."""


def check_model(engine: Engine, scorer: Scorer, witnesses: Witnesses) -> Check:
    data, model = scorer.data, scorer.model
    if len(witnesses.strong) < 2:
        return Check()
    pairs = engine.arrays("stages/fit/checked", scorer=scorer, witnesses=witnesses.pairs, strong=witnesses.strong)
    levels = np.array([pairs[f"level{i}"] for i in range(len(model.fields))], np.int64).T
    accepted = pairs["weight"] > -scorer.prior * BIT
    # Where a record has one partner, it counts once, by its best pair.
    units = np.arange(len(levels)) if model.relation.is_dedupe else pairs["left_record"]
    by_weight = np.argsort(-pairs["weight"], kind="stable")
    best = by_weight[np.unique(units[by_weight], return_index=True)[1]]
    linked = best[accepted[best]]
    false_share = _contrary(int(unconfirmed(model, witnesses, levels[linked]).sum()), len(linked))

    rarity = np.column_stack([pairs[f"agree_bits{i}"] / BIT for i in witnesses.strong])
    sure = _beyond_chance(data, witnesses, levels, rarity) & (accepted | np.isnan(pairs["lookalike"]))
    rejected = len(np.setdiff1d(units[sure], units[accepted]))
    missed_share = _contrary(rejected, len(np.unique(units[sure])))
    each_stands_for = data.left.rows / witnesses.left_rows / model.relation.sightings

    compared, agreeing = (levels[sure] != MISSING).sum(axis=0), (levels[sure] == AGREE).sum(axis=0)
    shares = {
        int(i): max(agreeing[i] / compared[i], data.profiles[i].u) for i in np.flatnonzero(compared >= LEAST_PAIRS)
    }
    missed = rejected * each_stands_for if missed_share else 0.0
    return Check(missed, false_share, max(missed_share, false_share), shares)


def unconfirmed(model: Model, witnesses: Witnesses, levels: Levels) -> NDArray[np.bool_]:
    """The pairs that are alike on only one of several strong fields, or that differ on every personal one."""

    def compared_and_alike(fields: Sequence[int]) -> tuple[Levels, Levels]:
        own, differs = levels[:, list(fields)], [model.fields[i].levels[-1] for i in fields]
        return (own != MISSING).sum(axis=1), ((own != MISSING) & (own != differs)).sum(axis=1)

    strong, strong_alike = compared_and_alike(witnesses.strong)
    personal, personal_alike = compared_and_alike(witnesses.personal)
    return np.asarray(((strong >= SEVERAL) & (strong_alike <= 1)) | ((personal > 0) & (personal_alike == 0)))


def _beyond_chance(data: PreparedTables, witnesses: Witnesses, levels: Levels, rarity: Floats) -> NDArray[np.bool_]:
    """No one value counts for more than singles out a right record, so a pair needs several. One must be personal."""
    counts = (levels[:, witnesses.strong] == AGREE) & (rarity >= STRONG_BITS)
    bits = (counts * np.minimum(rarity, math.log2(data.right.rows))).sum(axis=1)
    is_personal = np.isin(witnesses.strong, witnesses.personal)
    has_personal = counts[:, is_personal].any(axis=1) | ~is_personal.any()
    return np.asarray(has_personal & (bits >= math.log2(data.left.rows * data.right.rows) + BEYOND_CHANCE))


def _contrary(pairs: int, of: int) -> float:
    return float(pairs / of) if pairs >= max(LEAST_PAIRS, LEAST_SHARE * of) else 0.0
