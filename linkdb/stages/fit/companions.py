"""Errors that come together. A field's companion is one other field, on whose disagreement its own m depends.

If two records describe different operations, the date and the surgeon both differ. That is one fact, and not two.
"""

from collections.abc import Collection
from graphlib import CycleError

import numpy as np
from msgspec.structs import replace

from linkdb.model.model import AGREE, MISSING, Field, Model
from linkdb.stages.fit.maximise import Counts, maximise
from linkdb.stages.score.weights import Floats

LEAST_GAIN = 12.0
"""The log-likelihood that a companion must add: more than the best of all pairs of fields and levels does by luck."""


def learn_companions(model: Model, counts: Counts, personal: Collection[int]) -> Model:
    """Add the strongest dependences first, as a Chow-Liu tree does, so that m stays a probability distribution.

    The `personal` fields err on their own. Or the matches could take in look-alikes, who differ on them all at once.
    """
    model = replace(model, fields=tuple(map(_without_companion, model.fields)))
    has_companion = set()
    for _, i, companion, level in sorted(_options(model, counts), reverse=True):
        if i in has_companion or i in personal or companion in personal:
            continue
        grown = _with_companion(model, i, companion, level)
        if _is_acyclic(grown):
            model = grown
            has_companion.add(i)
    return maximise(model, counts)


def _without_companion(field: Field) -> Field:
    return replace(field, contexts=tuple(c for c in field.contexts if c.given is None or field.is_given_parent(c)))


def _with_companion(model: Model, i: int, companion: int, level: int) -> Model:
    *given_parent, general = model.fields[i].contexts
    given_companion = replace(general, given=model.fields[companion].name, level=level)
    field = replace(model.fields[i], contexts=(*given_parent, given_companion, general))
    return replace(model, fields=(*model.fields[:i], field, *model.fields[i + 1 :]))


def _options(model: Model, counts: Counts) -> list[tuple[float, int, int, int]]:
    """Each worthwhile (gain, field, companion, the companion's level)."""
    conditions = [(j, level) for j, field in enumerate(model.fields) for level in field.levels[1:]]
    beyond = np.array([counts.patterns[:, j] >= level for j, level in conditions], float)
    options = []
    for i, field in enumerate(model.fields):
        if field.fixed_m or field.fixed_u:
            continue
        parent = model.parent(i)
        is_counted = counts.patterns[:, i] != MISSING
        if parent is not None:
            is_counted &= counts.patterns[:, parent] <= AGREE
        by_level = (counts.patterns[:, i, None] == field.levels) * (counts.matches * is_counted)[:, None]
        inside, whole = beyond @ by_level, by_level.sum(axis=0)
        gains = _likelihood(inside) + _likelihood(whole - inside) - _likelihood(whole)
        # Errors do not keep each other away.
        gains *= inside[:, AGREE] * whole.sum() < whole[AGREE] * inside.sum(axis=1)
        options += [
            (round(float(gain), 3), i, j, level)
            for gain, (j, level) in zip(gains, conditions, strict=True)
            if gain >= LEAST_GAIN and j not in (i, parent)
        ]
    return options


def _likelihood(counts: Floats) -> Floats:
    counts = np.maximum(counts, 1e-12)
    return np.asarray((counts * np.log(counts / counts.sum(axis=-1, keepdims=True))).sum(axis=-1))


def _is_acyclic(model: Model) -> bool:
    try:
        model.in_order()
    except CycleError:
        return False
    return True
