"""A reviewer's file of decisions, checked against the records."""

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.model import ModelRelation
from linkdb.stages.read import Table
from linkdb.stages.resolve.contradictions import Decision, contradictions
from linkdb.terminal import counted

COLUMNS = ("left_id", "right_id", "decision")


def take_decisions(engine: Engine, table: Table | None, relation: ModelRelation) -> int:
    """Make `rulings`, the pairs that were decided either way, and return how many there are."""
    if not table:
        return engine.table("stages/resolve/no_rulings", "rulings")
    check_decisions(engine, table)
    count = engine.table("stages/resolve/rulings", dispute=None)
    if found := contradictions(decisions_in(engine, "rulings", relation), relation):
        first, *others = found
        more = f" The file has {counted(len(others), 'more contradiction')}." if others else ""
        raise InputError(
            f"{table.label}: {first.fault}. These decisions cannot stand: {'; '.join(map(str, first.decisions))}."
            f"{more} Mend or remove one, or settle them with `linkdb review RUN --decisions FILE`."
        )
    return count


def check_decisions(engine: Engine, table: Table, dispute: str | None = None) -> None:
    """Refuse a row that has no meaning. The column `dispute` holds decisions that are waiting to be settled."""
    remedy = "Save the file from `linkdb review`, or give it the columns left_id, right_id and decision."
    if lacking := [name for name in COLUMNS if not table.column(name)]:
        raise table.no_column(lacking[0], remedy)
    for fault, example in engine.rows("stages/resolve/ruling_faults", dispute=dispute):
        raise InputError(f"{table.label}: {fault.format(example)}. Mend or remove that decision.")


def decisions_in(engine: Engine, rulings: str, relation: ModelRelation) -> list[Decision]:
    """The decisions in a table like `rulings`, by their ids."""
    rows = engine.rows("stages/resolve/decisions", rulings=rulings, duplicates=relation == "duplicates")
    return [Decision(*row) for row in rows]
