"""Decisions that cannot all hold. The review page finds the same ones, in `review_contradictions.js`."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from linkdb.model.relation import Relation


class Decision(NamedTuple):
    left: str
    right: str
    is_match: bool
    left_source: int = 0
    """After `dedupe`, the number of the record's input if that is free of duplicates, or else 0."""
    right_source: int = 0

    def __str__(self) -> str:
        return f"{self.left}, {self.right} ({'match' if self.is_match else 'non-match'})"


class Contradiction(NamedTuple):
    fault: str
    decisions: Sequence[Decision]


def contradictions(decisions: Sequence[Decision], relation: Relation) -> list[Contradiction]:
    """The decisions that are in none of these can all hold."""
    found: list[Contradiction] = []
    while more := list(_in_clusters(decisions) if relation.is_dedupe else _in_links(decisions, relation)):
        found += more
        disputed = {decision for each in more for decision in each.decisions}
        decisions = [decision for decision in decisions if decision not in disputed]
    return found


def _in_links(decisions: Sequence[Decision], relation: Relation) -> Iterator[Contradiction]:
    matches = [decision for decision in decisions if decision.is_match]
    for group in _sharing(decisions, lambda decision: (decision.left, decision.right)):
        yield Contradiction(_both_ways(group[0]), group)
    for group in _sharing(matches, lambda match: match.left):
        yield Contradiction(f"the left record {group[0].left} has two matches", group)
    if relation.is_exclusive:
        for group in _sharing(matches, lambda match: match.right):
            yield Contradiction(f"the right record {group[0].right} has two matches", group)


def _in_clusters(decisions: Sequence[Decision]) -> Iterator[Contradiction]:
    matches = _Matches(decision for decision in decisions if decision.is_match)
    for decision in decisions:
        if not decision.is_match and (chain := matches.chain(decision.left, decision.right)):
            fault = f"{decision.left} and {decision.right} are a non-match, but matches join them"
            yield Contradiction(fault if len(chain) > 1 else _both_ways(decision), [*chain, decision])
    sources = {d.left: d.left_source for d in decisions} | {d.right: d.right_source for d in decisions}
    unique = [record for record in matches.first if sources[record]]
    for first, *others in _sharing(unique, lambda record: (matches.first[record], sources[record])):
        for other in others:
            fault = f"matches join {first} and {other}, which --unique keeps apart"
            yield Contradiction(fault, matches.chain(first, other))


def _both_ways(decision: Decision) -> str:
    return f"the pair {decision.left}, {decision.right} is both a match and a non-match"


def _sharing[Item](items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """The groups of two or more that have the same key."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return [group for group in groups.values() if len(group) > 1]


class _Matches:
    """Matches as a graph of records."""

    def __init__(self, matches: Iterable[Decision]) -> None:
        self.edges: dict[str, dict[str, Decision]] = defaultdict(dict)
        for match in matches:
            self.edges[match.left][match.right] = self.edges[match.right][match.left] = match
        self.first: dict[str, str] = {}
        """For each record, the first of those that matches join it to."""
        for record in self.edges:
            if record not in self.first:
                self.first |= dict.fromkeys(self._towards(record), record)

    def chain(self, start: str, end: str) -> list[Decision]:
        """The fewest matches that lead from one record to another, or none if none do."""
        if self.first.get(start, start) != self.first.get(end, end):
            return []
        towards, chain = self._towards(end), []
        while start != end:
            chain.append(self.edges[start][towards[start]])
            start = towards[start]
        return chain

    def _towards(self, end: str) -> dict[str, str]:
        """For each record that matches join to `end`, the next on the shortest way there."""
        towards, queue = {end: end}, [end]
        for record in queue:
            reached = [other for other in self.edges[record] if other not in towards]
            towards |= dict.fromkeys(reached, record)
            queue += reached
        return towards
