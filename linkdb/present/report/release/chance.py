"""u, from screened counts. Exactly, it is a sum of squared shares, which would give a rare value's count away."""

import dataclasses
from collections.abc import Sequence
from itertools import groupby

from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import Count, Share, share
from linkdb.stages.score.common import CommonValue


def chance_of_agreeing(screen: Screen, u: float, common: Sequence[CommonValue], left: float, right: float) -> Share:
    """The mean over the `left` records that have a value, of the share of the `right` ones that hold it too.

    Each common value counts by its screened shares. The other values count together, by their mean.
    """
    if screen.is_open:
        return Share.exactly(u)
    if screen.is_small(min(left, right)):
        return Share()
    common = [value for value in common if not screen.is_small(min(value.left, value.right))]
    others = max(left - sum(value.left for value in common), 0)
    weights = _shares(screen, [value.left for value in common], left)
    total = Share.exactly(0)
    for weight, chance in zip(weights, _right_shares(screen, common), strict=True):
        total += weight * chance
    if not screen.is_small(others) and others:
        of_common = sum(value.left * value.right / value.family_size for value in common)
        mean = min(max((u * left - of_common) / others, 0), 1)
        total += share(screen.count(others), screen.count(left)) * one_in(screen, mean, others)
    elif others:
        total += Share(0, 0, screen.most_hidden / screen.count(left).low)
    is_nearly_one = screen.is_small(total.rest.value * screen.count(right).shown)
    return dataclasses.replace(total, is_bound=is_nearly_one or not total.value)


def one_in(screen: Screen, chance: float, records: float) -> Share:
    """A chance that many values make up. A small one is 1 over a count of values, which is rounded."""
    if screen.is_open or not chance:
        return Share.exactly(chance)
    if chance > 0.5:
        return screen.proportion(chance, records)
    if chance * records < 0.5:  # rarer than any one record's value, so it counts the few pairs that share one
        pairs = screen.count(records).shown ** 2 // 2
        return share(Screen(screen.rule).count(chance * pairs), Count(pairs, pairs, pairs))
    values = screen.count(1 / chance)
    if values.hidden or not values.shown:
        rounded = round(chance, 2)
        return Share(rounded, max(rounded - 0.005, 0), rounded + 0.005, is_bound=False)
    return Share(1 / values.shown, 1 / values.high, 1 / values.low, is_bound=False)


def _right_shares(screen: Screen, common: Sequence[CommonValue]) -> list[Share]:
    families = [list(values) for _, values in groupby(common, lambda value: value.family)]
    return [*_shares(screen, [value.right for value in values], values[0].family_size) for values in families]


def _shares(screen: Screen, counts: list[int], whole: float) -> list[Share]:
    """The shares of some parts of a whole. The rest of it is a part too, and may be hidden."""
    rest = [whole - sum(counts)] if whole > sum(counts) else []
    return [share(part, screen.count(whole)) for part in screen.parts([*counts, *rest])[: len(counts)]]
