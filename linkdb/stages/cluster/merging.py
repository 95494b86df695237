"""From weights to clusters, in rounds of merging."""

from dataclasses import dataclass

from linkdb.engines import Engine, Table
from linkdb.model.spec import Spec
from linkdb.model.summary import PassCount
from linkdb.stages.cluster.counting import once_each
from linkdb.stages.cluster.regrouping import regroup
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.resolve import Outcome
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import BIT
from linkdb.stages.search import Search

LEAST_PROBABILITY = 0.02
LEAST_DENSITY = 0.06, 0.22
"""A record, or a larger cluster, joins another only if the mean probability of all their pairs passes this. Or records
with few values would gather many people of one name."""
SURE = 0.99
"""The tie that two clusters need if some of their records are plainly look-alikes, as twins with two numbers are."""


@dataclass(frozen=True, kw_only=True)
class Clustering(Outcome):
    """Its `links` are the candidate pairs within clusters."""

    members: Table
    """Each record's cluster."""
    clusters: int
    pairs: int
    """All those within clusters."""
    false: float
    missed: float


def find_clusters(engine: Engine, scorer: Scorer, spec: Spec, decisions: Table) -> Clustering:
    data, model = scorer.data, scorer.model
    even_odds = round(-scorer.prior * BIT) if model.lookalikes else None
    found = Search.usual(engine, scorer, spec).among(block=once_each(data), even_odds=even_odds).everything()
    scored = probabilities(engine, found.pairs, model, scorer.prior)
    candidates = engine.table("stages/cluster/candidates", scored=scored, decisions=None)
    members, ties = merge(engine, data, candidates, found.floor, guarded=bool(spec.unique))
    if decisions.size:
        candidates = engine.table(
            "stages/cluster/candidates", scored=scored, decisions=decisions, scorer=scorer, data=data
        )
        members, ties = obey(engine, data, candidates, members, found.floor)
    clusters, twos, pairs, false, between = engine.rows("stages/cluster/expected_errors", members=members, ties=ties)[0]

    # A larger cluster has other pairs that make up for one which the search did not see.
    unseen = min(float(found.unseen.shares.sum()), 0.9)
    outside, floor = (between + twos) * unseen / (1 - unseen), found.floor / BIT
    return Clustering(
        links=engine.table("stages/cluster/links", candidates=candidates, members=members),
        candidates=candidates,
        unlinked=engine.view("stages/cluster/alone", data=data, candidates=candidates, members=members, floor=floor),
        decisions=decisions,
        decided=engine.table("stages/resolve/decided_matches", decisions=decisions).size if decisions.size else 0,
        passes=(PassCount(None, found.pairs.size, pairs),),
        floor=floor,
        exact=found.exact,
        outside=outside,
        members=members,
        clusters=clusters,
        pairs=pairs,
        false=false,
        missed=between + outside,
    )


def merge(engine: Engine, data: PreparedTables, candidates: Table, floor: int, guarded: bool) -> tuple[Table, Table]:
    """Each record's cluster, and the ties that are left between clusters. The pairs under `floor` are look-alikes."""
    members = engine.table("stages/cluster/singletons", data=data)
    bonds = engine.table("stages/cluster/bonds", data=data, candidates=candidates, least=LEAST_PROBABILITY, floor=floor)
    ties = engine.table("stages/cluster/ties", members=members, bonds=bonds, singletons=True, sure=SURE)
    while ties.size:
        moves = engine.table("stages/cluster/moves", ties=ties, members=members, guarded=guarded, density=LEAST_DENSITY)
        if not moves.size:
            break
        members = engine.table("stages/cluster/moved_members", members=members, moves=moves)
        bonds = engine.table("stages/cluster/moved_bonds", bonds=bonds, moves=moves)
        ties = engine.table("stages/cluster/ties", members=members, bonds=bonds, singletons=False, sure=SURE)
    return members, ties


def obey(engine: Engine, data: PreparedTables, candidates: Table, members: Table, floor: int) -> tuple[Table, Table]:
    """The same, in line with the decisions among the candidates.

    Decisions come after the merging, and take no part in it. So they change only the clusters that they are about.
    """
    members = regroup(engine, data, candidates, members, LEAST_PROBABILITY)
    bonds = engine.table("stages/cluster/bonds", data=data, candidates=candidates, least=LEAST_PROBABILITY, floor=floor)
    moves = engine.table("stages/cluster/arrivals", data=data, members=members)
    bonds = engine.table("stages/cluster/moved_bonds", bonds=bonds, moves=moves)
    return members, engine.table("stages/cluster/ties", members=members, bonds=bonds, singletons=False, sure=SURE)
