"""A reviewer's file of decisions, checked against the records."""

from linkdb.engines import Engine, Table
from linkdb.errors import InputError
from linkdb.model.relation import Relation
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.read import InputTable
from linkdb.stages.resolve.contradictions import Decision, contradictions
from linkdb.terminal import counted

COLUMNS = ("left_id", "right_id", "decision")
FAULTS = {
    "left_id": "no left record has the id {}",
    "right_id": "no right record has the id {}",
    "decision": "the decision {} is neither match, non-match nor unsure",
}


def take_decisions(engine: Engine, data: PreparedTables, file: InputTable | None, relation: Relation) -> Table:
    """The pairs that were decided either way, by their record numbers. They must not contradict each other."""
    if not file:
        return engine.table("stages/resolve/no_decisions")
    decisions = decided_pairs(engine, data, file)
    if data.people:
        decisions = engine.table("stages/resolve/decided_people", decisions=decisions, people=data.people)
    if found := contradictions(by_ids(engine, data, decisions), relation):
        first, *others = found
        more = f" The file has {counted(len(others), 'more contradiction')}." if others else ""
        raise InputError(
            f"{file.label}: {first.fault}. These decisions cannot stand: {'; '.join(map(str, first.decisions))}."
            f"{more} Mend or remove one, or settle them with `linkdb review RUN --decisions FILE`."
        )
    return decisions


def decided_pairs(engine: Engine, data: PreparedTables, file: InputTable, dispute: str | None = None) -> Table:
    """A row that has no meaning is refused. The column `dispute` holds decisions that are waiting to be settled."""
    check_columns(file)
    if faults := engine.rows("stages/resolve/decision_faults", file=file.table, data=data, dispute=dispute):
        column, example = faults[0]
        raise InputError(f"{file.label}: {FAULTS[column].format(example)}. Mend or remove that decision.")
    return engine.table("stages/resolve/decided_pairs", file=file.table, data=data, dispute=dispute)


def check_columns(file: InputTable) -> None:
    remedy = "Save the file from `linkdb review`, or give it the columns left_id, right_id and decision."
    if lacking := [name for name in COLUMNS if not file.column(name)]:
        raise file.no_column(lacking[0], remedy)


def by_ids(engine: Engine, data: PreparedTables, decisions: Table) -> list[Decision]:
    return [Decision(*row) for row in engine.rows("stages/resolve/decisions", decisions=decisions, data=data)]
