"""A model as the integer terms that a pair's weight sums. Both SQL and the planner read these.

A level weighs log2(m / u). The model gives a constant, and the part of u that depends on the left record's value is
one of that record's columns. For field i, in BITs:

    agree_bits{i}          -log2(p), where p is the value's share among the right records that have the same parents
    differ_bits{i}         -log2(1 - p)
    marginal_bits{i}       -log2 of the value's share among all right records, whatever their parents
    near_bits{i}_{level}   -log2 of the share of right records at that level of the value

At a level that goes by rare words, u is multiplied by the right records that are as similar as the pair's own:

    rival_bits{i}          -log2 of their number, so 0 or less
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkdb.model.model import AGREE, BIT, Context, Field, Model
from linkdb.model.spec import Band
from linkdb.stages.prepare import Profile
from linkdb.stages.score.levels import Binder, BoundLevel, measured_levels

PAIRS_FOR_EACH_COMPARED = 5
"""About one pair in so many has its text compared. The others are dropped first, as too light whatever it holds."""

Floats = NDArray[np.float64]
Records = Mapping[str, Floats]
"""A sample of records, column by column."""


class Sum(NamedTuple):
    """A constant, plus a column if there is one."""

    constant: int
    column: str | None = None

    def on(self, records: Records) -> Floats:
        return self.constant + (records[self.column] if self.column else np.zeros(len(records["l0"])))


class Term(NamedTuple):
    """The weight of one level: `base`, or the lowest of its caps if that is less."""

    base: Sum
    zero_cap: Sum | None = None
    """Plain disagreement is never evidence for a match."""
    left_value_cap: Sum | None = None
    right_value_cap: Sum | None = None
    """Being similar to a value is no rarer than agreeing with it, so a level weighs at most log2(m / p) of either."""
    neighbour_cap: Sum | None = None
    """For a value that has more right records at this level than most do."""
    rival_cap: Sum | None = None
    """For a pair whose left value has other right records that are as similar."""

    @property
    def sums(self) -> list[Sum]:
        return [each for each in self if each is not None]

    def upper_bound(self) -> Term:
        """Without the caps that depend on the values near the left one."""
        return self._replace(right_value_cap=None, neighbour_cap=None, rival_cap=None)

    def on(self, records: Records) -> Floats:
        """For each of some left records, whatever the right value."""
        base, *caps = self._replace(right_value_cap=None, rival_cap=None).sums
        bits = base.on(records)
        for cap in caps:
            bits = np.minimum(bits, cap.on(records))
        return bits


class Case(NamedTuple):
    """A `Context` in terms: one for each level, on the pairs whose field number `given` is at `level` or beyond."""

    given: int | None
    level: int
    terms: tuple[Term, ...]


class ClassTerms(NamedTuple):
    """A `Lookalike` by the fields' positions, with its rate and its ratios in BITs."""

    rate: int
    shared: dict[int, float]
    own: dict[int, list[int]]
    agrees: list[int]


class Ancestor(NamedTuple):
    """A field's parent, a parent of that, or so on."""

    field: int
    differs: int
    """Its level of plain disagreement."""
    marginal_bits: str
    """The column that says how rare its value is, whatever its own parents."""


class Fallback(NamedTuple):
    """What a field that agrees takes over from parents that do not.

    Agreeing on an area says that the regions agree too. So where the region is missing or mistyped, the area counts
    as rare as it is among all records, and not only among those of its region.
    """

    parent_chain: tuple[int, ...]
    """Its first parent, that one's, and so on. Where all are missing, the field weighs its `marginal_bits`."""
    parents: tuple[Ancestor, ...]
    ancestors: tuple[Ancestor, ...]
    """Where a parent is missing or differs, it weighs those less the bits of the ancestors that still count."""
    earlier_siblings: tuple[int, ...]
    """Only one agreeing child takes over a parent's weight: the first by name. These come before this one."""


@dataclass(frozen=True)
class Comparison:
    """How one field's two values get a level, and the level a weight."""

    bands: tuple[tuple[int, int], ...]
    similarities: tuple[BoundLevel, ...]
    no_code: int
    """A code that no value has."""
    cases: tuple[Case, ...]
    fallback: Fallback | None

    @property
    def measured(self) -> list[BoundLevel]:
        return measured_levels(self.similarities)


def comparisons(binder: Binder) -> list[Comparison]:
    model, profiles = binder.model, binder.profiles
    return [
        Comparison(
            bands=bands_in_codes(field.bands, profiles[i].scale),
            similarities=binder.bind(field.similarities, i),
            no_code=profiles[i].no_code,
            cases=tuple(_case(model, i, context) for context in field.contexts),
            fallback=_fallback(model, profiles, i),
        )
        for i, field in enumerate(model.fields)
    ]


def class_terms(model: Model) -> list[ClassTerms]:
    return [
        ClassTerms(
            rate=in_bits(each.rate),
            shared={model.index(name): share for name, share in each.shared.items()},
            own={model.index(name): list(map(in_bits, ratios)) for name, ratios in each.own.items()},
            agrees=list(map(model.index, each.agrees)),
        )
        for each in model.lookalikes
    ]


def comparison_cost(model: Model) -> int:
    """What a pair costs to weigh, in comparisons of two integers. A field's levels of one kind count once."""
    kinds = ({level.kind for level in field.similarities} for field in model.fields)
    similarity_cost = sum(kind.cost for of_field in kinds for kind in of_field)
    return len(model.fields) + similarity_cost // PAIRS_FOR_EACH_COMPARED


def inherited_from(model: Model, i: int) -> tuple[Ancestor, ...]:
    """The field's ancestors, if it and all of them inherit."""
    positions = model.ancestors(i)
    if not all(model.fields[j].inherits for j in (i, *positions)):
        return ()
    return tuple(Ancestor(j, model.fields[j].levels[-1], _marginal_column(model, j)) for j in positions)


def bands_in_codes(bands: tuple[Band, ...], scale: int) -> tuple[tuple[int, int], ...]:
    """The nearest whole numbers of codes inside each band's ends."""
    return tuple((math.ceil(round(low * scale, 3)), math.floor(round(high * scale, 3))) for low, high in bands)


def counted_levels(field: Field) -> list[int]:
    """The near levels at which each left value's right records are counted."""
    if not field.own_u:
        return []
    if field.bands:
        return list(field.levels[1:-1])
    return [
        number
        for number, level in enumerate(field.similarities, 1)
        if not (level.reads_other_columns or level.is_by_rare_words or level.kind.is_respelled)
    ]


def near_column(i: int, level: int) -> str:
    return f"near_bits{i}_{level}"


def in_bits(ratio: float) -> int:
    return round(BIT * math.log2(ratio))


def _marginal_column(model: Model, i: int) -> str:
    return f"marginal_bits{i}" if model.fields[i].parents else f"agree_bits{i}"


def _fallback(model: Model, profiles: Sequence[Profile], i: int) -> Fallback | None:
    field, chain, ancestors = model.fields[i], model.parent_chain(i), inherited_from(model, i)
    if field.fixed_u or not all(profiles[j].may_be_missing for j in chain):
        chain = ()
    if not chain and not ancestors:
        return None
    parents = tuple(each for each in ancestors if model.fields[each.field].name in field.parents)
    earlier_siblings = tuple(
        j
        for j, other in enumerate(model.fields)
        if other.parents[:1] == field.parents[:1]
        and not other.fixed_u
        and other.name.casefold() < field.name.casefold()
    )
    return Fallback(chain, parents, ancestors, earlier_siblings)


def _case(model: Model, i: int, context: Context) -> Case:
    field = model.fields[i]
    given = None if context.given is None else model.index(context.given)
    return Case(given, context.level, tuple(_term(i, field, context, level) for level in field.levels))


def _term(i: int, field: Field, context: Context, level: int) -> Term:
    if level in field.word_levels:
        unrivalled = in_bits(context.m[level] / context.u[level - 1])
        in_family = field.parents and not field.is_given_parent(context)
        return Term(
            Sum(unrivalled),
            left_value_cap=Sum(in_bits(context.m[level]), f"agree_bits{i}") if in_family else None,
            rival_cap=Sum(unrivalled, f"rival_bits{i}"),
        )
    base = _base(i, field, context, level)
    if level == AGREE:
        return Term(base)
    if level == field.levels[-1]:
        return Term(base, zero_cap=Sum(0)) if base.column else Term(Sum(min(base.constant, 0)))
    m_bits = in_bits(context.m[level])
    return Term(
        base,
        left_value_cap=Sum(m_bits, f"agree_bits{i}") if field.alike else None,
        right_value_cap=Sum(m_bits, f"right_bits{i}") if field.alike else None,
        neighbour_cap=Sum(m_bits, near_column(i, level)) if level in counted_levels(field) else None,
    )


def _base(i: int, field: Field, context: Context, level: int) -> Sum:
    """log2(m / u). u is p for agreement. The other levels share 1 - p, or 1 where the first parent disagrees."""
    m = context.m[level]
    if level == AGREE:
        return Sum(in_bits(m / field.fixed_u)) if field.fixed_u else Sum(in_bits(m), f"agree_bits{i}")
    share = context.u[level - 1]
    if field.fixed_u:
        return Sum(in_bits(m / ((1 - field.fixed_u) * share)))
    return Sum(in_bits(m / share), None if field.is_given_parent(context) else f"differ_bits{i}")
