"""The clusters that a reviewer's decisions are about, put together again around those decisions."""

from collections import Counter
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.model.model import BIT

SAFE_PROBABILITY = 0.99
SAFE_MARGIN = 3
"""A record that was about as like the cluster that it is matched into may be in its own by mistake, and would chain two
people. So its pair with its own must have this probability, or be this many bits stronger than the match."""


class Places(NamedTuple):
    """The records that are clustered, on each side of a pair. Only their numbers, places and sources are read."""

    left_records: Table
    right_records: Table


class Tie(NamedTuple):
    """The pairs between two parts."""

    total: float = 0.0
    best: float = 0.0
    """The sum of their probabilities, and the greatest."""
    is_safe: bool = False
    """Whether any of them is not doubtful."""

    def plus(self, other: Tie) -> Tie:
        return Tie(self.total + other.total, max(self.best, other.best), self.is_safe or other.is_safe)


@dataclass(eq=False)
class Part:
    """Records that stay together, each known by its place."""

    belonging: dict[int, float]
    """Each record's chance of belonging here."""
    sources: int
    """A bit for each input that is free of duplicates, and has a record here."""
    origins: Counter[int]
    """How many of the records come from each cluster."""
    non_matches: set[int] = field(default_factory=set)
    ties: dict[Part, Tie] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.belonging)

    def may_join(self, other: Part) -> bool:
        return other is not self and not self.sources & other.sources and other.non_matches.isdisjoint(self.belonging)

    def would_chain(self, rest: Part, cluster: int) -> bool:
        """Whether this part, through a few records of a cluster, would bring several outsiders to the rest of it."""
        own, others = self.origins[cluster], rest.origins[cluster]
        return len(self) - own > 1 and others > 1 and own <= others

    def join(self, other: Part, probability: float) -> None:
        other.belonging |= {record: chance * probability for record, chance in self.belonging.items()}
        other.sources |= self.sources
        other.origins += self.origins
        other.non_matches |= self.non_matches
        for third, tie in self.ties.items():
            del third.ties[self]
            if third is not other:
                other.tie(third, tie)
        self.ties = {}

    def tie(self, other: Part, more: Tie) -> None:
        self.ties[other] = other.ties[self] = self.ties.get(other, Tie()).plus(more)

    def density(self, other: Part) -> float:
        """The mean probability of their pairs."""
        return self.ties[other].total / (len(self) * len(other))


def regroup(engine: Engine, data: Places, candidates: Table, members: Table, least_probability: float) -> Table:
    """Each record's cluster in line with the decisions, which must not contradict each other.

    The matches join first, and then the parts of each cluster by average linkage, the densest tie first. That skips a
    tie that a non-match or --unique bars, and a doubtful one that would chain two clusters. So a match joins two
    clusters, and a non-match cuts one in two where it is thinnest.
    """
    reviewed = engine.table("stages/cluster/reviewed", data=data, candidates=candidates, members=members)
    if not reviewed.size:
        return members
    records = engine.rows("stages/cluster/reviewed_records", reviewed=reviewed)
    parts = {place: Part({place: 1.0}, sources, Counter([cluster])) for place, cluster, sources in records}
    pairs = engine.rows(
        "stages/cluster/reviewed_pairs",
        reviewed=reviewed,
        candidates=candidates,
        least=least_probability,
        safe_probability=SAFE_PROBABILITY,
        margin=SAFE_MARGIN * BIT,
    )
    for left, right, is_decided, probability, doubtful in pairs:  # the decisions come first
        if not is_decided and parts[left] is not parts[right]:
            parts[left].tie(parts[right], Tie(probability, probability, not doubtful))
        elif is_decided and not probability:
            parts[left].non_matches.add(right)
            parts[right].non_matches.add(left)
        elif parts[left].may_join(parts[right]):
            _join(parts, parts[left], parts[right], probability)
    _link_by_density(parts)
    regrouped = engine.put(
        place=np.array(list(parts), np.int32),
        cluster=np.array([next(iter(part.belonging)) for part in parts.values()], np.int32),
        belonging=np.array([part.belonging[place] for place, part in parts.items()]),
    )
    return engine.table("stages/cluster/regrouped_members", members=members, reviewed=reviewed, regrouped=regrouped)


def _link_by_density(parts: dict[int, Part]) -> None:
    queue: list[tuple[float, int, Part, Part]] = []
    turns = count()

    def offer(part: Part) -> None:
        for other in part.ties:
            heappush(queue, (-part.density(other), next(turns), part, other))

    for part in dict.fromkeys(parts.values()):
        offer(part)
    while queue:
        offered, _, part, other = heappop(queue)
        if other not in part.ties or -offered != part.density(other):  # one of them has grown since
            continue
        shared = part.origins.keys() & other.origins.keys()
        chains = any(part.would_chain(other, cluster) or other.would_chain(part, cluster) for cluster in shared)
        tie = part.ties[other]
        if part.may_join(other) and (tie.is_safe or not chains):
            offer(_join(parts, part, other, tie.best))


def _join(parts: dict[int, Part], first: Part, second: Part, probability: float) -> Part:
    smaller, larger = sorted((second, first), key=len)
    smaller.join(larger, probability)
    parts |= dict.fromkeys(smaller.belonging, larger)
    return larger
