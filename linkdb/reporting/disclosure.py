"""The one way by which a count reaches a page, and the arithmetic on what it lets out.

A hidden count is the range from 0 to just under the limit, so whatever follows from it is a range too.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from linkdb.compare.rates import rate
from linkdb.spec import Disclosure

UNKNOWN = "–"


@dataclass(frozen=True)
class Count:
    low: int = 0
    high: int = 0

    @property
    def hidden(self) -> bool:
        return self.low != self.high

    @property
    def shown(self) -> int:
        """The count, or 0 if it is hidden."""
        return 0 if self.hidden else self.low

    @property
    def words(self) -> str:
        return f"fewer than {self.high + 1:,}" if self.hidden else str(self)

    def __add__(self, other: Count) -> Count:
        return Count(self.low + other.low, self.high + other.high)

    def __str__(self) -> str:
        return f"<{self.high + 1:,}" if self.hidden else f"{self.low:,}"


@dataclass(frozen=True)
class Share:
    """A proportion that follows from released counts. Unless one was hidden, its ends are equal."""

    low: float = 0
    high: float = 1

    @property
    def known(self) -> bool:
        return (self.low, self.high) != (0, 1)

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    @property
    def rest(self) -> Share:
        return Share(1 - self.high, 1 - self.low)

    def __str__(self) -> str:
        return self._text(100, 1, "%")

    @property
    def decimal(self) -> str:
        return f"{self.low:.1e}".replace("e-0", "e-") if 0 < self.low == self.high < 0.001 else self._text(1, 3, "")

    def _text(self, scale: int, digits: int, unit: str) -> str:
        if not self.known:
            return UNKNOWN
        # A range that runs to 0 or to 1 is shown by its other end alone.
        low = -math.inf if self.low == 0 < self.high else self.low * scale
        high = math.inf if self.low < 1 <= self.high else self.high * scale
        return between(low, high, digits, unit)


def between(low: float, high: float, digits: int, unit: str = "") -> str:
    """A number, or as much of it as is known. Bounds are rounded outwards."""
    if low == -math.inf and high == math.inf:
        return UNKNOWN
    if math.isinf(low) and low == high:
        return signed(low, 0).replace("inf", "∞")
    if signed(low, digits) == signed(high, digits):
        return signed(low, digits) + unit
    scale = 10**digits
    if low == -math.inf:
        return f"≤{signed(math.ceil(round(high * scale, 6)) / scale, digits)}{unit}"
    if high == math.inf:
        return f"≥{signed(math.floor(round(low * scale, 6)) / scale, digits)}{unit}"
    return f"{signed(low, digits)}{' to ' if low < 0 else '–'}{signed(high, digits)}{unit}"


def signed(number: float, digits: int) -> str:
    return f"{number:z,.{digits}f}".replace("-", "−")


def share(part: Count, whole: Count) -> Share:
    return Share(min(part.low / whole.high, 1), min(part.high / whole.low, 1)) if whole.low else Share()


def split(part: Count, rest: Count) -> Share:
    """The share of `part` in the two together."""
    if not part.low + rest.low:
        return Share()
    return Share(part.low / (part.low + rest.high), part.high / (part.high + rest.low))


@dataclass(frozen=True)
class Rate:
    part: Count
    rest: Count

    @property
    def share(self) -> Share:
        return split(self.part, self.rest)

    @property
    def interval(self) -> Share:
        """Wilson's, wide enough for any hidden count."""
        least = rate(self.part.low, self.part.low + self.rest.high)
        most = rate(self.part.high, self.part.high + self.rest.low)
        return Share(least.low, most.high) if least and most else Share()

    def __str__(self) -> str:
        ends = self.interval
        return f"{self.share} ({100 * ends.low:.1f} to {100 * ends.high:.1f})" if self.share.known else UNKNOWN


@dataclass(frozen=True)
class Screen:
    rule: Disclosure

    @property
    def hides(self) -> bool:
        return self.rule.hide_under > 1

    def is_small(self, count: float) -> bool:
        return round(count) < self.rule.hide_under

    def count(self, count: float) -> Count:
        """Hide a count, or round it. An expected count is treated as any other."""
        if self.is_small(count):
            return Count(0, self.rule.hide_under - 1)
        return Count(self.rounded(count), self.rounded(count))

    def rounded(self, count: float) -> int:
        return (round(count) + self.rule.round_to // 2) // self.rule.round_to * self.rule.round_to

    def proportion(self, proportion: float, of: float) -> Share:
        """A proportion that was worked out from exact counts, taken back to counts so that they can be screened."""
        if not self.hides and self.rule.round_to == 1:
            return Share(proportion, proportion)
        return split(self.count(proportion * of), self.count((1 - proportion) * of))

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
