"""Which column names each record."""

import re
from collections.abc import Collection

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.spec import ROW, Ids, Spec
from linkdb.stages.read import UNNAMED, InputTable

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|rowid|uuid|guid|key)($|[\W_]))|[a-z]I[dD]$")
MIN_COUNTER_ROWS = 3
"""Fewer numbers may run on by chance."""


def find_ids(engine: Engine, left: InputTable, right: InputTable, spec: Spec) -> Ids:
    def find(table: InputTable) -> str:
        columns = (table.column(getattr(field, table.side) or name) for name, field in spec.fields.items())
        other = right if table is left else left
        return find_id(engine, table, other, getattr(spec.ids, table.side), set(filter(None, columns)))

    return Ids(*engine.each(find, [left, right]))


def find_id(engine: Engine, table: InputTable, other: InputTable, given: str | None, compared: Collection[str]) -> str:
    """The id column, or else the row number. A column that the user wants `compared` is never picked by guessing."""
    if given == ROW:
        return ROW
    if given or table.column("id"):
        return _checked(engine, table, given or "id")
    for column in _possible_ids(table):
        if column not in compared and _is_id(engine, table, other, column):
            return column
    return ROW


def is_counter(engine: Engine, table: InputTable, column: str) -> bool:
    """Whether an id only counts the rows."""
    rows = engine.rows("stages/prepare/id_check", rows=table.table, column=column, guess=True, is_one_table=False)
    return bool(rows[0][2])


def _possible_ids(table: InputTable) -> list[str]:
    """The first named column and those that are named like an id. Row labels with no name are the last resort."""
    named = [column for column in table.types if not UNNAMED.fullmatch(column)]
    possible = [column for column in named if column == named[0] or ID_NAME.search(column)]
    first = next(iter(table.types))
    return possible if first in named else [*possible, first]


def _is_id(engine: Engine, table: InputTable, other: InputTable, column: str) -> bool:
    is_one_table = other.table is table.table
    rows = engine.rows(
        "stages/prepare/id_check", rows=table.table, column=column, guess=True, is_one_table=is_one_table
    )
    repeated, missing, counts_up, is_serial = rows[0]
    if repeated is not None or missing:
        return False
    if ID_NAME.search(column) or UNNAMED.fullmatch(column) or not other.column(column):
        return True
    # A first column that both tables have may be a good field, unless it only counts the rows.
    # In a table that is paired with itself, a number that never repeats can agree with nothing.
    return bool(counts_up or is_serial) and table.rows >= MIN_COUNTER_ROWS


def _checked(engine: Engine, table: InputTable, name: str) -> str:
    remedy = "Name a column that is filled and unique with --id."
    if not (column := table.column(name)):
        raise table.no_column(name, remedy)
    repeated, missing = engine.rows("stages/prepare/id_check", rows=table.table, column=column, guess=False)[0]
    faults = [f"repeats the value {repeated}"] if repeated is not None else []
    if missing:
        faults.append(f"is empty in {missing:,} of the rows")
    if faults:
        raise InputError(f"{table.label}: the id column {column} {' and '.join(faults)}.", remedy)
    return column
