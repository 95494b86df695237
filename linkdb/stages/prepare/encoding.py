"""How each table spells a field's values. It is decided by looking at them, and then turns them into codes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from linkdb.engines import Table
from linkdb.engines.templates import name as quoted
from linkdb.model.spec import Kind

NEARLY_ALL = 0.9
"""The share of a column's records that speaks for the column. The rest are taken for slips."""


class Shape(NamedTuple):
    """How many of a column's records look like each thing. `point_` and `comma_` name the decimal sign."""

    records: int = 0
    distinct: int = 0
    longest: int = 0
    with_digits: int = 0
    in_capitals: int = 0
    in_lower_case: int = 0
    point_numbers: int = 0
    comma_numbers: int = 0
    with_commas: int = 0
    small_and_whole: int = 0
    largest: float = 0
    """The size of the largest number."""
    point_fractions: int = 0
    comma_fractions: int = 0
    like_dates: int = 0
    with_month_names: int = 0
    with_words: int = 0
    like_emails: int = 0
    like_points: int = 0
    like_lists: int = 0
    with_times: int = 0
    in_utc: int = 0
    like_phrases: int = 0
    """They have several words, or are that long in a script that has no spaces."""
    with_numbers: int = 0
    """One of several words is a number, or a suffix such as Jr."""
    in_other_scripts: int = 0
    characters: int = 0
    """Those of all the records."""


@dataclass(frozen=True)
class Reading:
    shape: Shape
    markers: tuple[str, ...]
    """Words, as they are written, that mean missing here."""
    decimal: str
    order: str | None = None
    epoch: str | None = None
    """The day that is 0, if dates are numbers."""
    local_midnights: bool = False
    """Whether its times are midnights in a zone that is ahead of UTC."""

    @property
    def numbers(self) -> int:
        return self.shape.point_numbers if self.decimal == "." else self.shape.comma_numbers

    @property
    def has_times(self) -> bool:
        return bool(self.shape.with_times) and not self.local_midnights

    @property
    def has_fractions(self) -> bool:
        return bool(self.shape.point_fractions if self.decimal == "." else self.shape.comma_fractions)


class ValueSql(str):
    """SQL for a value in each row of an input, with what it reads."""

    columns: frozenset[str]
    lookups: Mapping[Table, Encoding]
    """The tables through which it reads text columns as numbers and dates. They last as long as it does."""

    def __new__(cls, sql: str, columns: Iterable[str], lookups: Mapping[Table, Encoding]) -> Self:
        made = super().__new__(cls, sql)
        made.columns, made.lookups = frozenset(columns), lookups
        return made

    @classmethod
    def of_column(cls, column: str) -> Self:
        return cls(quoted(column), [column], {})

    @classmethod
    def built_on(cls, parts: Iterable[ValueSql], sql: str) -> Self:
        columns: set[str] = set()
        lookups: dict[Table, Encoding] = {}
        for part in parts:
            columns |= part.columns
            lookups |= part.lookups
        return cls(sql, columns, lookups)


@dataclass(frozen=True)
class Source:
    """Where a field's text comes from, and what the spec says to change in it."""

    sql: dict[str, ValueSql]
    """By side."""
    padded: tuple[str, ...]
    """The sides whose numbers are padded with zeros."""
    changes: tuple[tuple[str, str], ...]
    """Each value that is to be replaced, and its replacement, which is empty if it is missing."""
    codes: dict[str, tuple[tuple[str, str], ...]]
    """For the sides that have codes of their own, each of those and its translation."""
    kept: tuple[str, ...]
    """Real values that look as if they meant missing."""


class Latin(NamedTuple):
    """How other scripts are written in Latin letters."""

    letters: str
    """Each letter and then its spelling, with commas between them."""
    has_vowels: bool


@dataclass(frozen=True)
class Encoding:
    name: str
    """Of the field or column."""
    source: Source
    kind: Kind
    readings: dict[str, Reading]
    """By side."""
    placeholders: tuple[str, ...]
    last_year: int | None = None
    months: Mapping[str, int] | None = None
    """The number of each month's names, if they are not English."""
    scale: int = 1
    """Codes for each unit of a number."""
    is_small: bool = False
    """Whether a number's codes fit 32 bits."""
    latin: Latin | None = None

    @property
    def are_numbers(self) -> bool:
        """Beside a column that is all numbers, a stray word can agree with nothing, so it counts as missing."""
        shares = [each.numbers / each.shape.records for each in self.readings.values() if each.shape.records] or [1]
        return max(shares) == 1 and min(shares) >= NEARLY_ALL
