"""The language of a column's month names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

lazy from babel.dates import get_month_names

from linkdb.stages.prepare.role_words import plain

LANGUAGES = "fr de de_AT es pt it nl pl sv da nb fi is ro cs sk hr sl hu tr el ru uk bg id ca"
ENGLISH = "january february march april may june july august september october november december"
SHORTEST, LONGEST = 3, 5
"""The letters of an abbreviation."""
MIN_KNOWN_SHARE = 0.5
"""Of a column's words, for them to be one language's months."""


def find_months(words: Iterable[tuple[int, str, int]]) -> dict[str, int]:
    """From each column's words with their records: the number of every month name in the columns' languages.

    It is empty for English, which dates are read in anyway.
    """
    by_column: dict[int, dict[str, int]] = defaultdict(dict)
    for column, word, records in words:
        by_column[column][word] = records
    return {name: number for records in by_column.values() for name, number in _months_of(records).items()}


def _months_of(records: Mapping[str, int]) -> dict[str, int]:
    def known(names: Mapping[str, int]) -> int:
        return sum(count for word, count in records.items() if word in names)

    total, english = sum(records.values()), _with_abbreviations(zip(ENGLISH.split(), range(1, 13), strict=True))
    if known(english) == total:
        return {}
    best = max(map(_names, LANGUAGES.split()), key=known)
    return best if known(best) > max(known(english), MIN_KNOWN_SHARE * total) else {}


@cache
def _names(language: str) -> dict[str, int]:
    """Slavic languages have one form within a date, and another that stands alone."""
    names = [
        (name.lower().rstrip(".").split()[-1], number)
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    ]
    return _with_abbreviations([*names, *((plain(name), number) for name, number in names)])


def _with_abbreviations(names: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Each name, and each of its starts that no other month's name has."""
    whole, starts = dict(names), defaultdict(set)
    for name, number in whole.items():
        for length in range(SHORTEST, min(len(name), LONGEST + 1)):
            starts[name[:length]].add(number)
    return {start: min(numbers) for start, numbers in starts.items() if len(numbers) == 1} | whole
