"""The run against a reference."""

from dataclasses import dataclass

from msgspec.structs import replace

import linkdb.model.findings as findings
from linkdb.present.report import masking
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import UNKNOWN, Count, Rate, signed
from linkdb.present.report.release.bias import Bias, bias
from linkdb.present.report.release.outcomes import Outcome, outcome

MOST_PATTERNS = 15


@dataclass(frozen=True)
class Agreement:
    same: Count
    different: Count
    missed: Count
    extra: Count
    neither: Count

    @property
    def sensitivity(self) -> Rate:
        return Rate(self.same, self.different + self.missed)

    @property
    def specificity(self) -> Rate:
        return Rate(self.neither, self.extra)

    @property
    def ppv(self) -> Rate:
        return Rate(self.same, self.different + self.extra)


@dataclass(frozen=True)
class Bin:
    mean_probability: float
    confirmed: Rate


@dataclass(frozen=True)
class Pattern:
    agrees: tuple[str, ...] | None
    """None stands for all the patterns that are not listed."""
    pairs: Count
    mean_weight: str


@dataclass(frozen=True)
class Validation:
    reference: str
    agreement: Agreement
    thresholds: list[Agreement]
    calibration: list[Bin]
    patterns: dict[str, list[Pattern]]
    """By who made the links: the run or the reference."""
    bias: Bias
    outcomes: list[Outcome]
    sample: bool


def validation(screen: Screen, found: findings.Validation) -> Validation:
    by_maker = {side: [p for p in found.patterns if p.made_by == side] for side in ("run", "reference")}
    return Validation(
        masking.file_name(found.reference),
        _agreement(screen, found.agreement),
        _thresholds(screen, found.thresholds, found.agreement.missed),
        _calibration(screen, found.calibration),
        {side: _patterns(screen, patterns) for side, patterns in by_maker.items()},
        bias(_beside_missed(screen, found.agreement), found.bias),
        [outcome(screen, each) for each in found.outcomes],
        found.sample,
    )


def _agreement(screen: Screen, agreement: findings.Agreement) -> Agreement:
    same, different, extra = screen.parts([agreement.same, agreement.different, agreement.extra])
    missed, neither = screen.parts([agreement.missed, agreement.neither])
    return Agreement(same, different, missed, extra, neither)


def _beside_missed(screen: Screen, agreement: findings.Agreement) -> Screen:
    """The bias table counts a different partner as missed, so its totals would give a hidden count of those."""
    if not screen.is_small(agreement.different):
        return screen
    return screen.beside(agreement.same + agreement.different, agreement.missed)


def _thresholds(screen: Screen, thresholds: tuple[findings.AtThreshold, ...], missed: int) -> list[Agreement]:
    """From the highest, but for those that add few links to the one before.

    Every row has the reference's links as a total, so together they would give a hidden count of `missed` links. Those
    records are counted as having no partner.
    """
    hidden = missed if screen.is_small(missed) else 0
    kept, before = [], 0
    for at in sorted(thresholds, key=lambda at: -at.threshold):
        links = at.agreement.same + at.agreement.different + at.agreement.extra
        if not screen.is_small(links - before):
            moved = min(hidden, at.agreement.missed)
            counts = replace(at.agreement, missed=at.agreement.missed - moved, neither=at.agreement.neither + moved)
            kept.append(_agreement(screen, counts))
            before = links
    return kept


def _calibration(screen: Screen, bins: tuple[findings.CalibrationBin, ...]) -> list[Bin]:
    released = []
    for group in screen.pooled(bins, lambda each: each.pairs):
        pairs, confirmed = sum(each.pairs for each in group), sum(each.confirmed for each in group)
        rate = screen.rate(confirmed, pairs - confirmed)
        if rate.share.known:
            released.append(Bin(round(sum(each.mean_probability * each.pairs for each in group) / pairs, 2), rate))
    return released


def _patterns(screen: Screen, patterns: list[findings.Pattern]) -> list[Pattern]:
    common = sorted(
        (each for each in patterns if screen.count(each.pairs).shown),
        key=lambda each: (-screen.count(each.pairs).shown, each.agrees),
    )[:MOST_PATTERNS]
    if not common:
        return []
    rest = sum(each.pairs for each in patterns if each not in common)
    *counts, others = screen.parts([*(each.pairs for each in common), rest])
    rows = [Pattern(p.agrees, pairs, signed(p.mean_weight, 0)) for p, pairs in zip(common, counts, strict=True)]
    return [*rows, Pattern(None, others, UNKNOWN)]
