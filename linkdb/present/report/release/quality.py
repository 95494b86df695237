"""The paper's Table 1: how complete each field is, and how well it tells matches from other pairs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, Share, share
from linkdb.present.report.release.chance import chance_of_agreeing
from linkdb.present.report.release.weight import Weight, weight
from linkdb.stages.blake.quality import FEW_CATEGORIES, WEAK, Quality

UNTOLD = "or perhaps selected: that turns on a hidden count"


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


def field_qualities(
    screen: Screen, qualities: Sequence[Quality], left: int, right: int, most_pairs: float = math.inf
) -> list[FieldQuality]:
    """The most discriminating first. m is taken to rest on `most_pairs` at most, as a bound shows its denominator."""
    released = (_quality(screen, quality, left, right, most_pairs) for quality in qualities)
    return sorted(released, key=lambda row: -(row.agrees - row.differs).least)


def _quality(screen: Screen, quality: Quality, left: int, right: int, most_pairs: float) -> FieldQuality:
    present = left - quality.left_missing, right - quality.right_missing
    exact_m = quality.m if screen.is_open else quality.agreeing / max(quality.pairs, 1)
    u = chance_of_agreeing(screen, quality.u, quality.common, *present)
    return FieldQuality(
        quality.field,
        _distinct(screen, quality.distinct, min(left, right)),
        share(screen.parts([quality.left_missing, present[0]])[0], screen.count(left)),
        share(screen.parts([quality.right_missing, present[1]])[0], screen.count(right)),
        screen.proportion(exact_m, min(quality.pairs, most_pairs)) if quality.pairs else Share(),
        u,
        UNTOLD if u.is_bound and quality.fault in (None, WEAK) else quality.fault,
    )


def _distinct(screen: Screen, values: int, records: int) -> Count:
    """Values are not people, but a field with many has about one for each record."""
    if values > FEW_CATEGORIES or screen.is_small(records):
        return screen.count(values)
    return Count(values, values, values)
