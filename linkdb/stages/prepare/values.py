"""How each table spells a field's values. It is decided for a whole column, and never guessed where it is ambiguous."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from linkdb.engines import Engine
from linkdb.engines.templates import name as quoted
from linkdb.errors import InputError
from linkdb.stages.prepare.dates import PLACEHOLDERS, Dates, are_strays, read_dates
from linkdb.stages.prepare.zones import are_eastern_midnights
from linkdb.stages.read import Table
from linkdb.model.spec import FieldSpec, Kind

LONGEST_VALUE = 1_000
SOFTWARE_MARKERS = ("NA", "na", "NaN", "nan", "NULL", "null", "NaT")
UNSEEN = dict.fromkeys((*SOFTWARE_MARKERS, "None", "none", "NONE", "Null", "Na", "Nan", "NAN", "nat", "Nat", "NAT"), 0)
"""These are judged even where a column lacks them, since a script reads other tables by the same rules."""
MOST = 0.9
FEW_VALUES = 10
"""A field with no more values than this only agrees or differs."""
LEAST_NAMES, NAME_COUNT = 10, 3
FRACTIONAL, FIXED_POINT = re.compile("FLOAT|DOUBLE|DECIMAL"), re.compile(r"DECIMAL\(\d+, ?[1-9]")
"""The types whose point marks decimals, and those of them that are padded with zeros."""


class Shape(NamedTuple):
    """How many of a column's records look like each thing."""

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
    point_fractions: int = 0
    comma_fractions: int = 0
    like_dates: int = 0
    with_words: int = 0
    like_emails: int = 0
    like_points: int = 0
    like_lists: int = 0
    with_times: int = 0
    in_utc: int = 0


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
    def has_fractions(self) -> bool:
        return bool(self.shape.point_fractions if self.decimal == "." else self.shape.comma_fractions)


@dataclass(frozen=True)
class Values:
    texts: str
    """The table of the distinct values."""
    kind: Kind
    readings: dict[str, Reading]
    """By side."""
    placeholders: tuple[str, ...]
    kept: list[str]
    last_year: int | None = None

    @property
    def meaning(self) -> dict[str, Any]:
        """What the template `stages/prepare/values` takes."""
        readings = list(self.readings.values())
        return vars(self) | {"sides": list(self.readings), "readings": readings, "are_numbers": _are_numbers(readings)}


def read_values(
    engine: Engine, texts: str, name: str, wish: FieldSpec, sources: Mapping[Table, str], dates: bool = True
) -> Values:
    """Make the table `texts` from each table's SQL, and decide what those texts mean."""
    changes = [*((str(old), "") for old in wish.missing), *((old, str(new)) for old, new in wish.recode.items())]
    types = {table.side: _column_type(table, sql) for table, sql in sources.items()}
    engine.table(
        "stages/prepare/texts",
        texts,
        sources={table.side: sql for table, sql in sources.items()},
        padded=[side for side in types if FIXED_POINT.match(types[side])],
        changes=changes,
        kept=wish.kept,
    )
    rows, readings = engine.rows("stages/prepare/shapes", texts=texts), {}
    found = {side: Shape(*counts) for side, word, *counts in rows if word is None}
    for side, table in enumerate(sources):
        shape, other = found.get(side, Shape()), found.get(1 - side, Shape())
        words = UNSEEN | {word: records for own, word, records, *_ in rows if own == side and word}
        where = f"{table.label}, field {name}"
        if shape.longest > LONGEST_VALUE:
            raise InputError(
                f"{where}: a value has {shape.longest:,} characters, over the limit of {LONGEST_VALUE:,}."
                f' Leave the field out, or shorten it in a spec, as in {table.side} = "left(notes, 100)".'
            )
        markers = [word for word in _markers(shape, words, [word for _, word, *_ in rows]) if not wish.keeps(word)]
        decimal = "." if FRACTIONAL.match(types[table.side]) else _decimal(shape, other, wish, where)
        readings[table.side] = Reading(shape, tuple(markers), decimal)

    placeholders = (*(day for day in PLACEHOLDERS if not wish.keeps(day)), *map(str, wish.missing))
    values = Values(texts, wish.kind or _kind(list(readings.values()), wish), readings, placeholders, wish.kept)
    like_dates = any(reading.shape.like_dates > reading.shape.records / 2 for reading in readings.values())
    if wish.kind == "date" or (dates and like_dates and not wish.kind):
        return _with_dates(engine, values, read_dates(engine, texts, name, wish, list(sources)))
    return values


def _column_type(table: Table, sql: str) -> str:
    """Empty if the SQL is more than a column's name."""
    return next((sql_type for column, sql_type in table.types.items() if quoted(column) == sql), "")


def _are_numbers(readings: Iterable[Reading]) -> bool:
    """Beside a column that is all numbers, a stray word can agree with nothing, so it counts as missing."""
    shares = [each.numbers / each.shape.records for each in readings if each.shape.records] or [1]
    return max(shares) == 1 and min(shares) >= MOST


def _kind(readings: list[Reading], wish: FieldSpec) -> Kind:
    shapes = [reading.shape for reading in readings]
    if wish.within or _are_numbers(readings):
        return "number"
    if max(shape.distinct for shape in shapes) <= FEW_VALUES:
        return "category"
    tests: dict[Kind, str] = {
        "point": "like_points",
        "email": "like_emails",
        "list": "like_lists",
        "text": "with_words",
    }
    return next((kind for kind, test in tests.items() if any(getattr(s, test) > s.records / 2 for s in shapes)), "code")


def _with_dates(engine: Engine, values: Values, dates: Dates | None) -> Values:
    if not dates:
        return values
    readings = {}
    for k, (side, reading) in enumerate(values.readings.items()):
        is_local = reading.shape.in_utc > reading.shape.records / 2 and are_eastern_midnights(engine, values.texts, k)
        readings[side] = replace(reading, order=dates.orders[k], epoch=dates.epochs[k], local_midnights=is_local)
    return replace(values, kind="date", readings=readings, last_year=dates.last_year)


def _markers(shape: Shape, words: dict[str, int], everywhere: Sequence[str | None]) -> list[str]:
    """Among words, NA is a name if it is spelled like the other values and is no commoner than they are."""
    if shape.with_digits >= shape.records / 2:
        return list(words)

    def is_name(word: str) -> bool:
        alike = shape.in_capitals if word.isupper() else shape.in_lower_case if word.islower() else 0
        ordinary = shape.distinct >= LEAST_NAMES and words[word] <= NAME_COUNT * shape.records / shape.distinct
        return alike >= MOST * shape.records and (ordinary or word.title() in everywhere)

    return [word for word in words if word in SOFTWARE_MARKERS and not is_name(word)]


def _decimal(shape: Shape, other: Shape, wish: FieldSpec, where: str) -> str:
    if shape.point_numbers != shape.comma_numbers or shape.point_numbers < shape.records:
        return "," if shape.comma_numbers > shape.point_numbers else "."
    if shape.with_commas:
        # Values with three decimals could not lie beside whole ones that have none, and no other kind.
        in_doubt = not (shape.small_and_whole and shape.distinct >= LEAST_NAMES)
    else:
        in_doubt = bool(shape.point_fractions) and other.largest >= 1000 and not other.point_fractions
    if wish.decimal or not in_doubt or are_strays(shape.with_commas or shape.point_fractions, shape.records):
        return wish.decimal or "."
    example = "1,234 the comma" if shape.with_commas else "1.234 the point"
    raise InputError(
        f'{where}: in numbers such as {example} could mark decimals or thousands. Put decimal = "," or'
        ' decimal = "." in a spec.'
    )
