"""Which fields are free text, and which of them names the thing that a record is about."""

from linkdb.model.model import Model
from linkdb.model.spec import IDENTIFYING
from linkdb.stages.prepare import PreparedTables

GRADES = {
    "words": (1, 0.8, 0.2),
    "more_words": (0.8, 0.6, 0.2),
    "other_words": (0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2),
    "other_numbers": (0.8, 0.6, 0.4, 0.2),
}
"""The levels of free text. Most pairs have other words, so those are graded most finely."""
MIN_PHRASE_SHARE = 0.5
"""Of a table's values, the share that have several words."""
MIN_VARIETY = 0.1
"""With fewer distinct values for each record, they are labels from a list."""
ENOUGH_NAMES = 2
"""So many fields that name a person find the matches, and rare words would only cost time."""


def is_free_text(data: PreparedTables, i: int) -> bool:
    field, profile = data.fields[i], data.profiles[i]
    if not profile.learns_alike:
        return bool(field.word_levels)
    is_worded = field.kind == "list" or (field.kind == "text" and profile.phrase_share >= MIN_PHRASE_SHARE)
    is_varied = profile.distinct >= MIN_VARIETY * min(profile.values, data.left.rows, data.right.rows)
    names = sum(each.role in (*IDENTIFYING, "surname") for each in data.fields)
    return is_worded and (profile.is_long or (is_varied and not profile.is_group and names < ENOUGH_NAMES))


def word_levels(data: PreparedTables, i: int) -> tuple[str, ...]:
    """Those that a fit gives the field. A list's items are never taken for numbers."""
    if not is_free_text(data, i):
        return ()
    kinds = (kind for kind in GRADES if kind != "other_numbers" or data.fields[i].kind != "list")
    return tuple(f"{kind} {grade:g}" for kind in kinds for grade in GRADES[kind])


def title_field(model: Model, data: PreparedTables) -> int | None:
    """The free text that says most about which thing a record is: a name or a title, or else an address."""

    def rank(i: int) -> tuple[bool, float]:
        profile = data.profiles[i]
        return model.fields[i].role != "place", profile.right_distinct * (1 - profile.left_missing)

    return max((i for i in data.by_values if model.fields[i].word_levels), key=rank, default=None)
