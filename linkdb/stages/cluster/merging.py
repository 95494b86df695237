"""From weights to clusters, in rounds of merging."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from linkdb.engines import Builder, Engine, Table
from linkdb.engines.templates import Sql
from linkdb.model.model import BIT
from linkdb.model.spec import Spec
from linkdb.model.summary import PassCount
from linkdb.stages.cluster.counting import once_each
from linkdb.stages.cluster.knowledge import rule_matches, with_conflicts
from linkdb.stages.cluster.regrouping import Places, regroup
from linkdb.stages.prepare import Rules
from linkdb.stages.resolve import Outcome
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.search import Found, Search

MIN_PROBABILITY = 0.02
"""Weaker pairs take no part in clustering. They are most of the candidates, and add little to any tie."""
MIN_RECORD_DENSITY = 0.06
MIN_CLUSTER_DENSITY = 0.22
"""A record, or a larger cluster, joins another only if the mean probability of all their pairs passes this. Or records
with few values would gather many people of one name. A cluster needs more, as it would bring more false pairs."""
LOOKALIKE_TIE = 0.99
"""The tie that two clusters need if some of their records are plainly look-alikes, as twins with two numbers are."""
TIES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999, 0.9999, 1.0)
"""Under `max_fdr`, the ties that a join may have to pass."""
MAX_UNSEEN_SHARE = 0.9
"""Keeps the matches outside the search finite, when the model puts nearly all of them there."""
PROBABILITY_SCALE = 1e6
"""Probabilities are summed as whole millionths, the precision that outputs have."""


@dataclass(frozen=True, kw_only=True)
class Clustering(Outcome):
    """Its `links` are the candidate pairs within clusters."""

    members: Table
    """Each record's cluster."""
    ties: Table
    """Those that are left between clusters."""
    clusters: int
    pairs: int
    """All those within clusters."""
    false: float
    missed: float


class Merging(NamedTuple):
    """The clusters after some rounds. Nothing here looks at a result, so a script can do the same."""

    members: Table
    edges: Table
    ties: Table

    @classmethod
    def start(cls, engine: Builder, data: Places, candidates: Table, floor: int | Sql) -> Merging:
        members = engine.table("stages/cluster/singletons", data=data)
        edges = _edges(engine, data, candidates, floor)
        return cls(members, edges, _ties(engine, members, edges, singletons=True))

    def moves(self, engine: Builder, has_unique: bool = False, least_tie: float | None = None) -> Table:
        return engine.table(
            "stages/cluster/moves",
            ties=self.ties,
            members=self.members,
            has_unique=has_unique,
            least_tie=least_tie,
            record_density=MIN_RECORD_DENSITY,
            cluster_density=MIN_CLUSTER_DENSITY,
        )

    def after(self, engine: Builder, moves: Table) -> Merging:
        members = engine.table("stages/cluster/moved_members", members=self.members, moves=moves)
        edges = engine.table("stages/cluster/moved_edges", edges=self.edges, moves=moves)
        return Merging(members, edges, _ties(engine, members, edges))


def find_clusters(
    engine: Engine, scorer: Scorer, spec: Spec, decisions: Table, rules: Rules | None = None
) -> Clustering:
    found = duplicate_pairs(engine, scorer, spec)
    scored = probabilities(engine, found.pairs, scorer.model, scorer.prior)
    data, candidates = scorer.data, engine.table("stages/cluster/candidates", scored=scored, decisions=None)
    places = Places(data.left_records, data.right_records)
    members, ties = _within_fdr(
        engine, partial(merge, engine, places, candidates, found.floor, bool(spec.unique)), spec.max_fdr
    )

    known, by_rule = rule_matches(engine, rules, members, decisions) if rules else (decisions, ())
    known = with_conflicts(engine, scorer, members, known)
    merged, applied = members, 0
    while known.size > applied:  # a match can bring two exclusive values together
        candidates = engine.table("stages/cluster/candidates", scored=scored, decisions=known, scorer=scorer, data=data)
        (members, ties), applied = apply_decisions(engine, places, candidates, merged, found.floor), known.size
        known = with_conflicts(engine, scorer, members, known)
    rows = engine.rows("stages/cluster/expected_errors", members=members, ties=ties)
    clusters, clusters_of_two, pairs, false, between = rows[0]

    outside = outside_the_search(found, between + clusters_of_two)
    floor = found.floor / BIT
    return Clustering(
        links=engine.table("stages/cluster/links", candidates=candidates, members=members),
        candidates=candidates,
        unlinked=engine.view("stages/cluster/unlinked", data=data, candidates=candidates, members=members, floor=floor),
        decisions=decisions,
        decided=engine.table("stages/resolve/decided_matches", decisions=decisions).size if decisions.size else 0,
        rules=by_rule,
        passes=(PassCount(None, found.pairs.size, pairs),),
        floor=floor,
        exact=found.exact,
        outside=outside,
        members=members,
        ties=ties,
        clusters=clusters,
        pairs=pairs,
        false=false,
        missed=between + outside,
    )


def duplicate_pairs(engine: Engine, scorer: Scorer, spec: Spec) -> Found:
    return duplicate_search(engine, scorer, spec).everything()


def duplicate_search(engine: Engine, scorer: Scorer, spec: Spec, floor: int | None = None) -> Search:
    even_odds = round(-scorer.prior * BIT) if scorer.model.lookalikes else None
    return Search.of_all_pairs(engine, scorer, spec, floor).among(block=once_each(scorer.data), even_odds=even_odds)


def outside_the_search(found: Found, lone_pairs: float) -> float:
    """The matches that are missed for that. In a larger cluster, other pairs make up for one that was not seen."""
    unseen = min(float(found.unseen.shares.sum()), MAX_UNSEEN_SHARE)
    return lone_pairs * unseen / (1 - unseen)


def _within_fdr(
    engine: Engine, merged: Callable[[float | None], tuple[Table, Table]], rate: float | None
) -> tuple[Table, Table]:
    """The clusters under the lowest of TIES that keeps the expected share of false pairs within the rate."""
    if rate is None:
        return merged(None)

    def is_within(least_tie: float) -> bool:
        members, ties = merged(least_tie)
        _, _, pairs, false, _ = engine.rows("stages/cluster/expected_errors", members=members, ties=ties)[0]
        return bool(false <= rate * pairs)

    return merged(TIES[min(bisect_left(TIES, True, key=is_within), len(TIES) - 1)])


def merge(
    engine: Engine,
    data: Places,
    candidates: Table,
    floor: int,
    has_unique: bool,
    least_tie: float | None = None,
) -> tuple[Table, Table]:
    """Each record's cluster, and the ties that are left between clusters.

    The candidates under `floor` are look-alikes. `has_unique` if an input is free of duplicates.
    """
    merging = Merging.start(engine, data, candidates, floor)
    while merging.ties.size and (moves := merging.moves(engine, has_unique, least_tie)).size:
        merging = merging.after(engine, moves)
    return merging.members, merging.ties


def apply_decisions(engine: Engine, data: Places, candidates: Table, members: Table, floor: int) -> tuple[Table, Table]:
    """The clusters and ties, in line with the decisions among the candidates.

    Decisions come after the merging, and take no part in it. So they change only the clusters that they are about.
    """
    members = regroup(engine, data, candidates, members, MIN_PROBABILITY)
    moves = engine.table("stages/cluster/moves_so_far", data=data, members=members)
    edges = engine.table("stages/cluster/moved_edges", edges=_edges(engine, data, candidates, floor), moves=moves)
    return members, _ties(engine, members, edges)


def _edges(engine: Builder, data: Places, candidates: Table, floor: int | Sql) -> Table:
    return engine.table(
        "stages/cluster/edges",
        data=data,
        candidates=candidates,
        least=MIN_PROBABILITY,
        floor=floor,
        scale=PROBABILITY_SCALE,
    )


def _ties(engine: Builder, members: Table, edges: Table, singletons: bool = False) -> Table:
    """While the clusters are `singletons`, their edges need no grouping."""
    return engine.table(
        "stages/cluster/ties",
        members=members,
        edges=edges,
        singletons=singletons,
        lookalike_tie=LOOKALIKE_TIE,
        scale=PROBABILITY_SCALE,
    )
