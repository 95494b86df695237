"""Bands: the gaps in a number or a date that matches show more often than chance would.

A numeric code has no such gaps, and gets no bands. A lag gets bands that lean one way.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from linkdb.model.model import YEAR
from linkdb.stages.score.weights import Floats

MAX_BANDS = 4
MARGIN, LEAST_FAMILY = 3, 3
LEAST_GAIN = 8.0
"""The log-likelihood that a band must add."""
LEAST_LAG = 0.1
LEAST_RATIO = 2.0
"""How many times likelier a band's gaps must be among matches, against chance, than those of the next level."""

NUMBERS = np.outer(10 ** np.arange(16, dtype=float), [1, 2, 3, 5, 7]).ravel()
DAYS = np.array([1, 2, 3, 5, 7, 10, 20, 30, 50, 70, 100, 200, *np.ceil(YEAR * np.array([1, 2, 3, 5, 10]))])
"""The round gaps at which a band may end."""


@dataclass(frozen=True)
class RandomPairs:
    """All pairs of a sample from each side. A family is a value of the field's first parent."""

    left: Floats
    right: Floats
    left_family: Floats
    right_family: Floats

    def up_to(self, gaps: Floats) -> Floats:
        """How many pairs have at most each gap: a row for the pairs within a family, and a row for the rest."""
        values, right, starts, left, records = self._cells
        ranks = np.searchsorted(values, left + gaps[:, None], side="right")
        within = (np.searchsorted(right, starts + ranks) - np.searchsorted(right, starts)) @ records
        everywhere = np.bincount(right % (len(values) + 1) + 1, minlength=len(values) + 1).cumsum()[ranks] @ records
        return np.array([within, everywhere - within], float)

    @cached_property
    def _cells(self) -> tuple[Floats, NDArray[np.intp], NDArray[np.intp], Floats, NDArray[np.intp]]:
        """The right values; each right record's family and rank as one number, in order; then for each left family and
        value, where that family's numbers start, the value, and its records."""
        on_left, on_right = ~np.isnan(self.left), ~np.isnan(self.right)
        values, ranks = np.unique(self.right[on_right], return_inverse=True)
        families = np.unique(np.append(self.left_family[on_left], self.right_family[on_right]), return_inverse=True)[1]
        starts, right = np.split(families * (len(values) + 1), [on_left.sum()])
        cells, records = np.unique(starts + 1j * self.left[on_left], return_counts=True)
        return values, np.sort(right + ranks), cells.real.astype(np.intp), cells.imag, records

    def draw(self, pairs: int, rng: np.random.Generator) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The left and right positions of about this many pairs within a family, and as many of any."""
        order = np.argsort(self.right_family, kind="stable")
        left = rng.integers(len(self.left), size=2 * pairs if self.right_family.any() else pairs)
        low, high = (
            np.searchsorted(self.right_family[order], self.left_family[left], side) for side in ("left", "right")
        )
        # A record that is nearly alone in its family would mostly draw its own partner.
        anywhere = (high - low < LEAST_FAMILY) | (np.arange(len(left)) >= pairs)
        return left, order[rng.integers(np.where(anywhere, 0, low), np.where(anywhere, len(order), high))]

    def shares(self, bands: list[tuple[float, float]]) -> Floats:
        """How the pairs that do not agree divide among the bands and beyond: in a family, and across families."""
        lows, highs = np.array([*bands, (-np.inf, np.inf)]).T
        under, to = np.split(self.up_to(np.concatenate([[-1], lows - 1, [0], highs])), 2, axis=1)
        agreeing, held = np.split(to - under, [1], axis=1)
        counts = np.diff(held - agreeing * ((lows <= 0) & (highs >= 0)), prepend=0) + 0.5
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def learn_bands(
    gaps: Floats,
    parent_disagrees: Floats,
    matches: Floats,
    agreeing: float,
    chance: RandomPairs,
    round_gaps: Floats,
    may_lag: bool = True,
) -> tuple[list[tuple[float, float]], float]:
    """Nested bands, in codes, from the `matches` that show each gap, whose first parent has `parent_disagrees` or not.

    `agreeing` more matches show none. Also returns the log-likelihood that they gain for each match.
    """
    if not len(gaps):
        return [], 0
    # Gaps are first counted in steps: step k is ends[k] < gap <= ends[k + 1].
    reached = round_gaps[round_gaps <= 2 * np.abs(gaps).max() + 1]
    ends = np.concatenate([[-np.inf], -reached[::-1] - 1, [-1, 0], reached, [np.inf]])
    random = np.diff(chance.up_to(ends))
    steps = ends[1:] != 0
    lows, highs, random = ends[:-1][steps] + 1, ends[1:][steps], random[:, steps] + 0.1
    seen = np.bincount(np.searchsorted(highs, gaps), matches, len(highs)).astype(float)
    by_chance = np.bincount(parent_disagrees.astype(int), matches, 2) @ (random / random.sum(axis=1, keepdims=True))

    # Matches err around 0, unless most of them lie to one side. A few stray values make no lag.
    is_lag = (seen >= LEAST_LAG * (seen.sum() + agreeing)) | (agreeing <= seen.sum())
    order = _outward(seen, by_chance, (is_lag & may_lag) | (np.minimum(np.abs(lows), np.abs(highs)) == 1))
    cuts, gain = _cuts(seen[order], by_chance[order])
    bands = [(float(lows[order[:cut]].min()), float(highs[order[:cut]].max())) for cut in cuts]
    tidied = dict.fromkeys(_tidy(low, high) for low, high in bands if np.isfinite(high - low))
    return list(tidied), gain / max(seen.sum(), 1e-9)


def with_margin(bands: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """One more band, much wider. Matches just beyond the last band weigh too little to be found without it."""
    if not bands:
        return []
    low, high = bands[-1]
    margin = MARGIN * (high - low + 1)
    return [*bands, (low - margin, high + margin)]


def _tidy(low: float, high: float) -> tuple[float, float]:
    """A band that nearly reaches 0 does."""
    near = max(1, (high - low) / 10)
    return 0 if 0 < low <= near else low, 0 if -near <= high < 0 else high


def _outward(seen: Floats, by_chance: Floats, may_start: NDArray[np.bool_]) -> list[int]:
    """The steps, from the one that is most surely above chance, always taking the better neighbour next."""
    ratio = (seen + 0.1) / (by_chance + 0.1)
    low = high = int(np.argmax(np.where(may_start, (seen - 2 * np.sqrt(seen)) / (by_chance + 0.1), -np.inf)))
    order = [low]
    while len(order) < len(ratio):
        if high == len(ratio) - 1 or (low > 0 and ratio[low - 1] > ratio[high + 1]):
            order.append(low := low - 1)
        else:
            order.append(high := high + 1)
    return order


def _cuts(seen: Floats, by_chance: Floats) -> tuple[list[int], float]:
    """Where to cut the steps into levels: one cut at a time, while the likelihood gains and the ratios fall."""
    total_seen, total_chance = np.append(0, seen.cumsum()), np.append(0, by_chance.cumsum())

    def likelihood(cuts: list[int]) -> float:
        ends = [0, *sorted(cuts), len(seen)]
        counts = np.diff(total_seen[ends])
        ratios = (counts + 1e-9) / (np.diff(total_chance[ends]) + 1e-9)
        return float(counts @ np.log(ratios)) if np.all(ratios[:-1] >= LEAST_RATIO * ratios[1:]) else -np.inf

    cuts: list[int] = []
    while len(cuts) < min(MAX_BANDS, len(seen) - 1):
        more = max(([*cuts, cut] for cut in range(1, len(seen)) if cut not in cuts), key=likelihood)
        if likelihood(more) < likelihood(cuts) + LEAST_GAIN:
            break
        cuts = sorted(more)
    return cuts, likelihood(cuts)
