"""What a user should worry about in a run. A note is a kind and its values, and is worded last."""

from dataclasses import asdict, dataclass
from typing import Literal

from linkdb.model.spec import Kind, Value

NoteKind = Literal[
    "over_linked",
    "under_linked",
    "no_duplicates",
    "nobody_in_common",
    "none_let_through",
    "only_housemates",
    "few_matches",
    "many_errors",
    "drifted",
    "fewer_matches",
    "more_matches",
    "over_budget",
    "empty_pass",
    "blake_judged",
    "blake_unjudged",
    "rules_judged",
    "rules_judged_by_saved_model",
    "rules_against_fields",
    "left_repeats",
    "right_repeats",
    "placeholders",
    "unreadable",
    "little_overlap",
    "unlisted_codes",
    "zoned_times",
    "local_midnights",
    "rules_unjudged",
    "household_fields",
    "unknown",
]

_DOUBTED = (
    "Do not rely on these links: the model failed its own check. {} The expected errors follow the check, and may still"
    " be too low. Leave out the columns that do not describe the person, or give the fields their `role` in a spec."
)
_UNNOTICED = "The expected missed links are at least as many as could have gone unnoticed."
_OWN_RATE = "Far {} of these records have a partner than when the model was fitted, so their own rate was used."
_BLAKE = "Blake's weights take the fields as independent. Where they are not, the probabilities are too high"
_REPEATS = "In {file}, {count} of the records repeat another on every compared field. If they are the same people,"

WORDING: dict[NoteKind, str] = {
    # On the links.
    "over_linked": _DOUBTED.format(
        "Many of them rest on one field, while the others agree no more than they do for strangers."
    ),
    "under_linked": _DOUBTED.format(
        "Many pairs that agree on several strong fields, beyond any chance, are not linked."
    ),
    "no_duplicates": (
        f"No links were made. The table has no duplicates, or these fields are too weak to show them. {_UNNOTICED}"
    ),
    "nobody_in_common": (
        f"No links were made. The tables have nobody in common, or these fields are too weak to show who. {_UNNOTICED}"
    ),
    "none_let_through": (
        "No links were made. The model expects matches, but the threshold, rules or blocks let none through."
    ),
    "only_housemates": (
        "Some pairs look like two people of one address. To link households, put personal = [] in a spec."
    ),
    "few_matches": "The model is poorly determined: it rests on {matches} matches. Its probabilities are rough.",
    "many_errors": "These fields cannot tell many of the records apart. Add a field if there is one.",
    # On a saved model.
    "drifted": (
        "{field}: not as when the model was fitted, so its probabilities and expected errors may be wrong. Check the"
        " inputs. If they are right, fit a new model."
    ),
    "fewer_matches": _OWN_RATE.format("fewer"),
    "more_matches": _OWN_RATE.format("more"),
    # On the search.
    "over_budget": (
        "To keep within its budget, the search left out the least promising pairs, so {about_count} of the matches may"
        " lie outside it. The expected missed links include them. To search further, raise `max_pairs` in a spec."
    ),
    "empty_pass": "Pass {pass_number} made no links: its block, {sql}, holds no pair that is alike enough to link.",
    # On the method.
    "blake_judged": f"{_BLAKE}. So the expected errors come from the default method's model, which allows for that.",
    "blake_unjudged": f"{_BLAKE}, and the expected errors unreliable. The default method allows for that.",
    "rules_judged": (
        "The rules' links are given a probability of one. Judged by a model of the fields and the rules' columns,"
        " {about_count} of them are false, and the expected false links include those."
    ),
    "rules_judged_by_saved_model": (
        "The rules' links are given a probability of one. Judged by the saved model's fields alone, {about_count} of"
        " them are false, and the expected false links include those."
    ),
    "rules_against_fields": "In {count} of the rules' links, the compared fields point to two different people.",
    # On the inputs.
    "left_repeats": f"{_REPEATS} give --relation many-to-one. If not, add a field that tells them apart.",
    "right_repeats": f"{_REPEATS} give --relation one-to-many. If not, add a field that tells them apart.",
    "placeholders": (
        "{field}: these values stand in for one that is not known, so they count as missing: {record_values}."
    ),
    "unreadable": "{field}: values that are not a real {field_kind} count as missing ({count}).",
    "little_overlap": (
        "{field}: the two tables' values hardly overlap, so the field can seldom agree. If they code it differently,"
        " give the field a `recode` in a spec from the values of one to those of the other, as in"
        ' {{ 1 = "Male", 2 = "Female" }}.'
    ),
    "unlisted_codes": (
        "{field}: many values are not among the codes that have a translation, so they count as missing. If a table's"
        " codes have changed, fit a new model. Otherwise list them in a spec."
    ),
    "zoned_times": (
        "{field}: times with a zone count on their day in UTC. If another zone is meant, convert them to dates first."
    ),
    "local_midnights": (
        "{field}: times with a zone are midnights in a zone that is ahead of UTC, so they count on their day there."
    ),
    # Only in runs of format 1.
    "rules_unjudged": "The rules' links are taken as certain, so the expected false links leave them out.",
    "household_fields": (
        "{field}: these tell apart people who share a household. Two records that differ there, with no near match,"
        " were not paired."
    ),
    "unknown": "{sentence}",
}


@dataclass(frozen=True)
class Words:
    """How to write those of a note's values that could give a record away. A report screens each."""

    count: str
    about_count: str
    matches: str
    file: str
    sql: str
    record_values: str
    sentence: str


class Note(Value, frozen=True):
    """Its kind's wording says which of the values it has.

    >>> print(Note("unreadable", field="dob", field_kind="date", count=3))
    dob: values that are not a real date count as missing (3).
    """

    kind: NoteKind
    field: str = ""
    field_kind: Kind | None = None
    pass_number: int = 0
    count: int = 0
    """Of records or links."""
    matches: int = 0
    """All those that the run expects."""
    file: str = ""
    sql: str = ""
    record_values: tuple[str, ...] = ()
    sentence: str = ""
    """The whole of a stored note whose kind is not known."""

    def worded(self, words: Words) -> str:
        return WORDING[self.kind].format(
            field=self.field, field_kind=self.field_kind, pass_number=self.pass_number, **asdict(words)
        )

    def __str__(self) -> str:
        words = Words(
            count=f"{self.count:,}",
            about_count=f"about {self.count:,}",
            matches=f"about {self.matches:,}",
            file=self.file,
            sql=self.sql,
            record_values=", ".join(self.record_values),
            sentence=self.sentence,
        )
        return self.worded(words)
