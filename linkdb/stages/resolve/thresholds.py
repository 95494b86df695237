"""The links that lower thresholds would add to a finished run."""

from collections.abc import Callable

from linkdb.engines import Engine
from linkdb.model.model import Model
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.probabilities import add_probabilities, prior_bits
from linkdb.stages.search import Search
from linkdb.model.spec import Spec


def sweep(engine: Engine, prepared: Callable[[], PreparedTables], model: Model, spec: Spec) -> None:
    """Make `sweep`: the run's links, then the pairs of the records that it left, taken greedily by weight."""
    exclusive, searched = model.relation == "one-to-one", spec.threshold is not None
    data = prepared() if searched else None
    with engine.working():
        if data:  # the run's own search stopped at its threshold
            for side, records in (("left", "left_weights"), ("right", "right_records")):
                engine.table("stages/resolve/open", f"{side}_open", side=side, records=records, exclusive=exclusive)
            block = f"({' or '.join(map(str, data.blocks))})" if all(data.blocks) else None
            Search.usual(engine, data, model, spec, left="left_open", right="right_open", block=block).near_best()
            add_probabilities(engine, "pairs", model, prior_bits(model, data.left.rows, data.right.rows))
        engine.table("stages/resolve/runners_up", "ranked", searched=searched, exclusive=exclusive, threshold=spec.threshold)
        engine.table("stages/resolve/greedy", exclusive=exclusive)
        engine.table("stages/resolve/sweep")
        engine.drop("left_open", "right_open", "pairs", "probabilities", "ranked", "greedy")
