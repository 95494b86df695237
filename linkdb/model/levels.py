"""The ways in which two values can be alike without agreeing. Each can be a level of a field."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from linkdb.errors import InputError


class Test(NamedTuple):
    wording: str
    cost: int
    """Roughly, in comparisons of two integers."""
    takes: type | None = None
    joins: bool = False
    """The search can join on it. Any other level is bounded by its best weight."""
    most: int = 10_000
    kind: str | None = None
    """The only kind of field that it suits."""


TESTS = {
    "typo": Test("one typing error", 8, joins=True),
    "edits": Test("within {:g} edits", 15, int),
    "jaro_winkler": Test("Jaro-Winkler {:g} or more", 8, float, most=1),
    "letters": Test("same letters", 20, joins=True),
    "initial": Test("initial", 1),
    "contains": Test("one holds the other", 3),
    "tokens": Test("{:.0%} of words shared", 20, float, most=1),
    "prefix": Test("same first {:g} characters", 3, int, joins=True),
    "stem": Test("same but the last {:g} characters", 3, int, joins=True),
    "mailbox": Test("same before the @", 5, joins=True),
    "swapped": Test("swapped with {}", 1, str, kind="text"),
    "day_month": Test("day and month swapped", 3, kind="date"),
    "month": Test("same month", 3, joins=True, kind="date"),
    "year": Test("same year", 3, joins=True, kind="date"),
    "years": Test("within {:g} years", 1, int, kind="date"),
    "gap": Test("within {:g}", 1, int, kind="number"),
    "relative": Test("within {:.1%}", 1, float, most=1, kind="number"),
    "km": Test("within {:g} km", 20, float, kind="point"),
    "sql": Test("own level", 10, str),
}


class Likeness(NamedTuple):
    test: str
    argument: float | str | None = None

    @property
    def wording(self) -> str:
        words = TESTS[self.test].wording.format(self.argument)
        return words.replace(" 1 characters", " character").replace(" 1 edits", " 1 edit")


@cache
def likeness(text: str) -> Likeness:
    """From a level as specs and models write it: `typo`, `jaro_winkler 0.9`, `swapped surname`, `sql l.x < r.x`."""
    name, _, argument = text.strip().partition(" ")
    if name not in TESTS:
        raise ValueError(f"a level starts with one of {', '.join(TESTS)}, and not {name}")
    takes, most, argument = TESTS[name].takes, TESTS[name].most, argument.strip()
    if takes in (int, float):
        if argument.replace(".", "", takes is float).isdecimal() and 0 < float(argument) <= most:
            return Likeness(name, float(argument))
        raise ValueError(f"the level {name} takes a {'whole ' * (takes is int)}number, over 0 and up to {most:,}")
    if bool(takes) != bool(argument):
        raise ValueError(f"the level {name} takes {'text' if takes else 'nothing'} after it")
    return Likeness(name, argument or None)


def check_levels(levels: Sequence[str], field: str, kind: str, has_fractions: bool) -> None:
    """Refuse a level that would mean nothing on this field's values."""
    for text, like in zip(levels, map(likeness, levels), strict=True):
        where = f"field {field}: the level `{text}`"
        if (needed := TESTS[like.test].kind) not in (None, kind):
            raise InputError(f'{where} needs the kind {needed}, not {kind}. Remove it, or set kind = "{needed}".')
        if has_fractions and like.test not in ("relative", "sql"):
            raise InputError(f'{where} cannot compare numbers with fractions. Use `relative`, or set kind = "code".')
        if like == ("swapped", field):
            raise InputError(f"{where} names the field itself. Name the field that it may be swapped with.")


WORDS = ("typo", "jaro_winkler 0.94", "jaro_winkler 0.88", "jaro_winkler 0.8", "jaro_winkler 0.7")
DIGITS = ("typo", "edits 2", "stem 1", "stem 2", "stem 3", "prefix 2", "prefix 3", "prefix 4")
TRIED = {
    "text": (*WORDS, "letters", "initial", "prefix 1", "contains", "tokens 1", "tokens 0.6", "tokens 0.3"),
    "code": (*DIGITS, "letters", "jaro_winkler 0.88"),
    "email": (*WORDS[:3], "mailbox"),
    "list": ("tokens 1", "tokens 0.6", "tokens 0.3", "tokens 0.01", "jaro_winkler 0.94"),
    "point": ("km 0.03", "km 0.1", "km 0.3", "km 1", "km 3", "km 10", "km 30", "km 100"),
    "number": (*DIGITS, "relative 0.001", "relative 0.01", "relative 0.03", "relative 0.1", "relative 0.3"),
    "date": ("typo", "edits 2", "day_month", "month", "year"),
}
"""For each kind of field, the levels that a fit chooses from."""
FIRST = {
    "text": ("typo", "jaro_winkler 0.88"),
    "email": ("typo",),
    "list": ("tokens 0.6",),
    "point": ("km 0.1", "km 1"),
}
"""The levels that a fit starts from, and keeps if the matches show no others."""
