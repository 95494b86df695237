"""Which columns of the two tables hold the same thing."""

from collections.abc import Collection

from linkdb.errors import InputError
from linkdb.model.spec import FieldSpec, Ids, Spec
from linkdb.stages.read import UNNAMED, InputTable

MAX_FIELDS = 200
OURS = ("linkdb_source", "linkdb_id")
"""The columns that say where a record came from, among several tables."""


def is_stacked(tables: Collection[InputTable]) -> bool:
    """Whether these are one table that `dedupe` made of several."""
    return len(tables) == 1 and all(column in table.types for table in tables for column in OURS)


def pair_columns(
    left: InputTable, right: InputTable, ids: Ids, spec: Spec
) -> tuple[dict[str, FieldSpec], dict[str, str]]:
    """The fields to compare, by name, and why each other column is left out."""
    fields = dict(spec.fields) or {
        column: FieldSpec(left=column, right=twin)
        for column in left.types
        if (twin := _twin(column, left, right)) and column != ids.left and twin != ids.right and column not in OURS
    }
    if not fields:
        raise InputError(
            f"{left.label} ({', '.join(left.types)}) and {right.label} ({', '.join(right.types)}) share no column to"
            " compare. Give the columns the same names, or pair them in a spec with `left` and `right`."
        )
    if len(fields) > MAX_FIELDS:
        raise InputError(f"{len(fields)} fields are more than the limit of {MAX_FIELDS}. Choose some with --fields.")
    left_out = {}
    for table, other, id_column in ((left, right, ids.left), (right, left, ids.right)):
        used = {table.column(getattr(field, table.side) or name) for name, field in fields.items()}
        for column in table.types:
            if column not in used | {id_column, *OURS}:
                reason = (
                    "an id in the other table" if _twin(column, table, other) else f"only in the {table.side} table"
                )
                reason = "no name in the header" if UNNAMED.fullmatch(column) else reason
                left_out[column] = "not listed as a field" if spec.fields else reason
    return fields, left_out


def _twin(column: str, table: InputTable, other: InputTable) -> str | None:
    """The other table's column of this name, unless it is a better match for another column of this table."""
    twin = other.column(column)
    return twin if twin and table.column(twin) == column and not UNNAMED.fullmatch(column) else None
