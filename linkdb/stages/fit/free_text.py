"""Which fields are compared by their rare words."""

from collections.abc import Sequence

from linkdb.model.levels import Level
from linkdb.model.model import Field
from linkdb.model.spec import IDENTIFYING, NAMES
from linkdb.stages.prepare import PreparedTables

GRADES = {
    "words": (1, 0.8, 0.2),
    "more_words": (0.8, 0.6, 0.2),
    "other_words": (0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2),
    "contrasting_words": (0.8, 0.6, 0.4, 0.2),
}
"""The levels of free text. Most pairs have other words, so those are graded most finely."""
LIKE_TITLES = 0.5
"""Titles that each have other words need this similarity."""
ENOUGH_NAMES = 2
"""So many fields that name a person find the matches, and the rare words of an address would only cost time."""


def goes_by_words(data: PreparedTables, i: int) -> bool:
    field, profile = data.fields[i], data.profiles[i]
    if not profile.learns_alike:
        return bool(field.word_levels)
    names = sum(each.role in (*IDENTIFYING, "surname") for each in data.fields)
    is_needed = names < ENOUGH_NAMES or profile.is_long or field.role in ("title", *NAMES)
    return is_needed and profile.is_free_text(field.kind)


def title_of(data: PreparedTables) -> int | None:
    """The field that names the things that the records are about, if they are not people."""
    return next((i for i, field in enumerate(data.fields) if field.role == "title" and goes_by_words(data, i)), None)


def stands_alone(field: Field, fields: Sequence[Field]) -> bool:
    """Whether it is a title, and nothing else could tell apart two things that are at one place."""
    return field.role == "title" and all(other.role == "place" for other in fields if other.name != field.name)


def is_address(data: PreparedTables, i: int) -> bool:
    """Whether it stands alone, and mostly holds numbers. More words there often name a part, such as a flat."""
    return stands_alone(data.fields[i], data.fields) and data.profiles[i].numbered_share > 0.5


def is_unlike_title(level: Level) -> bool:
    """Whether two titles at this level are most likely those of two things."""
    name = level.kind.name
    return name == "contrasting_words" or (name == "other_words" and level.number < LIKE_TITLES)


def word_levels(data: PreparedTables, i: int) -> tuple[str, ...]:
    """Those that a fit gives the field. A list's items are never taken for numbers."""
    if not goes_by_words(data, i):
        return ()
    kinds = (kind for kind in GRADES if kind != "contrasting_words" or data.fields[i].kind != "list")
    return tuple(f"{kind} {grade:g}" for kind in kinds for grade in GRADES[kind])
