"""Errors that come together: a field's m may depend on whether one other field has disagreed."""

from collections.abc import Collection
from graphlib import CycleError

import numpy as np
from msgspec.structs import replace

from linkdb.model.model import AGREE, MISSING, Model
from linkdb.stages.fit.maximise import Counts, maximise
from linkdb.stages.score.weights import Floats

LEAST_GAIN = 12.0
"""The log-likelihood that a companion must add."""


def learn_companions(model: Model, counts: Counts, personal: Collection[int]) -> Model:
    """Add the strongest dependences first, as a Chow-Liu tree does, so that m stays a probability distribution.

    The `personal` fields err on their own. Or the matches could take in look-alikes, who differ on them all at once.
    """
    alone = (
        replace(field, contexts=tuple(c for c in field.contexts if c.given is None or field.parts_from_parent(c)))
        for field in model.fields
    )
    model, taken = replace(model, fields=tuple(alone)), set()
    for _, i, given, level in sorted(_options(model, counts), reverse=True):
        *first, usual = model.fields[i].contexts
        companion = replace(usual, given=model.fields[given].name, level=level)
        field = replace(model.fields[i], contexts=(*first, companion, usual))
        grown = replace(model, fields=(*model.fields[:i], field, *model.fields[i + 1 :]))
        if i not in taken and i not in personal and given not in personal and _is_acyclic(grown):
            model = grown
            taken.add(i)
    return maximise(model, counts)


def _options(model: Model, counts: Counts) -> list[tuple[float, int, int, int]]:
    """Each worthwhile (gain, field, companion, the companion's level)."""
    tests = [(j, level) for j, field in enumerate(model.fields) for level in field.levels[1:]]
    beyond = np.array([counts.patterns[:, j] >= level for j, level in tests], float)
    options = []
    for i, field in enumerate(model.fields):
        if field.fixed_m or field.fixed_u:
            continue
        parent = model.parent(i)
        open_ = counts.patterns[:, i] != MISSING
        if parent is not None:
            open_ &= counts.patterns[:, parent] <= 0
        by_level = (counts.patterns[:, i, None] == field.levels) * (counts.matches * open_)[:, None]
        inside, whole = beyond @ by_level, by_level.sum(axis=0)
        gains = _likelihood(inside) + _likelihood(whole - inside) - _likelihood(whole)
        # Errors do not keep each other away.
        gains *= inside[:, AGREE] * whole.sum() < whole[AGREE] * inside.sum(axis=1)
        options += [
            (round(float(gain), 3), i, j, level)
            for gain, (j, level) in zip(gains, tests, strict=True)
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
