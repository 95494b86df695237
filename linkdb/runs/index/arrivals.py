"""A table that comes later than the run's own, in the run's columns and spellings."""

from msgspec.structs import replace

from linkdb.engines.templates import name as quoted
from linkdb.errors import InputError
from linkdb.model.model import Field
from linkdb.model.spec import Spelling
from linkdb.runs.index.stored import Index, Reading
from linkdb.runs.results import Results
from linkdb.stages.cluster.files import as_learned
from linkdb.stages.cluster.harmonising import File
from linkdb.stages.prepare.encoding import ValueSql
from linkdb.stages.prepare.typed import typed_column
from linkdb.stages.read import InputTable
lazy from linkdb.stages.prepare.expressions import columns_in


def as_the_run_has_them(
    run: Results, index: Index, table: InputTable, source: str, is_partial: bool
) -> tuple[InputTable, dict[str, str]]:
    """The table, and SQL for each of the run's columns that it has. Unless `is_partial`, it needs all that count."""
    held, model = run.input_table("left"), run.model
    needed = compared_columns(run)
    if model.layouts and not all(map(table.column, needed)):
        table = as_learned(run.engine, File(source, table), len(model.layouts), model, run.spec).table
    values: dict[str, str] = {name: quoted(own) for name in held.types if (own := table.column(name))}
    lacking = [name for name in needed if name not in values]
    if lacking == needed or (lacking and not is_partial and not model.layouts):
        raise table.no_column(lacking[0], "Give it the run's columns, empty where a value is not known.")

    for field, reading in zip(model.fields, index.state.readings, strict=True):
        name, own = held.column(field.left), table.column(field.left)
        is_text = own and table.types[own] == "VARCHAR"
        if name and own and field.kind in ("date", "number") and (is_text or field.kind == "number"):
            values[name] = _respelled(run, table, own, field, reading, held.types[name]) or values[name]
    return table, values


def compared_columns(run: Results) -> list[str]:
    held = run.input_table("left")
    read = ([field.left] if held.column(field.left) else columns_in(field.left) for field in run.model.fields)
    return list(dict.fromkeys(filter(None, (held.column(name) for names in read for name in names))))


def with_reading(field: Field, reading: Reading) -> Spelling:
    """The run's spelling holds wherever new values leave it open."""
    known = {"dates": reading.order, "last_year": reading.last_year, "decimal": reading.decimal}
    return replace(field.spelling, **{key: getattr(field.spelling, key) or value for key, value in known.items()})


def _respelled(run: Results, table: InputTable, column: str, field: Field, reading: Reading, type: str) -> str | None:
    """SQL for dates or numbers that the run would not read as this table means them."""
    try:
        sql, kind = typed_column(run.engine, table, column, with_reading(field, reading), strays=True)
    except InputError as error:
        raise InputError(f"{error} Or write the column as the run's records have it.") from None
    (encoding,) = sql.lookups.values()
    own = encoding.readings[table.side]
    if kind != field.kind:
        return None
    if type != "VARCHAR":
        return sql
    if kind == "date":
        return sql if own.epoch or own.order != reading.order else None
    if own.has_fractions and own.decimal != reading.decimal:
        return ValueSql.built_on([sql], f"replace(cast({sql} as varchar), '.', '{reading.decimal}')")
    return None
