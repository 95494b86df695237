"""The links that lower thresholds would add to a finished run. It reads the run's public tables."""

from collections.abc import Callable

from linkdb.engines import Engine, Table
from linkdb.engines.templates import render
from linkdb.model.relation import Relation
from linkdb.model.spec import Spec
from linkdb.stages.resolve.linker import greedy
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.search import Search


def sweep(engine: Engine, scorer: Callable[[], Scorer], relation: Relation, spec: Spec) -> Table:
    """The run's links, then the pairs of the records that it left, taken greedily by weight."""
    if spec.threshold is None:
        ranked = engine.table("stages/resolve/free_pairs", scored=None, exclusive=relation.is_exclusive)
    else:  # the run's own search stopped at its threshold
        scored, data = _under_threshold(engine, scorer(), spec), scorer().data
        ranked = engine.table("stages/resolve/free_pairs", scored=scored, data=data, threshold=spec.threshold)
    return engine.table("stages/resolve/sweep", ranked=ranked, chosen=greedy(engine, ranked, relation))


def _under_threshold(engine: Engine, scorer: Scorer, spec: Spec) -> Table:
    data = scorer.data
    free = {"left": scorer.left, "right": scorer.right}
    for side in scorer.model.relation.limited_sides:
        free[side] = engine.table("stages/resolve/free_after_run", side=side, records=free[side], data=data)
    block = render("stages/resolve/in_any_block", blocks=data.blocks) if all(data.blocks) else None
    found = Search.of_all_pairs(engine, scorer, spec).among(**free, block=block).near_best()
    return probabilities(engine, found.pairs, scorer.model, scorer.prior)
