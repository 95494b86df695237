"""Which columns of the two tables hold the same thing."""

from collections.abc import Collection

from linkdb.errors import InputError
from linkdb.model.spec import FieldSpec, Ids, Spec
from linkdb.stages.read import UNNAMED, InputTable

MAX_FIELDS = 200
"""The SQL that weighs a pair grows with the fields, and so does the time to plan it."""
SOURCE_COLUMNS = ("linkdb_source", "linkdb_id")
"""The columns that say where a record came from, among several tables."""


def is_stacked(tables: Collection[InputTable]) -> bool:
    """Whether these are one table that `dedupe` made of several."""
    return len(tables) == 1 and all(column in table.types for table in tables for column in SOURCE_COLUMNS)


def pair_columns(
    left: InputTable, right: InputTable, ids: Ids, spec: Spec
) -> tuple[dict[str, FieldSpec], dict[str, str]]:
    """The fields to compare, by name, and why each other column is left out."""
    fields = dict(spec.fields) or _shared_columns(left, right, ids)
    if not fields:
        raise InputError(
            f"{left.label} ({', '.join(left.types)}) and {right.label} ({', '.join(right.types)}) share no column to"
            " compare. Give the columns the same names, or pair them in a spec with `left` and `right`."
        )
    if len(fields) > MAX_FIELDS:
        raise InputError(f"{len(fields)} fields are more than the limit of {MAX_FIELDS}. Choose some with --fields.")
    left_out = {}
    for table, other, id_column in ((left, right, ids.left), (right, left, ids.right)):
        compared = {table.column(getattr(field, table.side) or name) for name, field in fields.items()}
        for column in table.types:
            if column not in {*compared, id_column, *SOURCE_COLUMNS}:
                left_out[column] = _why_left_out(column, table, other, spec)
    return fields, left_out


def unpaired_columns(left: InputTable, right: InputTable, ids: Ids) -> dict[str, list[str]]:
    """By side, the named columns that have no namesake on the other side. Some may hold the same thing."""
    return {
        table.side: [
            column
            for column in table.types
            if column not in (id_column, *SOURCE_COLUMNS)
            and not UNNAMED.fullmatch(column)
            and not _namesake(column, table, other)
        ]
        for table, other, id_column in ((left, right, ids.left), (right, left, ids.right))
    }


def _shared_columns(left: InputTable, right: InputTable, ids: Ids) -> dict[str, FieldSpec]:
    fields = {}
    for column in left.types:
        namesake = _namesake(column, left, right)
        if namesake and namesake != ids.right and column not in (ids.left, *SOURCE_COLUMNS):
            fields[column] = FieldSpec(left=column, right=namesake)
    return fields


def _why_left_out(column: str, table: InputTable, other: InputTable, spec: Spec) -> str:
    if spec.fields:
        return "not listed as a field"
    if UNNAMED.fullmatch(column):
        return "no name in the header"
    if _namesake(column, table, other):
        return "an id in the other table"
    return f"only in the {table.side} table"


def _namesake(column: str, table: InputTable, other: InputTable) -> str | None:
    """The other table's column of this name, unless it is a better match for another column of this table."""
    found = other.column(column)
    return found if found and table.column(found) == column and not UNNAMED.fullmatch(column) else None
