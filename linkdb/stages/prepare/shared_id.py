"""An id column that means the same in both tables is evidence, and not only a label."""

from linkdb.engines import Engine
from linkdb.model.spec import ROW
from linkdb.stages.prepare.tables import PreparedTables

MIN_SHARED_IDS = 20
"""With fewer pairs, a share of agreement says little."""
MIN_KAPPA = 0.5
"""Pairs of one id must be nearer to always agreeing than to chance, on the average field."""
MAX_CHANCE = 0.9
"""A field on which nearly all pairs agree leaves no room above chance."""

# For speed.
SAMPLE_IDS = 2_000


def is_id_shared(engine: Engine, data: PreparedTables) -> bool:
    """Whether records with the same id are the same people. Two counters say only where the rows stand."""
    if ROW in (data.ids.left, data.ids.right) or data.right.column(str(data.ids.left)) != data.ids.right:
        return False
    pairs, *shares = engine.rows("stages/prepare/same_id", data=data, fields=len(data.fields), size=SAMPLE_IDS)[0]
    kappas = [
        (agreeing - profile.u) / (1 - profile.u)
        for agreeing, profile in zip(shares, data.profiles, strict=True)
        if agreeing is not None and profile.u < MAX_CHANCE
    ]
    if pairs < MIN_SHARED_IDS or not kappas or sum(kappas) < MIN_KAPPA * len(kappas):
        return False
    return not all(is_counter for (is_counter,) in engine.rows("stages/prepare/counters", data=data))
