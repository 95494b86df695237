"""Which kinds of near agreement the matches show more often than chance would, as an ordered list of levels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkdb.stages.fit.bands import LEAST_RATIO
from linkdb.stages.score.weights import Floats

MAX_LEVELS, FEW_PAIRS = 4, 50
LEAST_GAIN, LEAST_GAIN_EACH = 6.0, 0.04
"""The log-likelihood that a level must add: in all, and for each match that does not agree."""


@dataclass(frozen=True)
class Passed:
    """Pairs that do not agree, by the tests that they pass."""

    parent_disagrees: Floats
    tests: NDArray[np.bool_]
    mass: Floats

    def counts(self, chosen: list[int]) -> Floats:
        """The pairs at each of these levels and beyond: a row for those within a family, and a row for the rest."""
        level = np.column_stack([self.tests[:, chosen], np.ones(len(self.mass), bool)]).argmax(axis=1)
        width = len(chosen) + 1
        return (
            np.bincount(self.parent_disagrees.astype(int) * width + level, self.mass, 2 * width)
            .reshape(2, width)
            .astype(float)
        )

    def shares(self, chosen: list[int]) -> Floats:
        """As `counts`, in shares. Where few pairs lie within a family, they are taken to be like the rest."""
        counts = self.counts(chosen) + 0.5
        if counts[0].sum() < min(FEW_PAIRS, counts[1].sum()):
            counts[0] = counts[1]
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def learn_levels(matches: Passed, chance: Passed, costs: dict[int, int], first: int | None) -> tuple[list[int], float]:
    """Add the test that gains most, where it gains most, while one does. Also returns the gain for each match.

    The test `first` comes first if it gains anything.
    """
    total = float(matches.mass.sum())

    def likelihood(chosen: list[int]) -> float:
        seen = matches.counts(chosen)
        counts, by_chance = seen.sum(axis=0), seen.sum(axis=1) @ chance.shares(chosen)
        ratios = (counts + 1e-9) / (by_chance + 1e-9)
        if np.any(ratios[:-1] < LEAST_RATIO * ratios[-1]):
            return -np.inf
        # A slow test must earn its time.
        price = sum(max(LEAST_GAIN, LEAST_GAIN_EACH * total) * (0.7 + costs[k] / 25) for k in chosen)
        return float(counts @ np.log(ratios)) - price

    useful = [k for k in costs if likelihood([k]) > 0]
    chosen = [k for k in useful if k == first]
    fixed, best = len(chosen), likelihood(chosen) if chosen else 0.0
    while len(chosen) < min(MAX_LEVELS, len(useful)):
        options = [
            [*chosen[:at], k, *chosen[at:]] for k in useful if k not in chosen for at in range(fixed, len(chosen) + 1)
        ]
        if (gain := likelihood(more := max(options, key=likelihood))) <= best:
            break
        chosen, best = more, gain
    return chosen, best / max(total, 1e-9)
