"""A text column as the numbers or dates that it holds, for SQL that computes with it."""

from linkdb.engines import Engine
from linkdb.engines.templates import name, render
from linkdb.stages.prepare.values import read_values
from linkdb.stages.read import Table
from linkdb.model.spec import FieldSpec, Kind, Spelling


def typed_column(
    engine: Engine, table: Table, column: str, wish: Spelling, dates: bool = True, caseless: bool = False
) -> tuple[str, Kind]:
    """SQL that looks up the column's value as a field's is read, and its kind. Text keeps its spelling."""
    values = read_values(engine, "texts", column, FieldSpec(**wish.said), {table: name(column)}, dates)
    lookup = f"typed_{table.side}_{list(table.types).index(column)}_{values.kind}"
    reading = values.readings[table.side]
    timed = reading.shape.with_times and not reading.local_midnights
    form = {"whole": not reading.has_fractions, "timed": timed, "subject": f"column {column}"}
    engine.table("stages/prepare/typed", lookup, **form, **values.meaning)
    return render(
        "stages/prepare/lookup", lookup=lookup, column=column, caseless=caseless and values.kind not in ("number", "date")
    ), values.kind
