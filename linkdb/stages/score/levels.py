"""A field's similarity levels as the macros of stages/score/_levels.sql take them: with the columns that they read."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from linkdb.errors import InputError
from linkdb.model.levels import Join, Level, LevelKind
from linkdb.model.model import Model
from linkdb.stages.prepare import PreparedTables


class Columns(NamedTuple):
    """The names of one side's columns for a field."""

    code: str
    """Its value as an integer: a number scaled to be whole, a date in days, or a text's place in order."""
    text: str


class BoundLevel(NamedTuple):
    kind: LevelKind
    argument: float | str | tuple[Columns, Columns] | None
    """A number, SQL that has been checked, or another field's left and right columns."""
    left: Columns
    right: Columns
    measure: str
    """The column that holds its measure, if it has one."""

    @property
    def has_key(self) -> bool:
        return self.kind.join is Join.ON_KEY


def bind_levels(model: Model, data: PreparedTables, levels: Iterable[Level], i: int | None) -> tuple[BoundLevel, ...]:
    """On the columns of field i. With None, on `l`, `r`, `left_text` and `right_text`, which may hold any field."""
    suffix = "" if i is None else str(i)
    return tuple(
        BoundLevel(level.kind, _argument(model, data, level), *_columns(suffix), f"{level.kind.name}{suffix}")
        for level in levels
    )


def measured_levels(levels: Sequence[BoundLevel]) -> list[BoundLevel]:
    """One level for each measure that these need."""
    return list({level.measure: level for level in levels if level.kind.has_measure}.values())


def other_field_of(model: Model, data: PreparedTables, level: Level) -> int:
    """The position of the field that the level names."""
    for i, field in enumerate(model.fields):
        if field.name == level.other_field and data.profiles[i].form == "text" and field.kind != "category":
            return i
    raise InputError(f"The level `{level.kind.name} {level.argument}` needs a field of that name, whose kind is text.")


def _argument(model: Model, data: PreparedTables, level: Level) -> float | str | tuple[Columns, Columns] | None:
    if level.other_field:
        return _columns(str(other_field_of(model, data, level)))
    if level.condition:
        return data.own_levels[level.condition]
    return level.argument


def _columns(suffix: str) -> tuple[Columns, Columns]:
    return Columns(f"l{suffix}", f"left_text{suffix}"), Columns(f"r{suffix}", f"right_text{suffix}")
