"""Test every open column of one table against every one of the other, on links that were made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from linkdb.model.pairings import Suggestion
from linkdb.stages.pair.ages import best_in_links
from linkdb.stages.pair.bar import LEAST_KAPPA, Bar
from linkdb.stages.pair.codes import translation
from linkdb.stages.pair.columns import Column, date_parts
from linkdb.stages.pair.equal import equal_in_links, starts, with_whole_dates
from linkdb.stages.pair.names import with_names_cut
from linkdb.stages.pair.previous import previous_values
from linkdb.stages.pair.proposals import Names, Proposal, by_side, one_each, uses
from linkdb.stages.pair.related import related_pairs
from linkdb.stages.pair.units import conversions
from linkdb.stages.pair.words import alike_in_links

NEARLY_ALWAYS = 0.9
"""Columns that agree this well as they are need no other form."""
MOST_SUGGESTIONS = 5
MONTHS = 12


class Linked(NamedTuple):
    """Columns whose rows are the two records of each link."""

    left: Sequence[Column]
    right: Sequence[Column]
    settled: Sequence[Names]
    """The fields that stay as they are."""
    working: Sequence[Names]
    """Those that say something already, so their columns may only be paired better with each other."""
    are_sure: bool


def propose(linked: Linked) -> tuple[list[Proposal], list[Suggestion]]:
    settled = {column for names in linked.settled for column in names.columns}
    left, right = (
        [column for column in columns if (column.side, column.label) not in settled]
        for columns in (linked.left, linked.right)
    )
    bar = Bar(len(left) * len(right), linked.are_sure)

    found = list(filter(bar.passes, equal_in_links(left, right)))
    done = {use for each in found if each.evidence and each.evidence.kappa >= NEARLY_ALWAYS for use in each.uses}
    left, right = ([column for column in columns if not uses(column) <= done] for columns in (left, right))
    related = related_pairs(left, right, bar.luck)
    found += filter(bar.passes, (each for pair in related for each in _other_forms(*pair, linked)))
    found += filter(bar.passes, _named_months(left, right))
    found += filter(bar.passes, _by_words(linked, found, settled))

    allowed = (each for each in found if _respects(each, linked.working))
    chosen = list(with_whole_dates(list(one_each(sorted(allowed, key=lambda each: -each.worth)))))
    by_name = {"left": {c.label: c for c in linked.left}, "right": {c.label: c for c in linked.right}}
    chosen = list(with_names_cut(chosen, by_name))
    busy = settled.union(*(each.columns for each in chosen), *(names.columns for names in linked.working))
    if linked.are_sure:
        previous = filter(bar.passes, _previous(linked, chosen, busy, by_name))
        chosen += one_each(sorted(previous, key=lambda each: -each.worth))
        busy = busy.union(*(each.columns for each in chosen))
    suggestions = [
        Suggestion(one.label, other.label)
        for one, other in related
        if busy.isdisjoint([("left", one.label), ("right", other.label)])
    ]
    return chosen, suggestions[:MOST_SUGGESTIONS]


def _other_forms(left: Column, right: Column, linked: Linked) -> Iterator[Proposal]:
    yield from starts(left, right)
    yield from conversions(left, right)
    yield from best_in_links(left, right, linked.left)
    yield from best_in_links(right, left, linked.right)
    if translated := translation(left, right):
        yield translated


def _named_months(left: Sequence[Column], right: Sequence[Column]) -> Iterator[Proposal]:
    for dates, others in ((left, right), (right, left)):
        for date, names in product(dates, others):
            if date.kind == "date" and names.kind == "text" and len(names.shares) == MONTHS:
                yield from filter(None, [translation(*by_side(date_parts(date)[1], names))])


def _by_words(linked: Linked, found: Sequence[Proposal], settled: set[tuple[str, str]]) -> Iterator[Proposal]:
    """A whole may hold a part, such as the town, that has a partner of its own too."""
    equal = (each for each in found if each.form == "same" and each.evidence and each.evidence.kappa >= LEAST_KAPPA)
    partnered = settled.union(*(each.columns for each in equal))
    for proposal in alike_in_links(linked.left, linked.right):
        columns = sorted((proposal.left, proposal.right), key=lambda column: len(column.names))
        whole, parts = ({(column.side, name) for name in column.names} for column in columns)
        if proposal.form != "parts" and settled.isdisjoint(whole | parts):
            yield proposal
        elif proposal.form == "parts" and settled.isdisjoint(whole) and parts - partnered:
            yield replace(proposal, only_reads=frozenset(name for _, name in parts & partnered) - set(columns[0].names))


def _respects(proposal: Proposal, working: Sequence[Names]) -> bool:
    if proposal.evidence and proposal.evidence.kappa >= NEARLY_ALWAYS:
        return True
    return all(len(names.columns & proposal.columns) != 1 for names in working)


def _previous(
    linked: Linked, chosen: Sequence[Proposal], busy: set[tuple[str, str]], by_name: Mapping[str, Mapping[str, Column]]
) -> Iterator[Proposal]:
    fields = [(each.left, each.right) for each in chosen if each.form in ("same", "parts", "cut")]
    for left, right in (*linked.settled, *linked.working):
        if left in by_name["left"] and right in by_name["right"]:
            fields.append((by_name["left"][left], by_name["right"][right]))
    for pair in fields:
        for current, other in (pair, pair[::-1]):
            free = [column for name, column in by_name[current.side].items() if (current.side, name) not in busy]
            if free:
                yield from previous_values(current, other, free, by_name[current.side])
