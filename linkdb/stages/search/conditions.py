"""A region as the conditions of one join."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from linkdb.engines import Table
from linkdb.model.levels import Likeness
from linkdb.model.plans import Region
from linkdb.stages.score.weights import Comparison
from linkdb.stages.search.regions import Space


class Buckets(NamedTuple):
    """A band joins on buckets as wide as itself. A left value's band starts `low` from it, and spans two of them."""

    low: int
    width: int


class Limit(NamedTuple):
    comparison: Comparison
    level: int


@dataclass
class KeyJoin:
    """Each is by the field's position."""

    buckets: dict[int, Buckets] = field(default_factory=dict)
    typos: dict[int, Table] = field(default_factory=dict)
    """The pairs of values that may be one typing error apart."""
    same_key: dict[int, Likeness] = field(default_factory=dict)
    """Likenesses that ask only whether a part of the two values is equal."""
    within: dict[int, Limit] = field(default_factory=dict)
    """The field is at this level or a better one."""
    beyond: dict[int, Limit] = field(default_factory=dict)
    """The field is at a worse level than this, or is missing."""
    right_missing: dict[int, bool] = field(default_factory=dict)


def key_join(space: Space, region: Region, typos: Mapping[int, Table]) -> KeyJoin:
    join = KeyJoin(typos={i: typos[i] for i in space.typos(region)})
    for i, (slot, comparison) in enumerate(zip(region, space.comparisons, strict=True)):
        if slot.joined and slot.worst and comparison.bands:
            low, high = comparison.bands[slot.worst - 1]
            join.buckets[i] = Buckets(min(low, 0), max(high, 0) - min(low, 0) + 1)
        elif slot.joined and slot.worst and i not in join.typos:
            join.same_key[i] = comparison.likes[slot.worst - 1]
        if slot.joined:
            join.within[i] = Limit(comparison, slot.worst)
        elif slot.right_missing != space.whole[i].right_missing:
            join.right_missing[i] = slot.right_missing == "always"
        if slot.best:
            join.beyond[i] = Limit(comparison, slot.best - 1)
    return join
