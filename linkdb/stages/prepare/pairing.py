"""The fields that a spec asks for: those that it lists, or else the columns of one name, and those that it adds."""

from collections.abc import Collection, Mapping, Sequence

from linkdb.errors import InputError
from linkdb.model.spec import FieldSpec, Ids, Spec
from linkdb.stages.read import UNNAMED, InputTable
from linkdb.stages.read.names import spelling

ONLY_IN = "only in the {} table"
MAX_FIELDS = 200
"""The SQL that weighs a pair grows with the fields, and so does the time to plan it."""
SOURCE_COLUMNS = ("linkdb_source", "linkdb_id")
"""The columns that say where a record came from, among several tables."""


def is_stacked(tables: Collection[InputTable]) -> bool:
    """Whether these are one table that `dedupe` made of several."""
    return len(tables) == 1 and all(column in table.types for table in tables for column in SOURCE_COLUMNS)


def fields_to_compare(left: InputTable, right: InputTable, ids: Ids, spec: Spec) -> dict[str, FieldSpec]:
    fields = chosen_fields(left, right, ids, spec)
    if not fields:
        raise NothingToCompare(left, right)
    if len(fields) > MAX_FIELDS:
        raise InputError(f"{len(fields)} fields are more than the limit of {MAX_FIELDS}. Choose some with --fields.")
    return fields


def columns_left_out(
    left: InputTable, right: InputTable, ids: Ids, spec: Spec, read: Mapping[str, Collection[str]]
) -> dict[str, str]:
    """Those that no field compares, and why. `read` are each side's columns that the fields' SQL reads."""
    fields, left_out = chosen_fields(left, right, ids, spec), {}
    for table, other, id_column in ((left, right, ids.left), (right, left, ids.right)):
        compared = {table.column(getattr(field, table.side) or name) for name, field in fields.items()}
        for column in table.types:
            if column not in {*compared, *read[table.side], id_column, *SOURCE_COLUMNS}:
                left_out[column] = _why_left_out(column, table, other, spec)
    return left_out


def chosen_fields(left: InputTable, right: InputTable, ids: Ids, spec: Spec) -> dict[str, FieldSpec]:
    """An added field takes the place of any other of its name."""
    listed = spec.fields or _shared_columns(left, right, ids)
    replaced = {spelling(name, list(listed)) for name in spec.add} - spec.add.keys()
    return {
        name: field for name, field in listed.items() if not (name in replaced or is_dropped(name, spec))
    } | spec.add


def is_dropped(name: str, spec: Spec) -> bool:
    return any(spelling(dropped, [name]) for dropped in spec.drop)


def check_dropped(tables: Collection[InputTable], spec: Spec) -> None:
    for name in spec.drop:
        if not (name in spec.fields or any(table.column(name) for table in tables)):
            raise InputError(f"`drop` names {name}, which is no column of {' or '.join(t.label for t in tables)}.")


class NothingToCompare(InputError):
    def __init__(self, left: InputTable, right: InputTable, guesses: Sequence[str] = ()) -> None:
        self.guessed = f" The best guesses, which no links bore out, are {'; '.join(guesses)}." if guesses else ""
        super().__init__(
            f"{left.label} ({', '.join(left.types)}) and {right.label} ({', '.join(right.types)}) share no column to"
            f" compare.{self.guessed} Give the columns the same names, or pair them in a spec with `left` and `right`."
        )


def unpaired_columns(left_out: Mapping[str, str]) -> dict[str, list[str]]:
    """By side, the named columns that were left out for want of a partner."""
    return {side: [name for name, why in left_out.items() if why == ONLY_IN.format(side)] for side in ("left", "right")}


def _shared_columns(left: InputTable, right: InputTable, ids: Ids) -> dict[str, FieldSpec]:
    fields = {}
    for column in left.types:
        namesake = _namesake(column, left, right)
        if namesake and namesake != ids.right and column not in (ids.left, *SOURCE_COLUMNS):
            fields[column] = FieldSpec(left=column, right=namesake)
    return fields


def _why_left_out(column: str, table: InputTable, other: InputTable, spec: Spec) -> str:
    if is_dropped(column, spec):
        return "dropped by the spec"
    if spec.fields:
        return "not listed as a field"
    if UNNAMED.fullmatch(column):
        return "no name in the header"
    if _namesake(column, table, other):
        return "an id in the other table"
    return ONLY_IN.format(table.side)


def _namesake(column: str, table: InputTable, other: InputTable) -> str | None:
    """The other table's column of this name, unless it is a better match for another column of this table."""
    found = other.column(column)
    return found if found and table.column(found) == column and not UNNAMED.fullmatch(column) else None
