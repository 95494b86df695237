"""Similarity levels: the ways in which two values can be close without agreeing.

To add one, add a `LevelKind` to `LEVEL_KINDS`, and a macro named for it to sql_templates/stages/score/_levels.sql.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from linkdb.errors import InputError

LARGEST_ARGUMENT = 10_000
LONGEST_SPELLED = 1_000
"""Comparing two texts character by character takes time in the product of their lengths, so longer ones fail."""
SIMILARITY = 10_000
"""A similarity by rare words is a whole number, in which this is 1."""
GENERATIONS = "jn?r|sn?r|ii|iii|iv"
"""A pattern for the words that tell a person from a parent of the same name."""


class Argument(Enum):
    """What a spec writes after a level's name."""

    NONE = auto()
    WHOLE_NUMBER = auto()
    NUMBER = auto()
    SHARE = auto()
    FIELD = auto()
    """The name of another text field."""
    CONDITION = auto()
    """The user's own SQL."""


class Suits(Enum):
    ALL = auto()
    NAMES = auto()
    """People's names."""
    PHRASES = auto()
    """Values of several words."""
    NUMBERED = auto()
    """Other texts, whose numbers are exact."""
    SUFFIXED = auto()
    """Names, of which some have a suffix such as Jr."""


class Join(Enum):
    """How the search finds the pairs at a level."""

    NONE = auto()
    """It cannot. The level is tested on the pairs that other fields have made."""
    ON_KEY = auto()
    """Two values pass if a part of each, its key, is equal. The macro `NAME_key` gives that part."""
    ON_DELETIONS = auto()
    """Two values that pass are equal once each has lost at most one character."""
    ON_RATIO = auto()
    """The logarithms of two numbers that pass are near."""
    ON_NEIGHBOURS = auto()
    """The pairs of values that pass are all in the field's table of neighbours."""


@dataclass(frozen=True, eq=False)
class LevelKind:
    """All that linkdb knows of one kind of level, apart from its SQL."""

    name: str
    wording: str
    """For users, with `{}` for the argument."""
    cost: int
    """The time that it takes, roughly, in comparisons of two integers."""
    argument: Argument = Argument.NONE
    tried_for: Mapping[str, tuple[float | None, ...]] = field(default_factory=dict)
    """The kinds of field for which a fit tries it, each with the arguments to try. A spec may use it on others."""
    suits: Suits = Suits.ALL
    """Those of such fields on which it is worth trying."""
    only_for: str | None = None
    """The one kind of field that a spec may use it on."""
    join: Join = Join.NONE
    has_measure: bool = False
    """Whether it grades a slow measure, which the macro `NAME_measure` computes once for all of a field's levels."""
    in_plain_spark: bool = True
    """False if it calls a function that only DuckDB has. `linkdb sql` then writes no script for Spark."""
    takes_fractions: bool = False
    """Whether it can compare numbers that are not whole."""
    is_distance: bool = False
    """Whether it measures how far apart two quantities lie, so that they need never agree exactly."""
    is_one_way: bool = False
    """Whether it matters which value is the left one. Neither of two duplicates comes first."""
    is_typing_error: bool = False
    """A fit puts such a level first, and tries it even on years and ages."""
    passes_on_a_part: bool = False
    """Whether two full names can pass it only because they share a surname."""
    is_quadratic: bool = False
    """Whether it fails on texts that are over LONGEST_SPELLED."""
    is_respelled: bool = False
    """Whether it reads the text with its learned spellings."""
    heeds_numbers: bool = True
    """Whether it fails on two values whose numbers differ, in a field that has `exact_numbers`."""
    wording_for_one: str | None = None
    """In place of `wording`, where the argument is 1."""


PLAIN = (None,)
"""In `tried_for`, for a level that takes no argument."""


def _by_rare_words(name: str, wording: str, passes_on_a_part: bool = True) -> LevelKind:
    return LevelKind(
        name,
        wording,
        cost=1,
        argument=Argument.SHARE,
        join=Join.ON_NEIGHBOURS,
        passes_on_a_part=passes_on_a_part,
        heeds_numbers=False,
    )


def _by_ratio(name: str, wording: str, tried: tuple[float, ...]) -> LevelKind:
    return LevelKind(
        name,
        wording,
        cost=1,
        argument=Argument.SHARE,
        tried_for={"number": tried},
        only_for="number",
        join=Join.ON_RATIO,
        takes_fractions=True,
        is_distance=True,
        is_one_way=name != "relative",
    )


LEVEL_KINDS = {
    kind.name: kind
    for kind in (
        LevelKind(
            "typo",
            "one typing error",
            cost=8,
            tried_for=dict.fromkeys(("text", "code", "email", "number", "date"), PLAIN),
            join=Join.ON_DELETIONS,
            is_typing_error=True,
            is_quadratic=True,
        ),
        LevelKind(
            "edits",
            "within {} edits",
            wording_for_one="within 1 edit",
            cost=15,
            argument=Argument.WHOLE_NUMBER,
            tried_for={"code": (2,), "number": (2,), "date": (2,)},
            is_quadratic=True,
        ),
        LevelKind(
            "jaro_winkler",
            "Jaro-Winkler {:g} or more",
            cost=8,
            argument=Argument.SHARE,
            tried_for={"text": (0.94, 0.88, 0.8, 0.7), "code": (0.88,), "email": (0.94, 0.88), "list": (0.94,)},
            has_measure=True,
            in_plain_spark=False,
            passes_on_a_part=True,
            is_quadratic=True,
        ),
        LevelKind(
            "letters",
            "same letters",
            cost=20,
            tried_for={"text": PLAIN, "code": PLAIN},
            join=Join.ON_KEY,
            in_plain_spark=False,
        ),
        LevelKind("initial", "initial", cost=1, tried_for={"text": PLAIN}),
        LevelKind(
            "stem",
            "same but the last {} characters",
            wording_for_one="same but the last character",
            cost=3,
            argument=Argument.WHOLE_NUMBER,
            tried_for={"code": (1, 2, 3), "number": (1, 2, 3)},
            join=Join.ON_KEY,
        ),
        LevelKind(
            "prefix",
            "same first {} characters",
            wording_for_one="same first character",
            cost=3,
            argument=Argument.WHOLE_NUMBER,
            tried_for={"text": (1,), "code": (2, 3, 4), "number": (2, 3, 4)},
            join=Join.ON_KEY,
            passes_on_a_part=True,
        ),
        LevelKind("contains", "one holds the other", cost=3, tried_for={"text": PLAIN}, passes_on_a_part=True),
        LevelKind(
            "tokens",
            "{:.0%} of words shared",
            cost=20,
            argument=Argument.SHARE,
            tried_for={"text": (1, 0.6, 0.3), "list": (1, 0.6, 0.3, 0.01)},
            suits=Suits.PHRASES,
            has_measure=True,
            passes_on_a_part=True,
        ),
        _by_rare_words("words", "the same words, {:.0%} alike", passes_on_a_part=False),
        _by_rare_words("more_words", "more words, {:.0%} alike", passes_on_a_part=False),
        _by_rare_words("other_words", "other words, {:.0%} alike"),
        _by_rare_words("contrasting_words", "contrasting words, {:.0%} alike"),
        LevelKind(
            "junior",
            "same but for a suffix such as Jr",
            cost=10,
            tried_for={"text": PLAIN},
            suits=Suits.SUFFIXED,
            join=Join.ON_KEY,
            heeds_numbers=False,
        ),
        LevelKind(
            "number_typo",
            "one typing error, in a number",
            cost=8,
            tried_for={"text": PLAIN},
            suits=Suits.NUMBERED,
            join=Join.ON_DELETIONS,
            is_quadratic=True,
            heeds_numbers=False,
        ),
        LevelKind(
            "numbers",
            "same but for its numbers",
            cost=20,
            tried_for={"text": PLAIN},
            suits=Suits.NUMBERED,
            join=Join.ON_KEY,
            heeds_numbers=False,
        ),
        LevelKind(
            "spelling", "another spelling", cost=1, tried_for={"text": PLAIN}, join=Join.ON_KEY, is_respelled=True
        ),
        LevelKind("nickname", "nickname", cost=10, tried_for={"text": PLAIN}, suits=Suits.NAMES, has_measure=True),
        LevelKind("sound", "sounds alike", cost=60, tried_for={"text": PLAIN}, suits=Suits.NAMES, join=Join.ON_KEY),
        LevelKind(
            "subset",
            "one has more words",
            cost=20,
            tried_for={"text": PLAIN},
            suits=Suits.PHRASES,
            passes_on_a_part=True,
        ),
        LevelKind(
            "ends",
            "same first and last words",
            cost=5,
            tried_for={"text": PLAIN},
            suits=Suits.PHRASES,
            join=Join.ON_KEY,
        ),
        LevelKind("mailbox", "same before the @", cost=5, tried_for={"email": PLAIN}, join=Join.ON_KEY),
        LevelKind("swapped", "swapped with {}", cost=1, argument=Argument.FIELD, only_for="text", heeds_numbers=False),
        LevelKind("day_month", "day and month swapped", cost=3, tried_for={"date": PLAIN}, only_for="date"),
        LevelKind("month", "same month", cost=3, tried_for={"date": PLAIN}, only_for="date", join=Join.ON_KEY),
        LevelKind("year", "same year", cost=3, tried_for={"date": PLAIN}, only_for="date", join=Join.ON_KEY),
        LevelKind("years", "within {} years", cost=1, argument=Argument.WHOLE_NUMBER, only_for="date"),
        LevelKind("gap", "within {}", cost=1, argument=Argument.WHOLE_NUMBER, only_for="number"),
        _by_ratio("relative", "within {:.1%}", tried=(0.001, 0.01, 0.03, 0.1, 0.3)),
        _by_ratio("less", "up to {:.1%} less", tried=(0.01, 0.02, 0.03, 0.05, 0.1, 0.3)),
        _by_ratio("more", "up to {:.1%} more", tried=(0.01, 0.02, 0.03, 0.05, 0.1, 0.3)),
        LevelKind(
            "km",
            "within {:g} km",
            cost=20,
            argument=Argument.NUMBER,
            tried_for={"point": (0.03, 0.1, 0.3, 1, 3, 10, 30, 100)},
            only_for="point",
            has_measure=True,
            is_distance=True,
        ),
        LevelKind("sql", "own level", cost=10, argument=Argument.CONDITION, takes_fractions=True, heeds_numbers=False),
    )
}

STARTING_LEVELS = {
    "text": ("typo", "jaro_winkler 0.88"),
    "email": ("typo",),
    "list": ("tokens 0.6",),
    "point": ("km 0.1", "km 1"),
}
"""For each kind of field, the levels that a fit starts from, and keeps if the matches show no others."""
STRICT_ARGUMENTS = (1, 0.94)
"""With these, a level that `passes_on_a_part` asks for more than a surname: every word, or the first letter."""


class Level(NamedTuple):
    """A kind of level with its argument, such as `jaro_winkler 0.9`."""

    kind: LevelKind
    argument: float | str | None = None

    @property
    def wording(self) -> str:
        if self.argument == 1 and self.kind.wording_for_one:
            return self.kind.wording_for_one
        return self.kind.wording.format(self.argument)

    @property
    def other_field(self) -> str | None:
        """The field that it compares this one with, if any."""
        return str(self.argument) if self.kind.argument is Argument.FIELD else None

    @property
    def condition(self) -> str | None:
        """The user's own SQL, if it is that."""
        return str(self.argument) if self.kind.argument is Argument.CONDITION else None

    @property
    def reads_other_columns(self) -> bool:
        return self.kind.argument in (Argument.FIELD, Argument.CONDITION)

    @property
    def is_by_rare_words(self) -> bool:
        return self.kind.join is Join.ON_NEIGHBOURS

    @property
    def number(self) -> float:
        """The argument of a kind that takes one."""
        assert isinstance(self.argument, int | float)
        return self.argument

    @property
    def passes_on_a_surname(self) -> bool:
        """Whether the full names of two relatives may pass it."""
        return self.kind.passes_on_a_part and self.argument not in STRICT_ARGUMENTS


@cache
def parse_level(text: str) -> Level:
    """From a level as specs and models write it: `typo`, `jaro_winkler 0.9`, `swapped surname`, `sql l.x < r.x`."""
    name, _, argument = text.strip().partition(" ")
    if name not in LEVEL_KINDS:
        raise ValueError(f"a level starts with one of {', '.join(LEVEL_KINDS)}, and not {name}")
    kind = LEVEL_KINDS[name]
    return Level(kind, _parse_argument(kind, argument.strip()))


def tried_levels(field_kind: str) -> list[str]:
    """The levels that a fit chooses from, as a spec writes them."""
    return [
        kind.name if argument is None else f"{kind.name} {argument:g}"
        for kind in LEVEL_KINDS.values()
        for argument in kind.tried_for.get(field_kind, ())
    ]


def check_levels(levels: Sequence[str], field: str, kind: str, has_fractions: bool) -> None:
    """Refuse a level that would mean nothing on this field's values."""
    for text in levels:
        level, where = parse_level(text), f"field {field}: the level `{text}`"
        needed = level.kind.only_for
        if needed and needed != kind:
            raise InputError(f'{where} needs the kind {needed}, not {kind}. Remove it, or set kind = "{needed}".')
        if (level.is_by_rare_words or level.kind.is_respelled) and kind not in ("text", "list"):
            raise InputError(f'{where} needs the kind text or list, not {kind}. Remove it, or set kind = "text".')
        if has_fractions and not level.kind.takes_fractions:
            raise InputError(f'{where} cannot compare numbers with fractions. Use `relative`, or set kind = "code".')
        if level.other_field == field:
            raise InputError(f"{where} names the field itself. Name the field that it may be swapped with.")


def _parse_argument(kind: LevelKind, text: str) -> float | str | None:
    if kind.argument is Argument.NONE:
        if text:
            raise ValueError(f"the level {kind.name} takes nothing after it")
        return None
    if kind.argument in (Argument.FIELD, Argument.CONDITION):
        if not text:
            raise ValueError(f"the level {kind.name} takes text after it")
        return text
    is_whole = kind.argument is Argument.WHOLE_NUMBER
    largest = 1 if kind.argument is Argument.SHARE else LARGEST_ARGUMENT
    digits = text if is_whole else text.replace(".", "", 1)
    if not (digits.isdecimal() and 0 < float(text) <= largest):
        wanted = "whole number" if is_whole else "number"
        raise ValueError(f"the level {kind.name} takes a {wanted}, over 0 and up to {largest:,}")
    return int(float(text)) if is_whole else float(text)
