"""The clusters that a reviewer's decisions are about, put together again around those decisions."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.model.model import BIT
from linkdb.stages.prepare import PreparedTables

SAFE_PROBABILITY = 0.99
SAFE_MARGIN = 3
"""A record that was about as like the cluster that it is matched into may be in its own by mistake, and would chain two
people. So its pair with its own must have this probability, or be this many bits stronger than the match."""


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

    def may_join(self, other: Part) -> bool:
        return other is not self and not self.sources & other.sources and other.non_matches.isdisjoint(self.belonging)

    def would_chain(self, rest: Part, cluster: int) -> bool:
        """Whether this part, through a few records of a cluster, would bring several outsiders to the rest of it."""
        own, others = self.origins[cluster], rest.origins[cluster]
        return len(self.belonging) - own > 1 and others > 1 and own <= others

    def join(self, other: Part, probability: float) -> None:
        other.belonging |= {record: chance * probability for record, chance in self.belonging.items()}
        other.sources |= self.sources
        other.origins += self.origins
        other.non_matches |= self.non_matches


def regroup(engine: Engine, data: PreparedTables, candidates: Table, members: Table, least_probability: float) -> Table:
    """Each record's cluster in line with the decisions, which must not contradict each other.

    This is Kruskal's method, on the matches and then the pairs within the clusters, the strongest first. It skips a
    pair that a non-match or --unique bars, and a doubtful one that would chain two clusters. So a match joins two
    clusters, and a non-match cuts one in two where it is weakest.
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
    for left, right, cluster, probability, doubtful in pairs:
        smaller, larger = sorted((parts[right], parts[left]), key=lambda part: len(part.belonging))
        chains = smaller.would_chain(larger, cluster) or larger.would_chain(smaller, cluster)
        if not probability:
            parts[left].non_matches.add(right)
            parts[right].non_matches.add(left)
        elif smaller.may_join(larger) and not (doubtful and chains):
            smaller.join(larger, probability)
            parts |= dict.fromkeys(smaller.belonging, larger)
    regrouped = engine.put(
        place=np.array(list(parts), np.int32),
        cluster=np.array([next(iter(part.belonging)) for part in parts.values()], np.int32),
        belonging=np.array([part.belonging[place] for place, part in parts.items()]),
    )
    return engine.table("stages/cluster/regrouped_members", members=members, reviewed=reviewed, regrouped=regrouped)
