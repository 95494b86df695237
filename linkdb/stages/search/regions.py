"""Regions of the space of pairs: the most that a pair in one can weigh, and how many pairs its join makes."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from linkdb.model.levels import TESTS
from linkdb.model.model import AGREE
from linkdb.model.plans import Region, Slot
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import BIT, Case, Floats, Records, Term

UNREACHABLE = -(10**12)


def with_slot(region: Region, i: int, slot: Slot) -> Region:
    return (*region[:i], slot, *region[i + 1 :])


class Bound(NamedTuple):
    """The most that a field can weigh: the greatest of its terms, or `if_missing` if the left value is."""

    field: int
    terms: tuple[Term, ...]
    if_missing: int


class Space:
    """All pairs of a sample of left records with the right table."""

    def __init__(self, scorer: Scorer) -> None:
        model, data = scorer.model, scorer.data
        self.model, self.profiles, self.comparisons = model, data.profiles, scorer.comparisons
        self.whole: Region = tuple(
            Slot(0, field.levels[-1], "maybe" if profile.right_missing else "never")
            for field, profile in zip(model.fields, data.profiles, strict=True)
        )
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
        parts = ((Slot(AGREE, AGREE, "never"), Slot(1, slot.worst, "never")) for slot in self.whole)
        return [
            (self.bound(with_slot(self.whole, i, agrees), i), self.bound(with_slot(self.whole, i, differs), i))
            for i, (agrees, differs) in enumerate(parts)
        ]

    def typos(self, region: Region) -> list[int]:
        """The fields that the region joins on through typing errors."""
        joined = (i for i, slot in enumerate(region) if slot.joined and slot.worst and self.comparisons[i].likes)
        return [i for i in joined if self.comparisons[i].likes[region[i].worst - 1].test == "typo"]

    def joins(self, i: int) -> list[Slot]:
        """The slots of a field that can be joined on."""
        each = self.comparisons[i]
        nested = [Slot(AGREE, level, "never", joined=True) for level in range(len(each.bands) + 1)]
        # A join on a likeness also makes the pairs at better levels, but not all of them unless it is the first.
        return nested + [Slot(AGREE, 1, "never", joined=True) for like in each.likes[:1] if TESTS[like.test].joins]

    def splits(self, i: int, slot: Slot) -> Iterator[tuple[Slot, ...]]:
        """The ways to divide a slot. The last part of each is what the others leave."""
        absent = slot._replace(right_missing="always")
        if slot.right_missing == "always":
            return
        if slot.right_missing == "maybe":
            yield absent, slot._replace(right_missing="never")
        levels = range(slot.best, slot.worst)
        if likes := self.comparisons[i].likes:  # they are not nested, so each needs a join of its own
            joins = slot.best == AGREE or (slot.best <= len(likes) and TESTS[likes[slot.best - 1].test].joins)
            levels = levels[:1] if joins else range(0)
        for level in levels:
            near, rest = Slot(slot.best, level, "never", joined=True), slot._replace(best=level + 1)
            yield near, rest
            if slot.right_missing == "maybe":
                yield near, absent, rest._replace(right_missing="never")

    def _bound_given(self, i: int, slot: Slot, *given: Slot) -> Bound:
        zero = Term(0, None, False)
        terms = [] if slot.right_missing == "never" else [zero]
        for case in self._possible(self.comparisons[i].cases, given) if slot.right_missing != "always" else ():
            terms += [term._replace(own=None) for term in case.terms[slot.best : slot.worst + 1]]
            if slot.best == AGREE:
                terms += [case.terms[AGREE]._replace(column=column) for column in self._inherited(i, case, given)]
        best: dict[tuple[str | None, bool, bool], Term] = {}
        for term in terms:
            other = best.setdefault(shape := (term.column, term.capped, bool(term.ceiling)), term)
            ceiling = term.ceiling and other.ceiling and max(term.ceiling, other.ceiling)
            best[shape] = term._replace(constant=max(term.constant, other.constant), ceiling=ceiling)
        return Bound(i, tuple(best.values()), UNREACHABLE if slot.joined else 0)

    def _inherited(self, i: int, case: Case, given: tuple[Slot, ...]) -> Iterator[str]:
        """The columns that bound what agreement takes over from the field's parents, in this case."""
        each, parent = self.comparisons[i], self.model.parent(i)
        joined = {j for j, slot in zip(self.given[i], given, strict=True) if slot.joined}
        present = {*joined, case.given}
        if each.lineage and present.isdisjoint(each.lineage):
            yield f"alone{i}"
        if parent is None or not each.ancestors:
            return
        # A pair whose parent differs takes the first case that is given the parent, or one before it.
        may_differ = parent not in joined and parent not in self.given[i][: each.cases.index(case)]
        if may_differ or (parent not in present and self.profiles[parent].may_be_missing):
            yield f"alone{i}"
        if len(self.model.fields[i].parents) > 1:
            yield f"beside{i}"

    def _possible(self, cases: tuple[Case, ...], given: tuple[Slot, ...]) -> Iterator[Case]:
        """The cases that a pair can take, when the fields that they are given lie in these slots."""
        for case, slot in zip(cases, given, strict=False):
            if slot.right_missing != "always" and slot.worst >= case.level:
                yield case
            left_present = slot.joined or not self.profiles[case.given or 0].left_missing
            if slot.best >= case.level and slot.right_missing == "never" and left_present:
                return
        yield cases[-1]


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

    def _share_given(self, i: int, level: int, beside_parent: bool) -> Floats | float:
        field, profile = self.space.model.fields[i], self.space.profiles[i]
        agree = profile.chance if field.fixed_u else np.exp2(-self.records[f"agree_bits{i}"] / BIT)
        if field.parents and not field.fixed_u and not beside_parent:
            agree = np.exp2(-self.records[f"alone{i}"] / BIT)
        if level and field.alike:
            return np.minimum(agree + field.contexts[-1].u[level - 1], 1)
        near = sum(field.contexts[-1].u[:level])
        # A band's join makes two buckets' worth of pairs.
        return np.minimum(2 * (agree + near), 1) if level else agree
