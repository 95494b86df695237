"""A text column as the numbers or dates that it holds, for SQL that computes with it."""

from linkdb.engines import Builder, Engine, Table
from linkdb.engines.templates import name, render
from linkdb.model.encoding import Encoding
from linkdb.model.spec import FieldSpec, Kind, Spelling
from linkdb.stages.prepare.values import read_values
from linkdb.stages.read import InputTable


def typed_column(
    engine: Engine, table: InputTable, column: str, field_spec: Spelling, dates: bool = True, caseless: bool = False
) -> tuple[str, Kind]:
    """SQL that looks up the column's value as a field's is read, and its kind. Text keeps its spelling."""
    texts, encoding = read_values(
        engine, column, FieldSpec(**field_spec.spelling_options), {table: name(column)}, dates
    )
    known = (lookup for lookup, other in table.lookups.items() if other == encoding)
    lookup = next(known, None) or lookup_table(engine, texts, encoding, encoding.are_numbers)
    table.lookups[lookup] = encoding
    is_text = encoding.kind not in ("number", "date")
    return render("stages/prepare/lookup", lookup=lookup, column=column, caseless=caseless and is_text), encoding.kind


def lookup_table(engine: Builder, texts: Table, encoding: Encoding, are_numbers: bool | str) -> Table:
    """What each text of one column means."""
    ((side, reading),) = encoding.readings.items()
    return engine.table(
        "stages/prepare/typed", texts=texts, encoding=encoding, are_numbers=are_numbers, side=side, reading=reading
    )
