"""Counts and shares as a page may show them, and their arithmetic.

Each has a value to show, and a range that holds the exact figure, whatever was rounded or hidden on the way.
"""

import math
from dataclasses import dataclass
from typing import Final, Literal

from linkdb.evaluate.rates import rate

UNKNOWN: Final = "–"
Mark = Literal["", "<", "≥", "≤", "–"]


@dataclass(frozen=True)
class Count:
    shown: int
    """The rounded count, or 0 if it is hidden. Charts draw this."""
    low: int
    high: int
    mark: Mark = ""
    """How it is written: as itself, as hidden, by one end of its range, or not at all."""

    @property
    def hidden(self) -> bool:
        return self.mark in ("<", UNKNOWN)

    @property
    def is_bound(self) -> bool:
        return bool(self.mark)

    @property
    def words(self) -> str:
        return str(self).translate({ord("<"): "fewer than ", ord("≥"): "at least ", ord("≤"): "at most "})

    def __add__(self, other: Count) -> Count:
        mark: Mark = "≥" if self.is_bound or other.is_bound else ""
        return Count(self.shown + other.shown, self.low + other.low, self.high + other.high, mark)

    def __sub__(self, other: Count) -> Count:
        mark: Mark = "≥" if self.is_bound or other.is_bound else ""
        differences = self.shown - other.shown, self.low - other.high, self.high - other.low
        shown, low, high = (max(difference, 0) for difference in differences)
        return Count(shown, low, high, mark)

    def __str__(self) -> str:
        numbers = {"": self.shown, "<": self.high + 1, "≥": self.low, "≤": self.high}
        return f"{self.mark}{numbers[self.mark]:,}" if self.mark in numbers else UNKNOWN


@dataclass(frozen=True)
class Share:
    """A proportion. If it rests on a hidden count it is a bound, and only its range is written."""

    value: float = 0
    low: float = 0
    high: float = 1
    is_bound: bool = True

    @classmethod
    def exactly(cls, value: float) -> Share:
        return cls(value, value, value, is_bound=False)

    @property
    def known(self) -> bool:
        return not self.is_bound or (self.low, self.high) != (0, 1)

    @property
    def ends(self) -> tuple[float, float]:
        """As it is written, and so as a chart draws it."""
        return (self.low, self.high) if self.is_bound else (self.value, self.value)

    @property
    def middle(self) -> float:
        return sum(self.ends) / 2

    @property
    def rest(self) -> Share:
        return Share(1 - self.value, 1 - self.high, 1 - self.low, self.is_bound)

    def __add__(self, other: Share) -> Share:
        value, low, high = (min(x, 1) for x in (self.value + other.value, self.low + other.low, self.high + other.high))
        return Share(value, low, high, self.is_bound or other.is_bound)

    def __mul__(self, other: Share) -> Share:
        is_bound = self.is_bound or other.is_bound
        return Share(self.value * other.value, self.low * other.low, self.high * other.high, is_bound)

    def or_at_least(self, other: Share) -> Share:
        """The greater of the two, whichever that turns out to be."""
        if self.low >= other.high or other.low >= self.high:
            return max(self, other, key=lambda each: each.high)
        is_bound = self.is_bound or other.is_bound
        return Share(max(self.value, other.value), max(self.low, other.low), max(self.high, other.high), is_bound)

    def __str__(self) -> str:
        return self.percent(1)

    def percent(self, digits: int) -> str:
        return self._text(100, digits, "%")

    @property
    def decimal(self) -> str:
        low, high = self.ends
        if not 0 < high < 0.001:
            return self._text(1, 3, "")
        # Adding a twentieth rounds two figures upwards.
        return (f"{self.value:.1e}" if low else f"≤{1.05 * high:.1e}").replace("e-0", "e-")

    def _text(self, scale: int, digits: int, unit: str) -> str:
        if not self.known:
            return UNKNOWN
        low, high = self.ends
        # A range that runs to 0 or to 1 is shown by its other end alone.
        lower = -math.inf if low == 0 < high else low * scale
        upper = math.inf if low < 1 <= high else high * scale
        return between(lower, upper, digits, unit)


def share(part: Count, whole: Count) -> Share:
    if not whole.shown or not whole.low:
        return Share()
    ratios = part.shown / whole.shown, part.low / whole.high, part.high / whole.low
    value, low, high = (min(ratio, 1) for ratio in ratios)
    return Share(value, low, high, part.is_bound or whole.is_bound)


def split(part: Count, rest: Count) -> Share:
    """The share of `part` in the two together."""
    if not part.shown + rest.shown or not part.low + rest.low:
        return Share()
    low, high = part.low / (part.low + rest.high), part.high / (part.high + rest.low)
    return Share(part.shown / (part.shown + rest.shown), low, high, part.is_bound or rest.is_bound)


@dataclass(frozen=True)
class Rate:
    part: Count
    rest: Count

    @property
    def share(self) -> Share:
        return split(self.part, self.rest)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, wide enough for any hidden count."""
        part, rest = self.part, self.rest
        if self.share.is_bound:
            least, most = rate(part.low, part.low + rest.high), rate(part.high, part.high + rest.low)
        else:
            least = most = rate(part.shown, part.shown + rest.shown)
        return (least.low, most.high) if least and most else (0, 1)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.share} ({100 * low:.1f} to {100 * high:.1f})" if self.share.known else UNKNOWN


def between(low: float, high: float, digits: int, unit: str = "") -> str:
    """A number, or as much of it as is known. Bounds are rounded outwards, so that they stay true."""
    if low == -math.inf and high == math.inf:
        return UNKNOWN
    if math.isinf(low) and low == high:
        return signed(low, 0).replace("inf", "∞")
    scale = 10**digits
    if (high - low) * scale <= 2:  # the ends differ only in the last digit
        return signed((low + high) / 2, digits) + unit

    def end(number: float, outwards: int) -> str:
        return signed(outwards * math.ceil(round(outwards * number * scale, 6)) / scale, digits)

    if low == -math.inf:
        return f"≤{end(high, +1)}{unit}"
    if high == math.inf:
        return f"≥{end(low, -1)}{unit}"
    return f"{end(low, -1)}{' to ' if low < 0 else '–'}{end(high, +1)}{unit}"


def signed(number: float, digits: int) -> str:
    return f"{number:z,.{digits}f}".replace("-", "−")
