"""A model as the integer terms that a pair's weight sums. Both SQL and the planner read these."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkdb.errors import InputError
from linkdb.likeness import TESTS, Likeness, likeness
from linkdb.model import AGREE, Context, Field, Model
from linkdb.prepare import Data
from linkdb.spec import Band

BIT = 1_000_000
"""Weights are whole millionths of a bit, so that their sum does not depend on its order."""

Floats = NDArray[np.float64]
Records = Mapping[str, Floats]
"""A sample of records, column by column."""


class Term(NamedTuple):
    """The weight of one level: a constant, plus a column of `left_weights`, and at most 0 if capped."""

    constant: int
    column: str | None
    capped: bool
    ceiling: tuple[int, str] | None = None
    """For near agreement: a constant plus a column that it cannot pass, so that it weighs less on a common value."""

    def on(self, records: Records) -> Floats:
        bits = self.constant + (records[self.column] if self.column else np.zeros(len(records["l0"])))
        if self.ceiling:
            bits = np.minimum(bits, self.ceiling[0] + records[self.ceiling[1]])
        return np.minimum(bits, 0) if self.capped else bits


class Case(NamedTuple):
    """A term for each level, on the pairs where the field at position `given` is at `level` or beyond."""

    given: int | None
    level: int
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Comparison:
    bands: tuple[tuple[int, int], ...]
    likes: tuple[Likeness, ...]
    no_code: int
    cases: tuple[Case, ...]
    lineage: tuple[int, ...]
    """Where all of these fields are missing, agreement takes the column `alone{i}` in place of `same{i}`."""
    elders: tuple[int, ...]
    """It does not if one of these agrees too."""


def comparisons(model: Model, data: Data) -> list[Comparison]:
    return [
        Comparison(
            bands_in_codes(field.bands, profile.scale),
            resolved(model, data, field.alike),
            profile.no_code,
            tuple(
                Case(
                    None if context.given is None else model.index(context.given),
                    context.level,
                    tuple(_term(i, field, context, level) for level in field.levels),
                )
                for context in field.contexts
            ),
            lineage(model, data, i),
            _elders(model, i),
        )
        for i, (field, profile) in enumerate(zip(model.fields, data.profiles, strict=True))
    ]


def comparison_cost(model: Model) -> int:
    """What a pair costs to weigh, in comparisons of two integers. Most are dropped before their text is compared."""
    tests = ({likeness(text).test for text in field.alike} for field in model.fields)
    return len(model.fields) + sum(TESTS[test].cost for each in tests for test in each) // 5


def resolved(model: Model, data: Data, levels: tuple[str, ...]) -> tuple[Likeness, ...]:
    """Likenesses as templates take them: with another field's position, or with SQL that has been checked."""
    texts = {
        field.name: i
        for i, field in enumerate(model.fields)
        if data.profiles[i].form == "text" and field.kind != "category"
    }
    likes = []
    for like in map(likeness, levels):
        if like.test == "swapped" and like.argument not in texts:
            raise InputError(f"The level `swapped {like.argument}` needs a field of that name, whose kind is text.")
        known = texts if like.test == "swapped" else data.own_levels if like.test == "sql" else None
        likes.append(like._replace(argument=known[str(like.argument)]) if known else like)
    return tuple(likes)


def lineage(model: Model, data: Data, i: int) -> tuple[int, ...]:
    """The field's first parent, that one's, and so on, if it can inherit their weight where they are all missing.

    Agreeing on an area says that the regions agree too.
    """
    if model.fields[i].fixed_u:
        return ()
    line, parent = [], model.parent(i)
    while parent is not None:
        line.append(parent)
        parent = model.parent(parent)
    can_be_missing = all(data.profiles[j].left_missing or data.profiles[j].right_missing for j in line)
    return tuple(line) if can_be_missing else ()


def _elders(model: Model, i: int) -> tuple[int, ...]:
    """The first parent's other children that inherit before this one, by name. Or the parent would count twice."""
    field = model.fields[i]
    siblings = (
        j for j, other in enumerate(model.fields) if other.parents[:1] == field.parents[:1] and not other.fixed_u
    )
    return tuple(j for j in siblings if model.fields[j].name.casefold() < field.name.casefold())


def bands_in_codes(bands: tuple[Band, ...], scale: int) -> tuple[tuple[int, int], ...]:
    """The nearest whole numbers of codes inside each band's ends."""
    return tuple((math.ceil(round(low * scale, 3)), math.floor(round(high * scale, 3))) for low, high in bands)


def _term(i: int, field: Field, context: Context, level: int) -> Term:
    """u is p for agreement. The other levels share 1 - p, or 1 where the first parent has already disagreed."""
    if field.fixed_u:
        u, column = (field.fixed_u if level == AGREE else (1 - field.fixed_u) * context.u[level - 1]), None
    elif level == AGREE:
        u, column = 1, f"same{i}"
    else:
        u, column = context.u[level - 1], None if field.parts_from_parent(context) else f"other{i}"
    bits = round(BIT * math.log2(context.m[level] / u))
    differs = level == field.levels[-1]
    if field.alike and level != AGREE and not differs:
        return Term(bits, column, False, (round(BIT * math.log2(context.m[level])), f"same{i}"))
    return Term(min(bits, 0) if differs and not column else bits, column, capped=differs and bool(column))
