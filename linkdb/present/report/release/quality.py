"""The paper's Table 1: how complete each field is, and how well it tells matches from other pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, Share, share, split
from linkdb.present.report.release.chance import chance_of_agreeing
from linkdb.present.report.release.weight import Weight, weight
from linkdb.stages.blake.quality import FEW_CATEGORIES, Fault, Quality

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


def field_qualities(screen: Screen, qualities: Sequence[Quality], left: int, right: int) -> list[FieldQuality]:
    """The most discriminating first."""
    released = (_quality(screen, quality, left, right) for quality in qualities)
    return sorted(released, key=lambda row: -(row.agrees - row.differs).least)


def _quality(screen: Screen, quality: Quality, left: int, right: int) -> FieldQuality:
    present = left - quality.left_missing, right - quality.right_missing
    u = chance_of_agreeing(screen, quality.u, quality.common, *present)
    return FieldQuality(
        quality.field,
        _distinct(screen, quality.distinct, min(left, right)),
        share(screen.parts([quality.left_missing, present[0]])[0], screen.count(left)),
        share(screen.parts([quality.right_missing, present[1]])[0], screen.count(right)),
        _m(screen, quality),
        u,
        UNTOLD if u.is_bound and quality.fault in (None, Fault.WEAK) else quality.fault,
    )


def _m(screen: Screen, quality: Quality) -> Share:
    """Every field has the same pairs that agree, so those are not pooled with the few that differ on this one."""
    if screen.is_open:
        return Share.exactly(quality.m) if quality.pairs else Share()
    return split(screen.count(quality.agreeing), screen.count(quality.pairs - quality.agreeing))


def _distinct(screen: Screen, values: int, records: int) -> Count:
    """Values are not people, but a field with many has about one for each record."""
    if values > FEW_CATEGORIES or screen.is_small(records):
        return screen.count(values)
    return Count(values, values, values)
