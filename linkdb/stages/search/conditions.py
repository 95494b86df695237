"""A region as the conditions of one join."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from linkdb.engines import Table
from linkdb.model.levels import Join
from linkdb.model.model import AGREE
from linkdb.model.plans import Region
from linkdb.stages.prepare.fields import LARGEST_CODE
from linkdb.stages.score.levels import BoundLevel
from linkdb.stages.score.weights import Comparison
from linkdb.stages.search.regions import Space


class Buckets(NamedTuple):
    """A band joins on buckets as wide as itself. A left value's band starts `low` from it, and spans two of them."""

    low: int
    width: int


class UpTo(NamedTuple):
    """Agreement, and a field's near levels up to some level. Bands are nested, so the widest stands for them all."""

    bands: tuple[tuple[int, int], ...]
    similarities: tuple[BoundLevel, ...]


class Neighbours(NamedTuple):
    """The rows of a table of neighbours that agree, or are at one of these levels."""

    table: Table
    levels: tuple[BoundLevel, ...]


@dataclass
class KeyJoin:
    """Each condition is by the field's position."""

    fields: list[int] = field(default_factory=list)
    """Those that it joins on."""

    # The equalities that make the pairs.
    agree: list[int] = field(default_factory=list)
    buckets: dict[int, Buckets] = field(default_factory=dict)
    typos: dict[int, Table] = field(default_factory=dict)
    """The pairs of values that may be one typing error apart."""
    same_key: list[BoundLevel] = field(default_factory=list)
    log_buckets: dict[int, float] = field(default_factory=dict)
    """How far apart the logarithms of two numbers may be."""
    neighbours: dict[int, Neighbours] = field(default_factory=dict)

    # The filters that keep those of the region.
    within: dict[int, UpTo] = field(default_factory=dict)
    right_missing: list[int] = field(default_factory=list)
    right_present: list[int] = field(default_factory=list)
    not_agreeing: dict[int, int] = field(default_factory=dict)
    """Each with a code that no value has."""
    beyond: dict[int, UpTo] = field(default_factory=dict)
    """The field is at none of these levels, or is missing."""
    looked_up: dict[int, Table] = field(default_factory=dict)
    """The other tables of neighbours that those levels read."""


def key_join(space: Space, region: Region, typos: Mapping[int, Table]) -> KeyJoin:
    join = KeyJoin(typos={i: typos[i] for i in space.typos(region)})
    for i, (slot, comparison) in enumerate(zip(region, space.comparisons, strict=True)):
        if slot.joined:
            _join_on(join, space, i, slot.worst)
        elif slot.right_missing == "always":
            join.right_missing.append(i)
        elif slot.right_missing != space.whole[i].right_missing:
            join.right_present.append(i)

        if slot.best == AGREE + 1:
            join.not_agreeing[i] = comparison.no_code
        elif slot.best > AGREE:
            join.beyond[i] = _up_to(comparison, slot.best - 1)
        if i in space.neighbours and i not in join.neighbours and (i in join.within or i in join.beyond):
            join.looked_up[i] = space.neighbours[i]
    return join


def _join_on(join: KeyJoin, space: Space, i: int, level: int) -> None:
    join.fields.append(i)
    if level == AGREE:
        join.agree.append(i)
        return
    comparison = space.comparisons[i]
    join.within[i] = _up_to(comparison, level)
    if comparison.bands:
        low, high = comparison.bands[level - 1]
        join.buckets[i] = Buckets(min(low, 0), max(high, 0) - min(low, 0) + 1)
        return
    last = comparison.similarities[level - 1]
    match last.kind.join:
        case Join.ON_KEY:
            join.same_key.append(last)
        case Join.ON_RATIO:
            levels = space.model.fields[i].similarities[:level]
            join.log_buckets[i] = _log_gap(max(each.number for each in levels if each.kind.join is Join.ON_RATIO))
        case Join.ON_NEIGHBOURS:
            in_table = (each for each in comparison.similarities[:level] if each.kind.join is Join.ON_NEIGHBOURS)
            join.neighbours[i] = Neighbours(space.neighbours[i], tuple(in_table))


def _log_gap(share: float) -> float:
    """Between two numbers that differ by this share of the larger, with a little more for rounding."""
    return -math.log1p(-share) + 1e-9 if share < 1 else math.log(4 * LARGEST_CODE)


def _up_to(comparison: Comparison, level: int) -> UpTo:
    return UpTo(comparison.bands[level - 1 : level], comparison.similarities[:level])
