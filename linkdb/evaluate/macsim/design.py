"""What MaCSim knows of a linkage: each field's chances of agreeing, and the blocks with their missing values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkdb.stages.score.weights import Floats

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

STEPS = 4096
"""Weights are whole steps of a grid with at most about this many, so that their distributions are small tables."""


@dataclass(frozen=True)
class Fields:
    partner: Floats
    """The chance that a field agrees with the partner's, where neither is missing."""
    rival: Floats
    """The same for any other record of the block."""

    @cached_property
    def bits(self) -> Floats:
        """The weights of differing, then of agreeing."""
        return np.log2(np.stack([(1 - self.partner) / (1 - self.rival), self.partner / self.rival]))

    @cached_property
    def per_bit(self) -> float:
        return float(2 ** np.floor(np.log2(STEPS / max(np.abs(self.bits).sum(), 1))))

    @cached_property
    def steps(self) -> Ints:
        return np.rint(self.bits * self.per_bit).astype(np.intp)

    @cached_property
    def zero(self) -> int:
        """Where a weight of 0 lies on the grid, which starts at the lowest weight."""
        return -int(self.steps.min(axis=0, initial=0).sum())

    @cached_property
    def grid(self) -> Floats:
        """The weight of each step."""
        return np.arange(-self.zero, self.steps.max(axis=0, initial=0).sum() + 1) / self.per_bit

    def distributions(self, agreeing: Floats, missing: Flags) -> Floats:
        """The chance of each step, for a pair whose fields agree independently: a row for each row of `missing`."""
        missing, rows = np.unique(missing, axis=0, return_inverse=True)
        chances = np.tile(np.arange(len(self.grid)) == self.zero, (len(missing), 1)).astype(float)
        for differ, agree, chance, present in zip(*self.steps, agreeing, ~missing.T, strict=True):
            before = chances[present]
            chances[present] = np.roll(before, agree, 1) * chance + np.roll(before, differ, 1) * (1 - chance)
        return np.asarray(chances[rows])


@dataclass(frozen=True)
class Blocks:
    """Left records are in order of block. Right records are only counted, and numbered by block, then by pattern."""

    left_missing: Flags
    right_missing: Flags
    """A row for each pattern of missing fields."""
    sizes: Ints
    """The right records of each block, with a column for each pattern."""
    block: Ints
    pattern: Ints
    partner_pattern: Ints
    """One for each left record. -1 if it has no partner in its block."""

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes).reshape(self.sizes.shape) - self.sizes

    @cached_property
    def pairs(self) -> Ints:
        return np.asarray(np.bincount(self.block, minlength=len(self.sizes)) * self.sizes.sum(axis=1))

    @cached_property
    def partner(self) -> Ints:
        """Each left record's partner, or -1. Right records with one pattern are alike, so any of them will do."""
        first = self.starts[self.block, self.partner_pattern]
        linked = np.flatnonzero(self.partner_pattern >= 0)
        linked = linked[np.argsort(first[linked], kind="stable")]
        partner = np.full(len(first), -1)
        partner[linked] = first[linked] + np.arange(len(linked)) - np.searchsorted(first[linked], first[linked])
        return partner

    def each(self) -> Iterator[tuple[int, slice]]:
        """Each block, and its left records."""
        numbers, firsts, counts = np.unique(self.block, return_index=True, return_counts=True)
        for number, first, count in zip(numbers, firsts, counts, strict=True):
            yield int(number), slice(first, first + count)

    def typical(self) -> Blocks:
        """The block of the middle link, were links put in order of their block's pairs."""
        numbers = self.block[self.partner >= 0]
        number = numbers[np.argsort(self.pairs[numbers], kind="stable")[len(numbers) // 2]]
        return self.part(number, slice(*np.searchsorted(self.block, [number, number + 1])))

    def part(self, number: int, records: slice) -> Blocks:
        """One block, with only these of its left records."""
        left = np.zeros_like(self.block[records]), self.pattern[records], self.partner_pattern[records]
        return Blocks(self.left_missing, self.right_missing, self.sizes[[number]], *left)


class Relinked(NamedTuple):
    """Some left records in some simulations, a row for each simulation."""

    simulations: slice
    records: slice
    step: Ints
    """The weight of the record's link, or -1 if it has none."""
    correct: Flags
