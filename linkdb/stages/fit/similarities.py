"""Which similarity levels the matches show more often than chance would, and in which order."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkdb.stages.fit.bands import LEAST_RATIO
from linkdb.stages.fit.random_pairs import PRIOR_PAIRS
from linkdb.stages.score.weights import Floats

MAX_LEVELS = 4
"""Each level is tested on every pair that differs, and leaves the others fewer matches to learn their m from."""
LEAST_GAIN, LEAST_GAIN_EACH = 6.0, 0.04
"""The log-likelihood that a level must add: more than the best of many does by luck, and, in a large sample, enough
for each match that does not agree to be worth testing."""
FREE_LEVEL_PRICE, COST_OF_A_PRICE = 0.7, 25
"""A slow level must earn its time. One that cost nothing must add this part of that gain, and any level one such gain
more for so much cost. So a typing error must add it about once."""
FEW_PAIRS = 50
"""Fewer random pairs within a family say too little about u there."""


@dataclass(frozen=True)
class PassedLevels:
    """Pairs that do not agree. A row is a set of the tried levels, with the `mass` of pairs that pass just those."""

    parent_disagrees: Floats
    passes: NDArray[np.bool_]
    mass: Floats

    def counts(self, chosen: list[int]) -> Floats:
        """The pairs at each of these levels and beyond: a row for those within a family, and a row for the rest."""
        first_passed = np.column_stack([self.passes[:, chosen], np.ones(len(self.mass), bool)]).argmax(axis=1)
        width = len(chosen) + 1
        cells = self.parent_disagrees.astype(int) * width + first_passed
        return np.bincount(cells, self.mass, 2 * width).reshape(2, width).astype(float)

    def shares(self, chosen: list[int]) -> Floats:
        """As `counts`, in shares. Where few pairs lie within a family, they are taken to be like the rest."""
        counts = self.counts(chosen) + PRIOR_PAIRS
        if counts[0].sum() < min(FEW_PAIRS, counts[1].sum()):
            counts[0] = counts[1]
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def choose_levels(
    matches: PassedLevels, random: PassedLevels, costs: Mapping[int, int], first: int | None
) -> tuple[list[int], float]:
    """Add the level that gains most, where it gains most, while one does. Also returns the gain for each match.

    Levels are known by their numbers in `costs`. The level `first` comes first if it gains anything.
    """
    total = float(matches.mass.sum())
    least_gain = max(LEAST_GAIN, LEAST_GAIN_EACH * total)

    def gain(chosen: list[int]) -> float:
        seen = matches.counts(chosen)
        counts, by_chance = seen.sum(axis=0), seen.sum(axis=1) @ random.shares(chosen)
        ratios = (counts + 1e-9) / (by_chance + 1e-9)
        if np.any(ratios[:-1] < LEAST_RATIO * ratios[-1]):
            return -np.inf
        price = sum(least_gain * (FREE_LEVEL_PRICE + costs[k] / COST_OF_A_PRICE) for k in chosen)
        return float(counts @ np.log(ratios)) - price

    useful = [k for k in costs if gain([k]) > 0]
    chosen = [k for k in useful if k == first]
    first_free_place = len(chosen)
    best_gain = gain(chosen) if chosen else 0.0
    while len(chosen) < min(MAX_LEVELS, len(useful)):
        places = range(first_free_place, len(chosen) + 1)
        options = [[*chosen[:at], k, *chosen[at:]] for k in useful if k not in chosen for at in places]
        best_option = max(options, key=gain)
        if gain(best_option) <= best_gain:
            break
        chosen, best_gain = best_option, gain(best_option)
    return chosen, best_gain / max(total, 1e-9)
