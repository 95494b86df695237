"""A field's commonest values, from which a report works out its u again once their counts are screened."""

from collections.abc import Sequence

from linkdb.engines import Engine
from linkdb.model.spec import Value
from linkdb.stages.prepare import PreparedTables

LEAST_SHARE = 0.05
"""A reader may know how many records hold a value this common. The rarer ones are too many to know."""


class CommonValue(Value, frozen=True):
    family: int
    """Values that have the same values of the field's parents share this number."""
    left: int
    right: int
    """The records that hold it."""
    family_size: int
    """The right records of its family, whatever their value."""


def common_values(engine: Engine, data: PreparedTables, i: int, parents: Sequence[int] = ()) -> tuple[CommonValue, ...]:
    rows = engine.rows("stages/score/common_values", data=data, i=i, parents=parents, least_share=LEAST_SHARE)
    return tuple(CommonValue(*row) for row in rows)
