"""A text column as the numbers or dates that it holds, for SQL that computes with it."""

from dataclasses import replace

from linkdb.engines import Builder, Engine, Table
from linkdb.engines.templates import render
from linkdb.model.spec import FieldSpec, Kind, Spelling
from linkdb.stages.prepare.encoding import Encoding, ValueSql
from linkdb.stages.prepare.values import read_values
from linkdb.stages.read import InputTable

MIN_NUMBER_SHARE = 0.8
"""The rest may be such as 90+ and unknown."""


def typed_column(
    engine: Engine,
    table: InputTable,
    column: str,
    field_spec: Spelling,
    dates: bool = True,
    caseless: bool = False,
    strays: bool = False,
) -> tuple[ValueSql, Kind]:
    """SQL that looks up the column's value as a field's is read, and its kind. Text keeps its spelling.

    With `strays`, it holds numbers if most of its values are, and the others are missing.
    """
    texts, encoding = read_values(
        engine, column, FieldSpec(**field_spec.spelling_options), {table: ValueSql.of_column(column)}, dates
    )
    reading = encoding.readings[table.side]
    if strays and encoding.kind != "date" and reading.numbers >= MIN_NUMBER_SHARE * reading.shape.records:
        encoding = replace(encoding, kind="number")
    lookup = lookup_table(engine, texts, encoding, encoding.are_numbers)
    is_text = encoding.kind not in ("number", "date")
    sql = render("stages/prepare/lookup", lookup=lookup, column=column, caseless=caseless and is_text)
    return ValueSql(sql, [column], {lookup: encoding}), encoding.kind


def lookup_table(engine: Builder, texts: Table, encoding: Encoding, are_numbers: bool | str) -> Table:
    """What each text of one column means."""
    ((side, reading),) = encoding.readings.items()
    return engine.table(
        "stages/prepare/typed", texts=texts, encoding=encoding, are_numbers=are_numbers, side=side, reading=reading
    )
