"""Pairs of records that are taken at random, from which u is estimated at each near level."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkdb.stages.score.weights import Floats

LEAST_FAMILY = 3
"""A record with fewer right records in its family would mostly draw its own partner, so it draws from them all."""
PRIOR_PAIRS = 0.5
"""A pseudo-count that keeps u above 0."""

Positions = NDArray[np.intp]


class _Index(NamedTuple):
    """The samples, arranged so that binary search can count pairs. A key orders by family, and then by value."""

    right_values: Floats
    """Distinct, and in order."""
    right_keys: Positions
    """For each right record, in order: its family's first key plus its value's rank."""
    left_first_keys: Positions
    left_values: Floats
    left_records: Positions
    """These three have an entry for each distinct family and value on the left."""


@dataclass(frozen=True)
class RandomPairs:
    """All pairs of a sample from each side. A family is a value of the field's first parent."""

    left: Floats
    right: Floats
    left_family: Floats
    right_family: Floats

    def up_to(self, gaps: Floats) -> Floats:
        """How many pairs have at most each gap: a row for the pairs within a family, and a row for the rest."""
        values, keys, first_keys, left_values, records = self._index
        ranks = np.searchsorted(values, left_values + gaps[:, None], side="right")
        in_family = (np.searchsorted(keys, first_keys + ranks) - np.searchsorted(keys, first_keys)) @ records
        width = len(values) + 1
        under_rank = np.bincount(keys % width + 1, minlength=width).cumsum()
        return np.array([in_family, under_rank[ranks] @ records - in_family], float)

    def draw(self, pairs: int, rng: np.random.Generator) -> tuple[Positions, Positions]:
        """The left and right positions of about this many pairs within a family, and as many of any."""
        order = np.argsort(self.right_family, kind="stable")
        left = rng.integers(len(self.left), size=2 * pairs if self.right_family.any() else pairs)
        low = np.searchsorted(self.right_family[order], self.left_family[left], "left")
        high = np.searchsorted(self.right_family[order], self.left_family[left], "right")
        anywhere = (high - low < LEAST_FAMILY) | (np.arange(len(left)) >= pairs)
        return left, order[rng.integers(np.where(anywhere, 0, low), np.where(anywhere, len(order), high))]

    def shares(self, bands: list[tuple[float, float]]) -> Floats:
        """How the pairs that do not agree divide among the bands and beyond: in a family, and across families."""
        lows, highs = np.array([(0, 0), *bands, (-np.inf, np.inf)]).T
        to_high, under_low = np.split(self.up_to(np.concatenate([highs, lows - 1])), 2, axis=1)
        agreeing, in_bands = np.split(to_high - under_low, [1], axis=1)
        holds_agreement = ((lows <= 0) & (highs >= 0))[1:]
        counts = np.diff(in_bands - agreeing * holds_agreement, prepend=0) + PRIOR_PAIRS
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    @cached_property
    def _index(self) -> _Index:
        on_left, on_right = ~np.isnan(self.left), ~np.isnan(self.right)
        values, ranks = np.unique(self.right[on_right], return_inverse=True)
        families = np.unique(np.append(self.left_family[on_left], self.right_family[on_right]), return_inverse=True)[1]
        left_first_keys, right_first_keys = np.split(families * (len(values) + 1), [on_left.sum()])
        # A complex number holds a pair, and sorts far faster than the rows of an array do.
        cells, records = np.unique(left_first_keys + 1j * self.left[on_left], return_counts=True)
        return _Index(values, np.sort(right_first_keys + ranks), cells.real.astype(np.intp), cells.imag, records)
