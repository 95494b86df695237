"""Two groups of records side by side, with rare values pooled."""

import math
from dataclasses import dataclass

import linkdb.model.findings as findings
from linkdb.evaluate.rates import FLAG, standardised_difference
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, Share, between, share, split
from linkdb.present.report.release.outcomes import Outcome, outcome

MOST_GROUPS, MOST_NAMED = 20, 5


@dataclass(frozen=True)
class Difference:
    """A standardised difference, or the range that hidden counts leave it."""

    low: float
    high: float

    @property
    def known(self) -> bool:
        return math.isfinite(self.low) or math.isfinite(self.high)

    @property
    def flagged(self) -> bool:
        return self.low > FLAG or self.high < -FLAG

    def __str__(self) -> str:
        return between(self.low, self.high, 2)


@dataclass(frozen=True)
class Group:
    label: str
    first: Count
    second: Count
    first_share: Share
    second_share: Share
    difference: Difference

    @property
    def rate(self) -> Share:
        """The share of its records that are in the first group: linked, or found."""
        return split(self.first, self.second)


@dataclass(frozen=True)
class Balance:
    column: str
    side: str
    groups: list[Group]

    @property
    def flagged(self) -> bool:
        return any(group.difference.flagged for group in self.groups)


@dataclass(frozen=True)
class Bias:
    first: str
    second: str
    sizes: tuple[Count, Count]
    columns: list[Balance]
    outcomes: list[Outcome]

    @property
    def is_rough(self) -> bool:
        """Whether chance alone would often cross the flag: a difference's standard error is about 1/√n."""
        return min(size.shown for size in self.sizes) < (2 / FLAG) ** 2

    @property
    def flagged(self) -> list[str]:
        return list(dict.fromkeys(column.column for column in self.columns if column.flagged))

    @property
    def rate(self) -> Share:
        return split(*self.sizes)

    @property
    def under_linked(self) -> list[tuple[str, Group]]:
        """The flagged groups with the lowest rates, each with its column."""
        groups = [(column.column, group) for column in self.columns for group in column.groups]
        low = [(column, group) for column, group in groups if group.difference.high < -FLAG and group.rate.known]
        return sorted(low, key=lambda each: each[1].rate.middle)[:MOST_NAMED]


def bias(screen: Screen, found: findings.Bias) -> Bias:
    """No column is compared if either group is small, and none whose counts are too small to say anything."""
    whole = _together(None, list(found.columns[0].groups) if found.columns else [])
    sizes = screen.count(whole.first), screen.count(whole.second)
    columns = []
    if all(size.shown for size in sizes):
        for column in found.columns:
            groups = _pooled(screen, column.groups)
            if len(groups) > 1:
                columns.append(Balance(column.column, column.side, _groups(screen, groups, sizes)))
    columns = [column for column in columns if any(group.difference.known for group in column.groups)]
    outcomes = [outcome(screen.beside(whole.second), each) for each in found.outcomes]
    return Bias(found.first, found.second, sizes, columns, outcomes)


def _pooled(screen: Screen, groups: tuple[findings.Group, ...]) -> list[findings.Group]:
    def size(group: findings.Group) -> int:
        return screen.count(group.first + group.second).shown

    valued = [group for group in groups if group.label is not None]
    common = sorted(filter(size, valued), key=size, reverse=True)[:MOST_GROUPS]
    rest = [group for group in valued if group not in common]
    pooled = [group for group in valued if group in common]
    if rest:
        pooled.append(_together("(other values)", rest))
    return pooled + [group for group in groups if group.label is None]


def _together(label: str | None, groups: list[findings.Group]) -> findings.Group:
    return findings.Group(label, sum(group.first for group in groups), sum(group.second for group in groups))


def _groups(screen: Screen, groups: list[findings.Group], sizes: tuple[Count, Count]) -> list[Group]:
    firsts, seconds = screen.parts([each.first for each in groups]), screen.parts([each.second for each in groups])
    return [
        Group(
            "(missing)" if group.label is None else group.label,
            first,
            second,
            share(first, sizes[0]),
            share(second, sizes[1]),
            _difference(first, second, sizes),
        )
        for group, first, second in zip(groups, firsts, seconds, strict=True)
    ]


def _difference(first: Count, second: Count, sizes: tuple[Count, Count]) -> Difference:
    if not (first.is_bound or second.is_bound):
        value = standardised_difference(first.shown, sizes[0].shown, second.shown, sizes[1].shown) or 0.0
        return Difference(value, value)
    least = standardised_difference(first.low, sizes[0].high, second.high, sizes[1].low) or 0.0
    most = standardised_difference(first.high, sizes[0].low, second.low, sizes[1].high) or 0.0
    if first.hidden or second.hidden:
        return Difference(least if least > 0 else -math.inf, most if most < 0 else math.inf)
    return Difference(least, most)
