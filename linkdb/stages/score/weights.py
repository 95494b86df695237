"""A model as the integer terms that a pair's weight sums. Both SQL and the planner read these."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkdb.errors import InputError
from linkdb.model.levels import TESTS, Likeness, likeness
from linkdb.model.model import AGREE, Context, Field, Model
from linkdb.model.spec import Band
from linkdb.stages.prepare import PreparedTables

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
    """For a likeness: a constant plus a column that it cannot pass, so that it weighs less on a common value."""
    own: tuple[int, str] | None = None
    """The same for a value that has more right records at this level than most do."""

    def on(self, records: Records) -> Floats:
        bits = self.constant + (records[self.column] if self.column else np.zeros(len(records["l0"])))
        for constant, column in filter(None, (self.ceiling, self.own)):
            bits = np.minimum(bits, constant + records[column])
        return np.minimum(bits, 0) if self.capped else bits


class Case(NamedTuple):
    """A term for each level, on the pairs where the field at position `given` is at `level` or beyond."""

    given: int | None
    level: int
    terms: tuple[Term, ...]


class ClassTerms(NamedTuple):
    """A class of look-alikes by the fields' positions, with its rate and its ratios as weights."""

    rate: int
    shared: dict[int, float]
    own: dict[int, list[int]]
    agrees: list[int]


class Ancestor(NamedTuple):
    field: int
    differs: int
    """Its level of plain disagreement."""
    is_parent: bool
    alone: str
    """The column that says how rare its value is, whatever its own parents."""


@dataclass(frozen=True)
class Comparison:
    bands: tuple[tuple[int, int], ...]
    likes: tuple[Likeness, ...]
    no_code: int
    cases: tuple[Case, ...]
    lineage: tuple[int, ...]
    """Where all of these fields are missing, agreement takes the column `alone{i}` in place of `agree_bits{i}`."""
    ancestors: tuple[Ancestor, ...]
    """Where a parent is missing or differs, it takes `alone{i}` less what these count, where they are alike."""
    earlier_siblings: tuple[int, ...]
    """It takes neither if one of these agrees too."""


def class_terms(model: Model) -> list[ClassTerms]:
    return [
        ClassTerms(
            _bits(each.rate),
            {model.index(name): share for name, share in each.shared.items()},
            {model.index(name): list(map(_bits, ratios)) for name, ratios in each.own.items()},
            list(map(model.index, each.agrees)),
        )
        for each in model.lookalikes
    ]


def comparisons(model: Model, data: PreparedTables) -> list[Comparison]:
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
            ancestors(model, i),
            _earlier_siblings(model, i),
        )
        for i, (field, profile) in enumerate(zip(model.fields, data.profiles, strict=True))
    ]


def comparison_cost(model: Model) -> int:
    """What a pair costs to weigh, in comparisons of two integers. Most are dropped before their text is compared."""
    tests = ({likeness(text).test for text in field.alike} for field in model.fields)
    return len(model.fields) + sum(TESTS[test].cost for each in tests for test in each) // 5


def resolved(model: Model, data: PreparedTables, levels: tuple[str, ...]) -> tuple[Likeness, ...]:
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


def lineage(model: Model, data: PreparedTables, i: int) -> tuple[int, ...]:
    """The field's first parent, that one's, and so on, if it can inherit their weight where they are all missing.

    Agreeing on an area says that the regions agree too.
    """
    if model.fields[i].fixed_u:
        return ()
    line, parent = [], model.parent(i)
    while parent is not None:
        line.append(parent)
        parent = model.parent(parent)
    return tuple(line) if all(data.profiles[j].may_be_missing for j in line) else ()


def ancestors(model: Model, i: int) -> tuple[Ancestor, ...]:
    above = {j: model.fields[j] for j in model.ancestors(i) if model.fields[i].inherits}
    return tuple(
        Ancestor(j, f.levels[-1], f.name in model.fields[i].parents, f"{'alone' if f.parents else 'agree_bits'}{j}")
        for j, f in above.items()
        if all(each.inherits for each in above.values())
    )


def _earlier_siblings(model: Model, i: int) -> tuple[int, ...]:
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
        u, column = 1, f"agree_bits{i}"
    else:
        u, column = context.u[level - 1], None if field.parts_from_parent(context) else f"differ_bits{i}"
    bits, m_bits = _bits(context.m[level] / u), _bits(context.m[level])
    if level == field.levels[-1]:
        return Term(bits if column else min(bits, 0), column, capped=bool(column))
    ceiling = (m_bits, f"agree_bits{i}") if field.alike and level != AGREE else None
    return Term(bits, column, False, ceiling, (m_bits, f"near{i}_{level}") if level in counted_levels(field) else None)


def counted_levels(field: Field) -> list[int]:
    """The near levels at which each left value's right records are counted. The others read further columns."""
    if not field.own_u:
        return []
    tests = [likeness(text).test for text in field.alike] or ["band"] * len(field.bands)
    return [level for level, test in enumerate(tests, 1) if test not in ("swapped", "sql")]


def _bits(ratio: float) -> int:
    return round(BIT * math.log2(ratio))
