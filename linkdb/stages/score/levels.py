"""A field's similarity levels as the macros of stages/score/_levels.sql take them: with the columns that they read."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from linkdb.engines import Table
from linkdb.errors import InputError
from linkdb.model.levels import LONGEST_SPELLED, Join, Level, LevelKind
from linkdb.model.model import Model
from linkdb.stages.prepare import Profile


class Columns(NamedTuple):
    """The names of one side's columns for a field."""

    code: str
    """Its value as an integer: a number scaled to be whole, a date in days, or a text's place in order."""
    text: str


type Argument = float | str | tuple[Columns, Columns] | Table | None
"""A number, SQL that has been checked, another field's left and right columns, or a table to look in."""


class BoundLevel(NamedTuple):
    kind: LevelKind
    argument: Argument
    left: Columns
    right: Columns
    measure: str
    """The column that holds its measure, if it has one, or the name of its table of neighbours."""
    exact_numbers: bool
    """Whether the two texts must also hold the same numbers."""

    @property
    def has_key(self) -> bool:
        return self.kind.join is Join.ON_KEY


class Binder(NamedTuple):
    model: Model
    profiles: Sequence[Profile]
    own_levels: Mapping[str, str]
    """The SQL of each level that the user wrote."""
    nicknames: Table | None

    def bind(self, levels: Iterable[Level], i: int, stacked: bool = False) -> tuple[BoundLevel, ...]:
        """On the columns of field i. If `stacked`, on `l`, `r`, `left_text` and so on, for any field like it."""
        return tuple(self._bound(level, i, "" if stacked else str(i)) for level in levels)

    def _bound(self, level: Level, i: int, suffix: str) -> BoundLevel:
        kind = level.kind
        left, right = _columns(suffix, "respelled" if kind.is_respelled else "text")
        if kind.is_quadratic and self.profiles[i].longest > LONGEST_SPELLED:
            left, right = _if_short(left), _if_short(right)
        measure = ("neighbours" if level.is_by_rare_words else kind.name) + suffix
        exact_numbers = kind.heeds_numbers and self.model.fields[i].exact_numbers
        return BoundLevel(kind, self._argument(level), left, right, measure, exact_numbers)

    def _argument(self, level: Level) -> Argument:
        if level.other_field:
            return _columns(str(other_field_of(self.model, self.profiles, level)))
        if level.condition:
            return self.own_levels[level.condition]
        return self.nicknames if level.kind.name == "nickname" else level.argument


def measured_levels(levels: Sequence[BoundLevel]) -> list[BoundLevel]:
    """One level for each measure that these need."""
    return list({level.measure: level for level in levels if level.kind.has_measure}.values())


def other_field_of(model: Model, profiles: Sequence[Profile], level: Level) -> int:
    """The position of the field that the level names."""
    for i, field in enumerate(model.fields):
        if field.name == level.other_field and profiles[i].form == "text" and field.kind != "category":
            return i
    raise InputError(f"The level `{level.kind.name} {level.argument}` needs a field of that name, whose kind is text.")


def _columns(suffix: str, text: str = "text") -> tuple[Columns, Columns]:
    return Columns(f"l{suffix}", f"left_{text}{suffix}"), Columns(f"r{suffix}", f"right_{text}{suffix}")


def _if_short(side: Columns) -> Columns:
    return side._replace(text=f"case when length({side.text}) <= {LONGEST_SPELLED} then {side.text} end")
