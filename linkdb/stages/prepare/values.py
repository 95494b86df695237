"""How each table spells a field's values. It is decided for a whole column, and never guessed where it is ambiguous."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from linkdb.engines import Builder, Engine, Table
from linkdb.engines.templates import name as quoted
from linkdb.errors import InputError
from linkdb.model.encoding import MOST, Encoding, Reading, Shape, Source
from linkdb.model.spec import FieldSpec, Kind
from linkdb.stages.prepare.dates import PLACEHOLDERS, Dates, are_strays, read_dates
from linkdb.stages.prepare.zones import are_eastern_midnights
from linkdb.stages.read import InputTable

LONGEST_VALUE = 1_000
SOFTWARE_MARKERS = ("NA", "na", "NaN", "nan", "NULL", "null", "NaT")
UNSEEN = dict.fromkeys((*SOFTWARE_MARKERS, "None", "none", "NONE", "Null", "Na", "Nan", "NAN", "nat", "Nat", "NAT"), 0)
"""These are judged even where a column lacks them, since a script reads other tables by the same rules."""
FEW_VALUES = 10
"""A field with no more values than this only agrees or differs."""
LEAST_NAMES, NAME_COUNT = 10, 3
FRACTIONAL, FIXED_POINT = re.compile("FLOAT|DOUBLE|DECIMAL"), re.compile(r"DECIMAL\(\d+, ?[1-9]")
"""The types whose point marks decimals, and those of them that are padded with zeros."""


def distinct_texts(engine: Builder, tables: Sequence[InputTable], source: Source) -> Table:
    """Each table's distinct values of a field, as text that both spell alike."""
    return engine.table("stages/prepare/texts", inputs={table.side: table.table for table in tables}, source=source)


def read_values(
    engine: Engine, name: str, asked: FieldSpec, sources: Mapping[InputTable, str], dates: bool = True
) -> tuple[Table, Encoding]:
    """The distinct texts of each table's SQL, and what they mean."""
    types = {table.side: _column_type(table, sql) for table, sql in sources.items()}
    source = Source(
        sql={table.side: sql for table, sql in sources.items()},
        padded=tuple(side for side in types if FIXED_POINT.match(types[side])),
        changes=(*((str(old), "") for old in asked.missing), *((old, str(new)) for old, new in asked.recode.items())),
        kept=tuple(asked.kept),
    )
    texts = distinct_texts(engine, list(sources), source)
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
        markers = [word for word in _markers(shape, words, [word for _, word, *_ in rows]) if not asked.keeps(word)]
        decimal = "." if FRACTIONAL.match(types[table.side]) else _decimal(shape, other, asked, where)
        readings[table.side] = Reading(shape, tuple(markers), decimal)

    placeholders = (*(day for day in PLACEHOLDERS if not asked.keeps(day)), *map(str, asked.missing))
    encoding = Encoding(name, source, "category", readings, placeholders)
    encoding = replace(encoding, kind=asked.kind or _kind(encoding, asked))
    like_dates = any(reading.shape.like_dates > reading.shape.records / 2 for reading in readings.values())
    if asked.kind == "date" or (dates and like_dates and not asked.kind):
        return texts, _with_dates(engine, texts, encoding, read_dates(engine, texts, name, asked, list(sources)))
    return texts, encoding


def _column_type(table: InputTable, sql: str) -> str:
    """Empty if the SQL is more than a column's name."""
    return next((sql_type for column, sql_type in table.types.items() if quoted(column) == sql), "")


def _kind(encoding: Encoding, asked: FieldSpec) -> Kind:
    shapes = [reading.shape for reading in encoding.readings.values()]
    if asked.within or encoding.are_numbers:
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


def _with_dates(engine: Engine, texts: Table, encoding: Encoding, dates: Dates | None) -> Encoding:
    if not dates:
        return encoding
    readings = {}
    for k, (side, reading) in enumerate(encoding.readings.items()):
        is_local = reading.shape.in_utc > reading.shape.records / 2 and are_eastern_midnights(engine, texts, k)
        readings[side] = replace(reading, order=dates.orders[k], epoch=dates.epochs[k], local_midnights=is_local)
    return replace(encoding, kind="date", readings=readings, last_year=dates.last_year)


def _markers(shape: Shape, words: dict[str, int], everywhere: Sequence[str | None]) -> list[str]:
    """Among words, NA is a name if it is spelled like the other values and is no commoner than they are."""
    if shape.with_digits >= shape.records / 2:
        return list(words)

    def is_name(word: str) -> bool:
        alike = shape.in_capitals if word.isupper() else shape.in_lower_case if word.islower() else 0
        ordinary = shape.distinct >= LEAST_NAMES and words[word] <= NAME_COUNT * shape.records / shape.distinct
        return alike >= MOST * shape.records and (ordinary or word.title() in everywhere)

    return [word for word in words if word in SOFTWARE_MARKERS and not is_name(word)]


def _decimal(shape: Shape, other: Shape, asked: FieldSpec, where: str) -> str:
    if shape.point_numbers != shape.comma_numbers or shape.point_numbers < shape.records:
        return "," if shape.comma_numbers > shape.point_numbers else "."
    if shape.with_commas:
        # Values with three decimals could not lie beside whole ones that have none, and no other kind.
        in_doubt = not (shape.small_and_whole and shape.distinct >= LEAST_NAMES)
    else:
        in_doubt = bool(shape.point_fractions) and other.largest >= 1000 and not other.point_fractions
    if asked.decimal or not in_doubt or are_strays(shape.with_commas or shape.point_fractions, shape.records):
        return asked.decimal or "."
    example = "1,234 the comma" if shape.with_commas else "1.234 the point"
    raise InputError(
        f'{where}: in numbers such as {example} could mark decimals or thousands. Put decimal = "," or'
        ' decimal = "." in a spec.'
    )
