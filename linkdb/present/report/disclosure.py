"""The one way by which a count reaches a page.

A small count is hidden, and the others are rounded. That is not enough: a total, less its other parts, would give the
hidden part back. So a count is first pooled with the hidden counts beside it, and is then written as a lower bound.
"""

import dataclasses
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from linkdb.model.spec import Disclosure
from linkdb.present.report.figures import UNKNOWN, Count, Rate, Share, share, split


@dataclass(frozen=True)
class Screen:
    rule: Disclosure
    totals: tuple[int, ...] = ()
    """The counts that the page gives as wholes. Another that is nearly one of them would give the difference away."""

    @property
    def hides(self) -> bool:
        return self.rule.hide_under > 1

    @property
    def is_open(self) -> bool:
        return not self.hides and self.rule.round_to == 1

    @property
    def most_hidden(self) -> int:
        return max(self.rule.hide_under - 1, 0)

    def is_small(self, count: float) -> bool:
        return round(count) < self.rule.hide_under

    def rounded(self, count: float) -> int:
        return (round(count) + self.rule.round_to // 2) // self.rule.round_to * self.rule.round_to

    def beside(self, *totals: int) -> Screen:
        """The screen for a page that also shows these."""
        return dataclasses.replace(
            self, totals=(*self.totals, *(total for total in totals if not self.is_small(total)))
        )

    def gap(self, count: float) -> int:
        """What the count lacks of the nearest total, if that is a hidden count, and else 0."""
        gap = min((total - round(count) for total in self.totals), key=abs, default=0)
        return gap if self.is_small(abs(gap)) and not self.is_small(count) else 0

    def count(self, count: float) -> Count:
        """Hide a count, or round it. An expected count is treated as any other."""
        return self.parts([count])[0]

    def parts(self, counts: Sequence[float]) -> list[Count]:
        """The parts of one whole. The largest is pooled with those that are hidden, and with the whole's gap."""
        released = [self._alone(count) for count in counts]
        hidden = [count for count, each in zip(counts, released, strict=True) if each.hidden]
        gap = self.gap(sum(counts))
        if (hidden or gap) and len(hidden) < len(counts):
            largest = counts.index(max(counts))
            pooled = self._rounded(counts[largest] + sum(hidden) + gap)
            fewest = pooled.low - self.most_hidden * (len(hidden) + bool(gap))
            released[largest] = self.at_least(pooled.shown, fewest, pooled.high + self.most_hidden * (gap < 0))
        return released

    def rate(self, part: float, rest: float) -> Rate:
        return Rate(*self.parts([part, rest]))

    def at_least(self, shown: int, low: int, high: int) -> Count:
        return Count(shown, max(low - low % self.rule.round_to, self.rule.hide_under), high, "≥")

    def at_most(self, shown: int, low: int, high: int) -> Count:
        return Count(shown, low, math.ceil(high / self.rule.round_to) * self.rule.round_to, "≤")

    def withheld(self, most: int) -> Count:
        return Count(0, 0, most, UNKNOWN)

    def proportion(self, proportion: float, of: float) -> Share:
        """A proportion that was worked out from exact counts, taken back to counts so that they can be screened."""
        if self.is_open:
            return Share.exactly(proportion)
        return split(*self.parts([proportion * of, (1 - proportion) * of]))

    def proportions(self, proportions: Sequence[float], of: float) -> list[Share]:
        """The same for proportions that add up to 1."""
        if self.is_open:
            return list(map(Share.exactly, proportions))
        parts = self.parts([each * of for each in proportions])
        # These counts are not whole numbers, so a hidden one can be nearly the limit itself.
        parts = [dataclasses.replace(part, high=part.high + 1) if part.hidden else part for part in parts]
        return [share(part, self.count(of)) for part in parts]

    def pooled[Row](self, rows: Iterable[Row], size: Callable[[Row], int]) -> list[list[Row]]:
        """Neighbouring rows in groups, none of which is small unless it is the only one."""
        groups: list[list[Row]] = []
        waiting: list[Row] = []
        for row in rows:
            waiting.append(row)
            if (total := sum(map(size, waiting))) and not self.is_small(total):
                groups.append(waiting)
                waiting = []
        if groups:
            groups[-1] += waiting
        elif waiting:
            groups.append(waiting)
        return groups

    def _alone(self, count: float) -> Count:
        return Count(0, 0, self.most_hidden, "<") if self.hides and self.is_small(count) else self._rounded(count)

    def _rounded(self, count: float) -> Count:
        shown = self.rounded(count)
        low = shown - self.rule.round_to // 2
        return Count(shown, max(low, self.rule.hide_under if self.hides else 0), low + self.rule.round_to - 1)
