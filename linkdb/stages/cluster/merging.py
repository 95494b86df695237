"""From weights to clusters, in rounds of merging."""

from dataclasses import dataclass

from linkdb.stages.cluster.counting import once_each
from linkdb.stages.cluster.regrouping import regroup
from linkdb.engines import Engine
from linkdb.model.model import Model
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.resolve import Outcome, PassCount
from linkdb.stages.score.probabilities import add_probabilities, prior_bits
from linkdb.stages.score.weights import BIT, scoring
from linkdb.stages.search import Search
from linkdb.model.spec import Spec

LEAST_PROBABILITY = 0.02
LEAST_DENSITY = 0.06, 0.22
"""A record, or a larger cluster, joins another only if the mean probability of all their pairs passes this. Or records
with few values would gather many people of one name."""
SURE = 0.99
"""The tie that two clusters need if some of their records are plainly look-alikes, as twins with two numbers are."""


@dataclass(frozen=True)
class Clustering(Outcome):
    clusters: int
    pairs: int
    false: float
    missed: float


def find_clusters(engine: Engine, data: PreparedTables, model: Model, spec: Spec, rulings: int) -> Clustering:
    """Make `members`, `considered`, and `decided`: the candidate pairs within clusters."""
    prior = prior_bits(model, data.left.rows, data.right.rows)
    even = round(-prior * BIT) if model.lookalikes else None
    found = Search.usual(engine, data, model, spec, block=once_each(data), even=even).everything()
    add_probabilities(engine, "pairs", model, prior)
    engine.table("stages/cluster/considered", ruled=False)
    merge(engine, found.floor, guarded=bool(spec.unique))
    if rulings:
        engine.table("stages/cluster/considered", ruled=True, **scoring(model, data))
        obey(engine, found.floor)
    engine.table("stages/cluster/decided")
    clusters, twos, pairs, false, between = engine.rows("stages/cluster/expected_errors")[0]
    engine.drop("pairs", "probabilities", "ties")

    # A larger cluster has other pairs that make up for one which the search did not see.
    unseen = min(float(found.unseen.shares.sum()), 0.9)
    outside = (between + twos) * unseen / (1 - unseen)
    decided = engine.execute("select count(*) from rulings where is_match")[0][0]
    passes = (PassCount(None, found.pairs, pairs),)
    return Clustering(
        decided, (), passes, found.floor / BIT, found.exact, outside, clusters, pairs, false, between + outside
    )


def merge(engine: Engine, floor: int, guarded: bool) -> None:
    """Make `members` from `considered`, and leave the `ties` between its clusters. Under `floor` lie look-alikes."""
    engine.table("stages/cluster/singletons", "members")
    engine.table("stages/cluster/bonds", least=LEAST_PROBABILITY, floor=floor)
    ties = engine.table("stages/cluster/ties", singletons=True, sure=SURE)
    while ties and engine.table("stages/cluster/moves", guarded=guarded, density=LEAST_DENSITY):
        engine.table("stages/cluster/moved_members", "members")
        engine.table("stages/cluster/moved_bonds", "bonds")
        ties = engine.table("stages/cluster/ties", singletons=False, sure=SURE)
    engine.drop("bonds", "moves")


def obey(engine: Engine, floor: int) -> None:
    """Bring `members` and `ties` into line with the decisions in `considered`.

    Decisions come after the merging, and take no part in it. So they change only the clusters that they are about.
    """
    regroup(engine, LEAST_PROBABILITY)
    engine.table("stages/cluster/bonds", least=LEAST_PROBABILITY, floor=floor)
    engine.table("stages/cluster/arrivals", "moves")
    engine.table("stages/cluster/moved_bonds", "bonds")
    engine.table("stages/cluster/ties", singletons=False, sure=SURE)
    engine.drop("bonds", "moves")
