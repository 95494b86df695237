"""A weight in bits, as far as its m and u are known."""

import math
from dataclasses import dataclass

from linkdb.present.report.figures import Share, between

VAGUE = 0.2
"""A weight is written as a range if a hidden count leaves its m or u open by more bits than this."""


@dataclass(frozen=True)
class Weight:
    value: float = 0
    low: float = -math.inf
    high: float = math.inf
    is_bound: bool = True

    @property
    def least(self) -> float:
        return self.low if self.is_bound else self.value

    def __sub__(self, other: Weight) -> Weight:
        low, high = self.low - other.high, self.high - other.low
        if math.isnan(low) or math.isnan(high):
            return Weight()
        return Weight(self.value - other.value, low, high, self.is_bound or other.is_bound)

    def __str__(self) -> str:
        return between(self.low, self.high, 1) if self.is_bound else between(self.value, self.value, 1)


def weight(m: Share, u: Share) -> Weight:
    return _bits(m) - _bits(u) if m.known and u.known else Weight()


def weight_of_differing(m: Share, u: Share) -> Weight:
    """The engine never lets plain disagreement weigh above 0."""
    found = weight(m, u)
    return Weight(min(found.value, 0), min(found.low, 0), min(found.high, 0), found.is_bound) if m.known else found


def _bits(proportion: Share) -> Weight:
    value, low, high = (
        math.log2(x) if x > 0 else -math.inf for x in (proportion.value, proportion.low, proportion.high)
    )
    return Weight(value, low, high, (proportion.is_bound or not proportion.value) and high - low > VAGUE)
