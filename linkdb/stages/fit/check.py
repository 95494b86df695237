"""The self-check: a model against the witnesses, pairs that share a rare value, and that it has not chosen.

Pairs that agree on several strong fields, beyond any chance, and that the model rejects, bound the missed links from
below. Pairs that it accepts although the fields that should confirm them plainly differ bound the false ones.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linkdb.engines import Engine
from linkdb.model.model import AGREE, BIT, MISSING, Model
from linkdb.stages.fit.witnesses import Witnesses
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.patterns import Levels
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Floats

LEAST_PAIRS, LEAST_SHARE = 10, 0.25
"""The witnesses contradict a model if this many of them do, and this share of those that could."""
STRONG_BITS = 5
"""A value is strong if it is this rare, given its parents."""
BEYOND_CHANCE = 2
"""A pair's strong values must hold this many bits more than single out one among all pairs."""
SEVERAL = 3
"""Of this many strong fields, a true match is close on more than one."""
MOST_MATCHED = 0.9
"""If every record had a partner, any pair would be accepted, since a witness's rivals are not weighed."""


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
    counted = [i for i in witnesses.strong if not model.fields[i].fixed_u]
    pairs = engine.arrays("stages/fit/checked", scorer=scorer, witnesses=witnesses.pairs, counted=counted)
    levels = np.array([pairs[f"level{i}"] for i in range(len(model.fields))], np.int64).T
    most_rate = MOST_MATCHED * model.relation.most_matches(data.left.rows, data.right.rows) / data.left.rows
    prior = replace(model, match_rate=min(model.match_rate, most_rate)).prior_bits(data.left.rows, data.right.rows)
    accepted = pairs["weight"] > -prior * BIT
    # Where a record has one partner, it counts once, however many pairs it has.
    units = np.arange(len(levels)) if model.relation.is_dedupe else pairs["left_record"]

    # False links: the best pairs that the model accepts, and that the other fields do not confirm.
    best = _heaviest_of_each(units, pairs["weight"])
    linked = best[accepted[best]]
    false_share = _contrary(int(unconfirmed(model, witnesses, levels[linked]).sum()), len(linked))

    # Missed links: the pairs beyond chance that the model rejects, and does not explain as look-alikes.
    uncounted = np.zeros(len(levels))
    rarity = np.column_stack([pairs.get(f"agree_bits{i}", uncounted) / BIT for i in witnesses.strong])
    is_lookalike = ~accepted & ~np.isnan(pairs["lookalike"])
    sure = _beyond_chance(data, witnesses, levels, rarity) & ~is_lookalike
    rejected = len(np.setdiff1d(units[sure], units[accepted]))
    missed_share = _contrary(rejected, len(np.unique(units[sure])))
    each_stands_for = data.left.rows / witnesses.left_rows / model.relation.sightings
    missed = rejected * each_stands_for if missed_share else 0.0
    return Check(missed, false_share, max(missed_share, false_share), _agreeing_shares(data, levels[sure]))


def unconfirmed(model: Model, witnesses: Witnesses, levels: Levels) -> NDArray[np.bool_]:
    """The pairs that are close on only one of several strong fields, or that differ on every personal one."""

    def compared_and_close(fields: Sequence[int]) -> tuple[Levels, Levels]:
        own, differs = levels[:, list(fields)], [model.fields[i].levels[-1] for i in fields]
        return (own != MISSING).sum(axis=1), ((own != MISSING) & (own != differs)).sum(axis=1)

    strong, strong_close = compared_and_close(witnesses.strong)
    personal, personal_close = compared_and_close(witnesses.personal)
    return np.asarray(((strong >= SEVERAL) & (strong_close <= 1)) | ((personal > 0) & (personal_close == 0)))


def _heaviest_of_each(units: NDArray[np.number], weights: Floats) -> NDArray[np.intp]:
    """The position of each unit's heaviest pair."""
    by_weight = np.argsort(-weights, kind="stable")
    _, firsts = np.unique(units[by_weight], return_index=True)
    return by_weight[firsts]


def _beyond_chance(data: PreparedTables, witnesses: Witnesses, levels: Levels, rarity: Floats) -> NDArray[np.bool_]:
    """No one value counts for more bits than it takes to single out a right record, so a pair needs several.

    One of them must be personal, if any strong field is.
    """
    counts = (levels[:, witnesses.strong] == AGREE) & (rarity >= STRONG_BITS)
    bits = (counts * np.minimum(rarity, math.log2(data.right.rows))).sum(axis=1)
    is_personal = np.isin(witnesses.strong, witnesses.personal)
    has_personal = counts[:, is_personal].any(axis=1) | ~is_personal.any()
    return np.asarray(has_personal & (bits >= math.log2(data.left.rows * data.right.rows) + BEYOND_CHANCE))


def _agreeing_shares(data: PreparedTables, levels: Levels) -> dict[int, float]:
    """How often each field agrees among these pairs, if enough of them have it, and at least by chance."""
    compared, agreeing = (levels != MISSING).sum(axis=0), (levels == AGREE).sum(axis=0)
    return {int(i): max(agreeing[i] / compared[i], data.profiles[i].u) for i in np.flatnonzero(compared >= LEAST_PAIRS)}


def _contrary(pairs: int, of: int) -> float:
    """The share of witnesses that contradict the model, or 0 if they are too few to count."""
    return float(pairs / of) if pairs >= max(LEAST_PAIRS, LEAST_SHARE * of) else 0.0
