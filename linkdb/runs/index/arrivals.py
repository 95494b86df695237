"""A table that comes later than the run's own, in the run's columns and spellings."""

from collections.abc import Iterator

from msgspec.structs import replace

from linkdb.engines.templates import name as quoted
from linkdb.errors import advising
from linkdb.model.model import Field
from linkdb.model.spec import Spelling
from linkdb.runs.index.stored import Index, Reading, needs_an_order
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

    for name, field, reading in _dates_and_numbers(run, index):
        if (own := table.column(name)) and (table.types[own] == "VARCHAR" or field.kind == "number"):
            values[name] = _respelled(run, table, own, field, reading) or values[name]
    return table, values


def compared_columns(run: Results) -> list[str]:
    held = run.input_table("left")
    read = ([field.left] if held.column(field.left) else columns_in(field.left) for field in run.model.fields)
    return list(dict.fromkeys(filter(None, (held.column(name) for names in read for name in names))))


def with_reading(field: Field, reading: Reading) -> Spelling:
    """The run's spelling holds wherever new values leave it open."""
    known = {"dates": reading.order, "last_year": reading.last_year, "decimal": reading.decimal}
    return replace(field.spelling, **{key: getattr(field.spelling, key) or value for key, value in known.items()})


def _dates_and_numbers(run: Results, index: Index) -> Iterator[tuple[str, Field, Reading]]:
    """The run's columns that are read as those: the fields', the spec's `latest`, and any whose type is a date."""
    held, compared = run.input_table("left"), set()
    for field, reading in zip(run.model.fields, index.state.readings, strict=True):
        if (name := held.column(field.left)) and field.kind in ("date", "number"):
            compared.add(name)
            yield name, field, reading
    latest = held.column(run.spec.latest or "")
    for name, type in held.types.items():
        if name not in compared and (name == latest or type.startswith(("DATE", "TIMESTAMP"))):
            spelling = Spelling(**run.spec.with_spelling(run.spec.field(name)).spelling_options)
            sql, kind = typed_column(run.engine, held, name, spelling)
            field = Field(name, name, name, kind, spelling=spelling)
            yield name, field, Reading.of(run, field, *sql.lookups.values())


def _respelled(run: Results, table: InputTable, column: str, field: Field, reading: Reading) -> str | None:
    """SQL for dates or numbers that the run would not read as this table means them."""
    engine, held = run.engine, run.input_table("left")
    name = str(held.column(column))
    with advising("Write dates as 1980-03-24, and numbers as 1234.5."):
        sql, kind = typed_column(engine, table, column, with_reading(field, reading), strays=True)
    (encoding,) = sql.lookups.values()
    own, as_text = encoding.readings[table.side], f"cast({sql} as varchar)"
    if kind != field.kind:
        return None
    if held.types[name] != "VARCHAR":
        return sql
    if kind == "date" and (own.epoch or own.order != reading.order):
        changed = f"case when {'true' if own.epoch else needs_an_order(column)} then {as_text} end"
        return ValueSql.built_on([sql], f"coalesce({changed}, {quoted(column)})")
    if kind == "number" and own.has_fractions and own.decimal != reading.decimal:
        return ValueSql.built_on([sql], f"replace({as_text}, '.', '{reading.decimal}')")
    return None
