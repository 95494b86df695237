"""Which column names each record."""

import re
from collections.abc import Collection

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.spec import ROW
from linkdb.stages.read import UNNAMED, InputTable

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|rowid|uuid|guid|key)($|[\W_]))|[a-z]I[dD]$")
LEAST_COUNTER = 3


def find_id(engine: Engine, table: InputTable, other: InputTable, given: str | None, compared: Collection[str]) -> str:
    """The id column, or else the row number. A column that the user wants `compared` is never picked by guessing."""
    if given == ROW:
        return ROW
    if given or table.column("id"):
        return _checked(engine, table, given or "id")
    named = [column for column in table.types if not UNNAMED.fullmatch(column)]
    first, alone = next(iter(table.types)), other.table is table.table
    for column in dict.fromkeys([*named, first]):  # row labels with no name are the last resort
        named_so = ID_NAME.search(column)
        if column not in compared and (named_so or column in (first, *named[:1])):
            checked = engine.rows("stages/prepare/id_check", rows=table.table, column=column, guess=True, alone=alone)
            repeated, missing, counts_up, is_serial = checked[0]
            # A first column that both tables have may be a good field, unless it only counts the rows.
            # In a table that is paired with itself, a number that never repeats can agree with nothing.
            is_label = (
                named_so
                or column not in named
                or not other.column(column)
                or ((counts_up or is_serial) and table.rows >= LEAST_COUNTER)
            )
            if is_label and repeated is None and not missing:
                return column
    return ROW


def _checked(engine: Engine, table: InputTable, name: str) -> str:
    remedy = "Name a column that is filled and unique with --id."
    if not (column := table.column(name)):
        raise table.no_column(name, remedy)
    repeated, missing = engine.rows("stages/prepare/id_check", rows=table.table, column=column, guess=False)[0]
    faults = [f"repeats the value {repeated}"] if repeated is not None else []
    if missing:
        faults.append(f"is empty in {missing:,} of the rows")
    if faults:
        raise InputError(f"{table.label}: the id column {column} {' and '.join(faults)}. {remedy}")
    return column
