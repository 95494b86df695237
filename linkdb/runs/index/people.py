"""One best record for each person."""

from linkdb.engines import Table
from linkdb.errors import InputError
from linkdb.runs.index.stored import check_is_dedupe, memberships
from linkdb.runs.results import Results
from linkdb.stages.prepare.pairing import SOURCE_COLUMNS
from linkdb.stages.prepare.typed import typed_column
from linkdb.stages.read import InputTable

TYPO_VOTE = 0.5
"""What a record adds to a value from which its own is one typing error away."""
MOST_VARIANTS = 20
"""Only so many of a person's commonest values vote for each other."""


def publish_people(run: Results) -> None:
    """The public tables `people` and `changes`, unless the run has them."""
    check_is_dedupe(run, "The table of people")
    engine = run.engine
    if not engine.is_published("people"):
        engine.publish("people", best_records(run, run.input_table("left"), memberships(run)))
    if not engine.is_published("changes"):
        engine.publish("changes", engine.table("runs/index/no_changes"))


def best_records(run: Results, table: InputTable, members: Table) -> Table:
    """For the people of `members`. Of two values that tie, the commoner in the whole table wins."""
    id = run.summary.left.id
    columns = [column for column in table.types if column not in (id, *SOURCE_COLUMNS)]
    unknown = {column: [str(value) for value in run.spec.missing] for column in columns}
    for field in run.model.fields:
        if (column := table.column(field.left)) in unknown:
            unknown[str(column)] += [*field.placeholders, *map(str, field.spelling.missing)]
    return run.engine.table(
        "runs/index/people",
        rows=table.table,
        members=members,
        id=id,
        columns=unknown,
        latest=latest_sql(run, table),
        typo_vote=TYPO_VOTE,
        most_variants=MOST_VARIANTS,
    )


def latest_sql(run: Results, table: InputTable) -> str | None:
    if not (name := run.spec.latest):
        return None
    remedy = "In the spec, `latest` must name a column of dates or numbers."
    if not (column := table.column(name)):
        raise table.no_column(name, remedy)
    sql, kind = typed_column(run.engine, table, column, run.spec.with_spelling(run.spec.field(column)))
    if kind not in ("date", "number"):
        raise InputError(f"{table.label}: {column} holds neither dates nor numbers. {remedy}")
    return sql
