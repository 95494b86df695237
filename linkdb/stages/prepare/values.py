"""How each table spells a field's values. It is decided for a whole column, and never guessed where it is ambiguous."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from linkdb.engines import Builder, Engine, Table
from linkdb.engines.templates import name as quoted
from linkdb.errors import InputError
from linkdb.model.spec import FieldSpec, Kind
from linkdb.stages.prepare.dates import PLACEHOLDERS, Dates, read_dates
from linkdb.stages.prepare.encoding import NEARLY_ALL, Encoding, Reading, Shape, Source, ValueSql
from linkdb.stages.prepare.months import find_months
from linkdb.stages.prepare.strays import are_strays
from linkdb.stages.prepare.zones import are_eastern_midnights
from linkdb.stages.read import InputTable

LONGEST_VALUE = 100_000
"""In characters. That is about forty pages, which is a document, and no record's description."""
SOFTWARE_MARKERS = ("NA", "na", "NaN", "nan", "NULL", "null", "NaT")
MARKER_SPELLINGS = (*SOFTWARE_MARKERS, "None", "none", "NONE", "Null", "Na", "Nan", "NAN", "nat", "Nat", "NAT")
"""These are judged even where a column lacks them, since a script reads other tables by the same rules."""
FEW_VALUES = 10
"""A field with no more values than this is a list of choices, so it only agrees or differs."""
MAX_NAME_RATIO = 3
"""A name is at most this many times as common as the average value. A marker of missing values is often commoner."""
KIND_COUNTS: dict[Kind, str] = {
    "point": "like_points",
    "email": "like_emails",
    "list": "like_lists",
    "text": "with_words",
}
"""A field is of the first of these kinds that most of a table's values look like."""
FRACTIONAL_TYPE = re.compile("FLOAT|DOUBLE|DECIMAL")
"""Its point marks decimals."""
PADDED_TYPE = re.compile(r"DECIMAL\(\d+, ?[1-9]")
"""Its decimals are padded with zeros."""


def distinct_texts(engine: Builder, tables: Sequence[InputTable], source: Source) -> Table:
    """Each table's distinct values of a field, as text that both spell alike."""
    return engine.table("stages/prepare/texts", inputs={table.side: table.table for table in tables}, source=source)


def read_values(
    engine: Engine, name: str, field_spec: FieldSpec, sources: Mapping[InputTable, ValueSql], dates: bool = True
) -> tuple[Table, Encoding]:
    """The distinct texts of each table's SQL, and what they mean. Without `dates`, none is guessed to be a date."""
    types = {table.side: _column_type(table, sql) for table, sql in sources.items()}
    removed = [(str(old), "") for old in field_spec.missing]
    recoded = [(old, str(new)) for old, new in field_spec.recode.items()]
    source = Source(
        sql={table.side: sql for table, sql in sources.items()},
        padded=tuple(side for side in types if PADDED_TYPE.match(types[side])),
        changes=(*removed, *recoded),
        codes={
            side: tuple((old, str(new)) for old, new in own.items())
            for side in types
            if (own := field_spec.codes(side))
        },
        kept=tuple(field_spec.kept),
    )
    texts = distinct_texts(engine, list(sources), source)
    readings = _readings(engine, texts, name, field_spec, list(sources), types)
    placeholders = (*(day for day in PLACEHOLDERS if not field_spec.keeps(day)), *map(str, field_spec.missing))
    encoding = Encoding(name, source, "category", readings, placeholders)
    encoding = replace(encoding, kind=field_spec.kind or _kind(encoding, field_spec))

    look_like_dates = any(reading.shape.like_dates > reading.shape.records / 2 for reading in readings.values())
    may_be_dates = field_spec.kind == "date" or (dates and look_like_dates and not field_spec.kind)
    if not may_be_dates:
        return texts, encoding
    has_month_names = any(reading.shape.with_month_names for reading in readings.values())
    months = find_months(engine.rows("stages/prepare/month_names", texts=texts)) if has_month_names else {}
    if found := read_dates(engine, texts, name, field_spec, list(sources), months):
        return texts, _with_dates(engine, texts, replace(encoding, months=months), found)
    return texts, encoding


def _readings(
    engine: Engine,
    texts: Table,
    name: str,
    field_spec: FieldSpec,
    tables: Sequence[InputTable],
    types: Mapping[str, str],
) -> dict[str, Reading]:
    """By side: the words that mean missing, and the decimal sign."""
    shapes = [Shape(), Shape()]
    word_counts = [dict.fromkeys(MARKER_SPELLINGS, 0) for _ in tables]
    seen_words = set()
    for place, word, *counts in engine.rows("stages/prepare/shapes", texts=texts):
        shape = Shape(*counts)
        if word is None:
            shapes[place] = shape
        else:
            word_counts[place][word] = shape.records
            seen_words.add(word)

    readings = {}
    for place, table in enumerate(tables):
        shape, other = shapes[place], shapes[1 - place]
        where = f"{table.label}, field {name}"
        if shape.longest > LONGEST_VALUE:
            raise InputError(
                f"{where}: a value has {shape.longest:,} characters, over the limit of {LONGEST_VALUE:,}."
                f' Leave the field out, or shorten it in a spec, as in {table.side} = "left(notes, 100)".'
            )
        markers = [word for word in _markers(shape, word_counts[place], seen_words) if not field_spec.keeps(word)]
        decimal = "." if FRACTIONAL_TYPE.match(types[table.side]) else _decimal(shape, other, field_spec, where)
        readings[table.side] = Reading(shape, tuple(markers), decimal)
    return readings


def _column_type(table: InputTable, sql: ValueSql) -> str:
    """Empty if the SQL is more than a column's name."""
    return next((table.types[column] for column in sql.columns if quoted(column) == sql), "")


def _kind(encoding: Encoding, field_spec: FieldSpec) -> Kind:
    shapes = [reading.shape for reading in encoding.readings.values()]
    if field_spec.within or encoding.are_numbers:
        return "number"
    if max(shape.distinct for shape in shapes) <= FEW_VALUES:
        return "category"
    for kind, count in KIND_COUNTS.items():
        if any(getattr(shape, count) > shape.records / 2 for shape in shapes):
            return kind
    return "code"


def _with_dates(engine: Engine, texts: Table, encoding: Encoding, dates: Dates) -> Encoding:
    readings = {}
    for place, (side, reading) in enumerate(encoding.readings.items()):
        is_local = reading.shape.in_utc > reading.shape.records / 2 and are_eastern_midnights(engine, texts, place)
        readings[side] = replace(
            reading, order=dates.orders[place], epoch=dates.epochs[place], local_midnights=is_local
        )
    return replace(encoding, kind="date", readings=readings, last_year=dates.last_year)


def _markers(shape: Shape, word_counts: Mapping[str, int], seen_words: Collection[str]) -> list[str]:
    """Among words, NA is a name if it is spelled like the other values and is no commoner than they are."""
    if shape.with_digits >= shape.records / 2:
        return list(word_counts)

    def is_name(word: str) -> bool:
        in_same_case = shape.in_capitals if word.isupper() else shape.in_lower_case if word.islower() else 0
        if in_same_case < NEARLY_ALL * shape.records:
            return False
        if word.title() in seen_words:
            return True
        return shape.distinct >= FEW_VALUES and word_counts[word] <= MAX_NAME_RATIO * shape.records / shape.distinct

    return [word for word in word_counts if word in SOFTWARE_MARKERS and not is_name(word)]


def _decimal(shape: Shape, other: Shape, field_spec: FieldSpec, where: str) -> str:
    """The sign under which more values are numbers. If all are under both, as 1,234 is, the spec may have to say."""
    if shape.point_numbers != shape.comma_numbers or shape.point_numbers < shape.records:
        return "," if shape.comma_numbers > shape.point_numbers else "."
    if shape.with_commas:
        # Values with three decimals could not lie beside whole ones that have none, and no other kind.
        in_doubt = not (shape.small_and_whole and shape.distinct >= FEW_VALUES)
    else:
        in_doubt = bool(shape.point_fractions) and other.largest >= 1000 and not other.point_fractions
    if field_spec.decimal or not in_doubt or are_strays(shape.with_commas or shape.point_fractions, shape.records):
        return field_spec.decimal or "."
    example = "1,234 the comma" if shape.with_commas else "1.234 the point"
    raise InputError(
        f"{where}: in numbers such as {example} could mark decimals or thousands.",
        'Put decimal = "," or decimal = "." in a spec.',
    )
