"""The inputs' columns, by the names that users give them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from linkdb.errors import InputError
from linkdb.runs.results import Results
from linkdb.stages.prepare.ids import ID_NAME
from linkdb.stages.prepare.typed import typed_column
from linkdb.stages.read import InputTable

Names = str | Sequence[str] | None
"""A list of columns, or their names with commas between."""

Side = Literal["left", "right"]
SIDES: tuple[Side, ...] = ("left", "right")
NUMBERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "FLOAT", "DOUBLE", "DECIMAL")


@dataclass(frozen=True)
class Column:
    side: Side
    name: str
    label: str
    """Its name in results, which ends in _right if the left table has that name too."""
    kind: Literal["category", "number", "date"]
    sql: str | None = field(default=None, compare=False)
    """For a text column, its values as a field's are read."""


def named_columns(run: Results, names: Names, option: str) -> list[Column]:
    """A name means the left table's column if there is one. As in `linked`, _left or _right after it picks a side."""
    if isinstance(names, str):
        names = [name for name in names.split(",") if name.strip()]
    if names is not None and not len(names):
        raise InputError(f"The list after {option} is empty. Name some columns, or leave the option out.")
    tables = {side: run.input_table(side) for side in SIDES}
    found = []
    for name in map(str.strip, [] if names is None else names):
        readings = [(side, name) for side in SIDES] + [(side, name.removesuffix(f"_{side}")) for side in SIDES]
        places = [(side, column) for side, reading in readings if (column := tables[side].column(reading))]
        if not places:
            have = "; ".join(f"{table.label} has {', '.join(table.types)}" for table in tables.values())
            raise InputError(f"Neither table has a column {name}: {have}. Correct {option}.")
        side, column = places[0]
        label = f"{column}_right" if side == "right" and tables["left"].column(column) else column
        found.append(_typed(run, tables[side], side, column, label))
    return list(dict.fromkeys(found))


def left_columns(run: Results) -> list[Column]:
    """All but the ids."""
    table = run.input_table("left")
    names = [name for name in table.types if name != run.summary.left.id and not ID_NAME.search(name)]
    columns = []
    for name in names:
        with suppress(InputError):  # such as dates in an unknown order, which nobody asked for
            columns.append(_typed(run, table, "left", name, name))
    return columns


def _typed(run: Results, table: InputTable, side: Side, name: str, label: str) -> Column:
    sql_type = table.types[name]
    if sql_type == "VARCHAR":
        field_spec = run.spec.with_spelling(run.spec.field(name))
        sql, kind = typed_column(run.engine, table, name, field_spec)
        return Column(side, name, label, kind if kind in ("number", "date") else "category", sql)
    if sql_type.endswith("]"):
        return Column(side, name, label, "category")
    if sql_type.startswith(("DATE", "TIMESTAMP")):
        return Column(side, name, label, "date")
    return Column(side, name, label, "number" if sql_type.removeprefix("U").startswith(NUMBERS) else "category")
