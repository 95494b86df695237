"""Regions of the space of pairs: the most that a pair in one can weigh, and how many pairs its join makes."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from linkdb.model.levels import Join
from linkdb.model.model import AGREE, BIT
from linkdb.model.plans import Region, Slot
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import Case, Floats, Records, Sum, Term

UNREACHABLE = -(10**6) * BIT
"""The bound of a record that lacks a value which the join needs."""
GRADED_JOINS = (Join.ON_RATIO, Join.ON_NEIGHBOURS)
"""Such a join on the loosest of several levels makes the pairs of them all."""
RIVALS = 5
"""A guess at the mean number of right records that are as similar as a neighbour. It only trades speed."""


def with_slot(region: Region, i: int, slot: Slot) -> Region:
    return (*region[:i], slot, *region[i + 1 :])


class Bound(NamedTuple):
    """The most that a field can weigh: the greatest of its terms, or `if_missing` if the left value is."""

    field: int
    terms: tuple[Term, ...]
    if_missing: int


class Space:
    """All pairs under a model: how they can be divided into regions, and the bounds on each region's weights."""

    def __init__(self, scorer: Scorer) -> None:
        model, data = scorer.model, scorer.data
        self.model, self.profiles, self.comparisons = model, data.profiles, scorer.comparisons
        self.neighbours = scorer.neighbours
        self.whole: Region = tuple(
            Slot(0, field.levels[-1], "maybe" if profile.right_missing else "never")
            for field, profile in zip(model.fields, data.profiles, strict=True)
        )
        # For each field: those whose levels decide its case, and those whose bounds depend on its own slot.
        self.given = [[case.given for case in each.cases if case.given is not None] for each in self.comparisons]
        self.affected = [[i, *(j for j, given in enumerate(self.given) if i in given)] for i in range(len(self.given))]
        self.ancestors = [model.ancestors(i) for i in range(len(model.fields))]
        self._bound = cache(self._bound_given)

    def bound(self, region: Region, i: int) -> Bound:
        return self._bound(i, region[i], *(region[given] for given in self.given[i]))

    def bounds(self, region: Region) -> list[Bound]:
        return [self.bound(region, i) for i in range(len(region))]

    def upper_bounds(self) -> list[tuple[Bound, Bound]]:
        """For each field, the most that it can weigh where it agrees, and where it does not."""
        bounds = []
        for i, slot in enumerate(self.whole):
            agrees = with_slot(self.whole, i, Slot(AGREE, AGREE, "never"))
            disagrees = with_slot(self.whole, i, Slot(AGREE + 1, slot.worst, "never"))
            bounds.append((self.bound(agrees, i), self.bound(disagrees, i)))
        return bounds

    def typos(self, region: Region) -> list[int]:
        """The fields that the region joins on through typing errors."""
        return [i for i, slot in enumerate(region) if slot.joined and self._join_at(i, slot.worst) is Join.ON_DELETIONS]

    def joins(self, i: int) -> list[Slot]:
        """The slots of a field that can be joined on, each from agreement to some level."""
        last = len(self.comparisons[i].bands) or self._last_in_join(i, 1)
        return [Slot(AGREE, level, "never", joined=True) for level in range(last + 1)]

    def splits(self, i: int, slot: Slot) -> Iterator[tuple[Slot, ...]]:
        """The ways to divide a slot. The last part of each is what the others leave."""
        if slot.right_missing == "always":
            return
        absent = slot._replace(right_missing="always")
        if slot.right_missing == "maybe":
            yield absent, slot._replace(right_missing="never")
        for level in self._split_levels(i, slot):
            near, rest = Slot(slot.best, level, "never", joined=True), slot._replace(best=level + 1)
            yield near, rest
            if slot.right_missing == "maybe":
                yield near, absent, rest._replace(right_missing="never")

    def _split_levels(self, i: int, slot: Slot) -> range:
        """The levels up to which one join can take a slot's pairs."""
        levels = range(slot.best, slot.worst)
        if not self.comparisons[i].similarities:
            return levels
        last = self._last_in_join(i, max(slot.best, 1))
        if slot.best == AGREE and self._join_at(i, 1) not in GRADED_JOINS:
            last = AGREE
        return levels[: last - slot.best + 1]

    def _last_in_join(self, i: int, first: int) -> int:
        """The last level that one join can take, from `first`. Most kinds of level need a join of their own."""
        join = self._join_at(i, first)
        if join is Join.NONE:
            return first - 1
        last = first
        while join in GRADED_JOINS and self._join_at(i, last + 1) is join:
            last += 1
        return last

    def _join_at(self, i: int, level: int) -> Join:
        """How to join on a similarity level. `Join.NONE` at any other level."""
        similarities = self.comparisons[i].similarities
        return similarities[level - 1].kind.join if 1 <= level <= len(similarities) else Join.NONE

    def _bound_given(self, i: int, slot: Slot, *given: Slot) -> Bound:
        terms = []
        if slot.right_missing != "never":
            terms.append(Term(Sum(0)))
        if slot.right_missing != "always":
            for case in self._possible(self.comparisons[i].cases, given):
                terms += [term.upper_bound() for term in case.terms[slot.best : slot.worst + 1]]
                if slot.best == AGREE:
                    m_bits = case.terms[AGREE].base.constant
                    terms += [Term(Sum(m_bits, column)) for column in self._inherited(i, case, given)]
        return Bound(i, _merged(terms), UNREACHABLE if slot.joined else 0)

    def _inherited(self, i: int, case: Case, given: tuple[Slot, ...]) -> Iterator[str]:
        """The columns that bound what agreement takes over from the field's parents, in this case."""
        fallback, parent = self.comparisons[i].fallback, self.model.parent(i)
        if fallback is None or parent is None:
            return
        joined = {j for j, slot in zip(self.given[i], given, strict=True) if slot.joined}
        present = {*joined, case.given}
        if fallback.parent_chain and present.isdisjoint(fallback.parent_chain):
            yield f"marginal_bits{i}"
        if not fallback.ancestors:
            return
        # A pair whose parent differs takes the first case that is given the parent, or one before it.
        earlier_cases = self.given[i][: self.comparisons[i].cases.index(case)]
        may_differ = parent not in joined and parent not in earlier_cases
        may_be_missing = parent not in present and self.profiles[parent].may_be_missing
        if may_differ or may_be_missing:
            yield f"marginal_bits{i}"
        if len(fallback.parents) > 1:
            yield f"beyond_parent_bits{i}"

    def _possible(self, cases: tuple[Case, ...], given: tuple[Slot, ...]) -> Iterator[Case]:
        """The cases that a pair can take, when the fields that they are given lie in these slots."""
        for case, slot in zip(cases, given, strict=False):
            if slot.right_missing != "always" and slot.worst >= case.level:
                yield case
            left_present = slot.joined or not self.profiles[case.given or 0].left_missing
            if slot.best >= case.level and slot.right_missing == "never" and left_present:
                return
        yield cases[-1]


def _merged(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Terms that differ only in their constants, as one that has the greatest of those."""
    merged: dict[tuple[str | None, bool, bool], Term] = {}
    for term in terms:
        shape = term.base.column, bool(term.zero_cap), bool(term.left_value_cap)
        other = merged.get(shape, term)
        cap = term.left_value_cap and other.left_value_cap and max(term.left_value_cap, other.left_value_cap)
        merged[shape] = term._replace(base=max(term.base, other.base), left_value_cap=cap)
    return tuple(merged.values())


class Sample:
    """Bounds and join sizes for a sample of left records."""

    def __init__(self, space: Space, records: Records) -> None:
        self.space, self.records = space, records
        self.weight, self._share = cache(self._weight), cache(self._share_given)

    def share(self, region: Region, i: int) -> Floats | float:
        """The share of the rest of the region's join that is kept by its condition on field i."""
        slot = region[i]
        if not slot.joined:
            return self.space.profiles[i].right_missing if slot.right_missing == "always" else 1.0
        return self._share(i, slot.worst, any(region[j].joined for j in self.space.ancestors[i]))

    def _weight(self, bound: Bound) -> Floats:
        best = np.max([term.on(self.records) for term in bound.terms], axis=0)
        return np.where(np.isnan(self.records[f"l{bound.field}"]), bound.if_missing, best)

    def _share_given(self, i: int, level: int, ancestor_is_joined: bool) -> Floats | float:
        field = self.space.model.fields[i]
        agree: Floats | float = self.space.profiles[i].chance
        if not field.fixed_u:
            column = f"marginal_bits{i}" if field.parents and not ancestor_is_joined else f"agree_bits{i}"
            agree = np.exp2(-self.records[column] / BIT)
        u = field.contexts[-1].u
        if level == AGREE:
            return agree
        if level in field.word_levels:
            return np.minimum(agree + RIVALS * sum(u[:level]), 1)
        if field.alike and field.similarities[level - 1].kind.join is not Join.ON_RATIO:
            return np.minimum(agree + u[level - 1], 1)
        return np.minimum(2 * (agree + sum(u[:level])), 1)  # a band's join makes two buckets' worth of pairs
