"""Bands: the gaps in a number or a date that matches show more often than chance would.

A numeric code has no such gaps, and gets no bands. A lag gets bands that lean one way.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkdb.model.model import YEAR
from linkdb.stages.fit.random_pairs import RandomPairs
from linkdb.stages.score.weights import Floats

MAX_BANDS = 4
"""Enough to grade a gap from slight to large. Each is one more way for the search to divide the pairs."""
LEAST_GAIN = 8.0
"""The log-likelihood that a band must add: more than the best of all possible ends does by luck."""
LEAST_RATIO = 2.0
"""How many times likelier a band's gaps must be among matches, against chance, than those of the next level. So a
level is worth a bit at least."""
LEAST_LAG = 0.1
"""Bands may start away from 0 only at a gap that holds this share of the matches. A few stray values make no lag."""
MARGIN = 3
"""While a fit goes on, a last band reaches this many widths further, to find any matches that lie there."""
NEARLY_ZERO = 10
"""A band that ends within one part in so many of its width from 0 is taken to reach it."""
PRIOR_PAIRS = 0.1
"""A pseudo-count, so that a step of gaps with no pairs has a finite ratio."""

NUMBERS = np.outer(10 ** np.arange(16, dtype=float), [1, 2, 3, 5, 7]).ravel()
DAYS = np.array([1, 2, 3, 5, 7, 10, 20, 30, 50, 70, 100, 200, *np.ceil(YEAR * np.array([1, 2, 3, 5, 10]))])
"""The round gaps at which a band may end."""


class Gaps(NamedTuple):
    """An entry for each candidate that does not agree on the field."""

    gaps: Floats
    parent_disagrees: NDArray[np.bool_]
    probability: Floats
    agreeing: float
    """The expected matches that do agree."""


def learn_bands(
    matches: Gaps, random: RandomPairs, round_gaps: Floats, may_lag: bool
) -> tuple[list[tuple[float, float]], float]:
    """Nested bands, in codes, and the log-likelihood that they gain for each match that does not agree."""
    if not len(matches.gaps):
        return [], 0
    lows, highs, seen, by_chance = _count_in_steps(matches, random, round_gaps)

    # Matches err around 0, unless many of them lie at one gap, or most do not agree.
    is_beside_zero = np.minimum(np.abs(lows), np.abs(highs)) == 1
    is_lag = (seen >= LEAST_LAG * (seen.sum() + matches.agreeing)) | (matches.agreeing <= seen.sum())
    order = _outward(seen, by_chance, may_start=is_beside_zero | (is_lag & may_lag))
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


def _count_in_steps(matches: Gaps, random: RandomPairs, round_gaps: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """For each step between round gaps: its lowest and highest gap, its matches, and those that chance would give."""
    reached = round_gaps[round_gaps <= 2 * np.abs(matches.gaps).max() + 1]
    ends = np.concatenate([[-np.inf], -reached[::-1] - 1, [-1, 0], reached, [np.inf]])
    differs = ends[1:] != 0
    lows, highs = ends[:-1][differs] + 1, ends[1:][differs]
    seen = np.bincount(np.searchsorted(highs, matches.gaps), matches.probability, len(highs)).astype(float)
    random_pairs = np.diff(random.up_to(ends))[:, differs] + PRIOR_PAIRS
    by_parent = np.bincount(matches.parent_disagrees.astype(int), matches.probability, 2)
    return lows, highs, seen, by_parent @ (random_pairs / random_pairs.sum(axis=1, keepdims=True))


def _tidy(low: float, high: float) -> tuple[float, float]:
    """A band that nearly reaches 0 does."""
    near = max(1, (high - low) / NEARLY_ZERO)
    return 0 if 0 < low <= near else low, 0 if -near <= high < 0 else high


def _outward(seen: Floats, by_chance: Floats, may_start: NDArray[np.bool_]) -> list[int]:
    """The steps, from the one that is most surely above chance, always taking the better neighbour next."""
    ratio = (seen + PRIOR_PAIRS) / (by_chance + PRIOR_PAIRS)
    least_ratio = (seen - 2 * np.sqrt(seen)) / (by_chance + PRIOR_PAIRS)  # two standard errors under the count
    low = high = int(np.argmax(np.where(may_start, least_ratio, -np.inf)))
    order = [low]
    while len(order) < len(ratio):
        if high == len(ratio) - 1 or (low > 0 and ratio[low - 1] > ratio[high + 1]):
            low -= 1
            order.append(low)
        else:
            high += 1
            order.append(high)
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
        options = [[*cuts, cut] for cut in range(1, len(seen)) if cut not in cuts]
        more = max(options, key=likelihood)
        if likelihood(more) < likelihood(cuts) + LEAST_GAIN:
            break
        cuts = sorted(more)
    return cuts, likelihood(cuts)
