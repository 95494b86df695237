"""The fields: the paper's Table 1, and the weights that the run used."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from linkdb.blake.quality import FEW_CATEGORIES, Quality, smoothed
from linkdb.linkage import Linkage
from linkdb.reporting.disclosure import Count, Screen, Share, between, share, split


@dataclass(frozen=True)
class Weight:
    """log2(m/u), as far as m and u are known."""

    low: float
    high: float

    def __sub__(self, other: Weight) -> Weight:
        low, high = self.low - other.high, self.high - other.low
        return Weight(-math.inf, math.inf) if math.isnan(low) or math.isnan(high) else Weight(low, high)

    def __str__(self) -> str:
        return between(self.low, self.high, 1)


def weight(m: Share, u: Share) -> Weight:
    if not (m.known and u.known):
        return Weight(-math.inf, math.inf)
    return _bits(m) - _bits(u)


def _bits(proportion: Share) -> Weight:
    return Weight(*(math.log2(end) if end else -math.inf for end in (proportion.low, proportion.high)))


@dataclass(frozen=True)
class FieldQuality:
    name: str
    distinct: Count
    left_missing: Share
    right_missing: Share
    m: Share
    u: Share
    fault: str | None

    @property
    def agrees(self) -> Weight:
        return weight(self.m, self.u)

    @property
    def differs(self) -> Weight:
        return weight(self.m.rest, self.u.rest)


def field_qualities(screen: Screen, qualities: Sequence[Quality], left: int, right: int | None) -> list[FieldQuality]:
    """The most discriminating first. Without `right`, the one table is on both sides."""
    records, others = left + (right or 0), left if right is None else right

    def released(quality: Quality) -> FieldQuality:
        # Values are not people, but a field with many has about one for each record.
        distinct = quality.distinct
        if distinct > FEW_CATEGORIES:
            distinct = max(screen.rounded(distinct), FEW_CATEGORIES)
            u = Share(1 / distinct, 1 / distinct)
        else:
            u = screen.proportion(quality.u, records)
        is_tiny = screen.is_small(min(left, others))
        agreeing, differing = screen.count(quality.agreeing), screen.count(quality.pairs - quality.agreeing)
        m = split(agreeing, differing)
        if m.low == m.high:
            known = smoothed(agreeing.low, agreeing.low + differing.low)
            m = Share(known, known)
        return FieldQuality(
            quality.field,
            screen.count(distinct) if is_tiny else Count(distinct, distinct),
            share(screen.count(quality.left_missing), screen.count(left)),
            share(screen.count(quality.right_missing), screen.count(others)),
            Share() if is_tiny else m,
            Share() if is_tiny else u,
            quality.fault,
        )

    return sorted(map(released, qualities), key=lambda row: -(row.agrees - row.differs).low)


@dataclass(frozen=True)
class Level:
    field: str
    among: str
    """The pairs that these figures hold for, if not all."""
    name: str
    m: Share
    u: Share

    @property
    def weight(self) -> Weight:
        return weight(self.m, self.u)


def levels(linkage: Linkage, screen: Screen) -> list[Level]:
    return list(_levels(linkage, screen))


def _levels(linkage: Linkage, screen: Screen) -> Iterator[Level]:
    model, data = linkage.model, linkage.prepared()
    matches = model.match_rate * data.left.rows / (2 if model.relation == "duplicates" else 1)
    rows = linkage.engine.rows("report/levels")
    for field, profile in zip(model.fields, data.profiles, strict=True):
        present = data.counted[1] * (1 - profile.right_missing)
        own = [row[1:] for row in rows if row[0] == field.name]
        chances = {value: u for name, _, value, _, u in own if name == field.level_names[0]}
        for name, given, value, m, u in own:
            if value is None:
                among = given or ("otherwise" if len(field.contexts) > 1 else "")
                differs = name == field.level_names[-1]
                chance = _chance(screen, u, present, differs)
                if field.fixed_m:
                    yield Level(field.name, among, name, Share(m, m), Share(u, u) if field.fixed_u else chance)
                else:
                    yield Level(field.name, among, name, screen.proportion(m, matches), chance)
            elif not screen.is_small(chances[value] * present):
                among, pairs = f"value is {value}", chances[value] * matches
                yield Level(field.name, among, name, screen.proportion(m, pairs), screen.proportion(u, present))


def _chance(screen: Screen, u: float, records: float, differs: bool) -> Share:
    """A small u of agreeing can be 1 over a count of records, and one of differing the share of a rare value."""
    if screen.is_small(records):
        return Share()
    if differs and screen.is_small(u * records):
        return screen.proportion(u, records)
    if 0 < u < 1 / FEW_CATEGORIES and screen.rule.round_to > 1:
        u = 1 / max(screen.rounded(1 / u), FEW_CATEGORIES)
    u = min(float(f"{u:.3g}"), 1)
    return Share(u, u)
