"""One field: its kind, and its values as integer codes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from linkdb.engines import Builder, Engine, Table
from linkdb.errors import InputError
from linkdb.model.levels import STARTING_LEVELS, check_levels
from linkdb.model.model import Field
from linkdb.model.spec import FieldSpec, InLatin, Kind, Spelling
from linkdb.stages.prepare.cautions import Overlap, find_caution
from linkdb.stages.prepare.encoding import Encoding, ValueSql
from linkdb.stages.prepare.pairing import is_stacked
from linkdb.stages.prepare.profile import Common, Profile
from linkdb.stages.prepare.scripts import in_latin
from linkdb.stages.prepare.values import FEW_VALUES, read_values
from linkdb.stages.read import InputTable
lazy from linkdb.stages.prepare.expressions import field_sql

FRACTION_SCALE = 10**6
"""Numbers agree if they do to six decimals: more than is measured, and fewer than a double's rounding disturbs."""
LARGEST_SMALL_CODE = 2**31 - 1
LARGEST_CODE = 2**52
"""A double holds every whole number up to twice this, so the gap between two codes is exact."""
COMMONEST = 40
"""Roles and placeholders are judged on so many of a field's values: enough for a share, and few enough for Python."""
MIN_LISTED_SHARE = 0.7
"""Of a side's values, for its codes to be taken as complete. The rest are rare ones, or mean missing."""
LOOKS_LIKE_SQL = re.compile("[(]| [-/*%] ")


class Coded(NamedTuple):
    field: Field
    profile: Profile
    encoding: Encoding
    codes: Table
    """Each of its values in each table, with the integer that they share."""


class _Counts(NamedTuple):
    """The row of the template `profile`."""

    distinct: int
    right_distinct: int
    left_values: int
    right_values: int
    agreeing_pairs: float
    left_shared: int
    right_shared: int
    mean: float
    mean_square: float


def source_sql(
    engine: Engine, tables: Sequence[InputTable], name: str, field_spec: FieldSpec
) -> dict[InputTable, ValueSql]:
    """SQL for a field's value on each side, from a column's name or an expression."""
    return {table: _side_sql(engine, table, name, field_spec) for table in tables}


def code_table(engine: Builder, texts: Table, encoding: Encoding, are_numbers: bool | str) -> Table:
    """A script gives `are_numbers` as SQL, since it must find that out for itself."""
    return engine.table("stages/prepare/codes", texts=texts, encoding=encoding, are_numbers=are_numbers)


def encode(
    engine: Engine, name: str, field_spec: FieldSpec, sources: Mapping[InputTable, ValueSql], labelled: bool = False
) -> Coded:
    """From the field's SQL in each table. If `labelled`, the profile names the commonest codes."""
    texts, as_read = read_values(engine, name, field_spec, sources)
    kind, encoding = _coding(as_read)
    check_levels(field_spec.levels or (), name, kind, has_fractions=encoding.scale > 1)
    latin: InLatin = False
    if kind == "text":
        latin, encoding = in_latin(engine, texts, encoding, field_spec.latin)
    codes = code_table(engine, texts, encoding, encoding.are_numbers)
    field = Field(
        name,
        field_spec.left or name,
        field_spec.right or name,
        kind,
        field_spec.bands,
        fixed_m=field_spec.m,
        fixed_u=field_spec.u,
        spelling=Spelling(**field_spec.spelling_options),
        alike=field_spec.levels or (),
        flag=bool(field_spec.flag),
        latin=latin,
        exclusive=field_spec.exclusive,
    )
    profile = _profile(engine, field, field_spec, sources, encoding, codes)
    if labelled:
        profile = replace(profile, labels=dict(engine.rows("stages/prepare/labels", codes=codes)))
    return Coded(field, profile, encoding, codes)


def commonest(engine: Engine, codes: Table, kind: Kind) -> tuple[Common, ...]:
    """A date is written as every table can read it."""
    values: dict[int, Common] = {}
    spellings = engine.rows("stages/prepare/commonest", codes=codes, size=2 * COMMONEST)  # each table has its own
    for code, text, written, records in spellings:
        values.setdefault(code, Common(code, text, text if kind == "date" else written, records))
    return tuple(values.values())[:COMMONEST]


def _side_sql(engine: Engine, table: InputTable, name: str, field_spec: FieldSpec) -> ValueSql:
    source = getattr(field_spec, table.side) or name
    if column := table.column(source):
        # Names match whatever their punctuation, but `lower(name)` is not the column lower_name.
        is_plain_name = source == name or source.casefold() == column.casefold() or not LOOKS_LIKE_SQL.search(source)
        if is_plain_name:
            return ValueSql.of_column(column)
    if source == name:
        raise table.no_column(name, f"Correct the field's name, or give its `{table.side}` column in a spec.")
    return field_sql(engine, table, source, f"field {name}", field_spec)


def _coding(encoding: Encoding) -> tuple[Kind, Encoding]:
    """The field's kind, and how it is coded."""
    kind, readings = encoding.kind, encoding.readings.values()
    largest = max(reading.shape.largest for reading in readings)
    # A category of numbers keeps their codes, so that a model that calls it one finds the same records alike.
    is_numeric_category = kind == "category" and all(each.numbers == each.shape.records for each in readings)
    coding = "number" if is_numeric_category else kind
    scale = FRACTION_SCALE if coding == "number" and any(reading.has_fractions for reading in readings) else 1
    while scale > 1 and largest * scale > LARGEST_CODE:
        scale //= 10
    if coding == "number" and largest > LARGEST_CODE:
        coding = "category" if is_numeric_category else "code"
        kind = coding
    return kind, replace(encoding, kind=coding, scale=scale, is_small=largest * scale < LARGEST_SMALL_CODE - 1)


def _profile(
    engine: Engine,
    field: Field,
    field_spec: FieldSpec,
    sources: Mapping[InputTable, ValueSql],
    encoding: Encoding,
    codes: Table,
) -> Profile:
    tables, readings = list(sources), list(encoding.readings.values())
    left, right = tables[0], tables[-1]
    counts = _Counts(*engine.rows("stages/prepare/profile", codes=codes, right_side=len(tables) - 1)[0])

    unreadable = 0
    for table, reading, readable in zip(tables, readings, (counts.left_values, counts.right_values), strict=False):
        unreadable += max(reading.shape.records - readable, 0)
        if field_spec.kind and readable < reading.shape.records / 2 and reading.shape.distinct > 1:
            raise InputError(
                f"{table.label}: most values of the field {field.name} are not a {field.kind}. Change the field's"
                f" `kind`, or convert it with SQL in `{table.side}`."
            )

    if is_stacked(sources):
        rows = engine.rows("stages/prepare/source_overlap", codes=codes, rows=left.table, expression=sources[left])
        overlaps = [Overlap(*row) for row in rows]
    else:
        distinct = max(reading.shape.distinct for reading in readings)
        overlaps = [Overlap(distinct, counts.left_values, counts.right_values, counts.left_shared, counts.right_shared)]

    learns_levels = _may_learn_levels(field.kind, field_spec, counts.distinct)
    shapes = [reading.shape for reading in readings]
    has_large_codes = encoding.kind == "number" and not encoding.is_small
    return Profile(
        scale=encoding.scale,
        distinct=counts.distinct,
        right_distinct=counts.right_distinct,
        left_missing=1 - counts.left_values / left.rows,
        right_missing=1 - counts.right_values / right.rows,
        chance=counts.agreeing_pairs / left.rows / right.rows,
        unreadable=unreadable,
        learns_bands=learns_levels and field.kind in ("number", "date"),
        learns_alike=learns_levels,
        may_be_category=field.kind in ("number", "code") and not field_spec.kind,
        form=_form(encoding),
        no_code=LARGEST_CODE + 1 if has_large_codes else LARGEST_SMALL_CODE,
        labels={},
        values=max(counts.left_values, counts.right_values),
        mean=counts.mean / encoding.scale,
        spread=max(counts.mean_square - counts.mean**2, 0) ** 0.5 / encoding.scale,
        longest=max(shape.longest for shape in shapes),
        mean_length=max(shape.characters / max(shape.records, 1) for shape in shapes),
        phrase_share=max(shape.like_phrases / max(shape.records, 1) for shape in shapes),
        numbered_share=max(shape.with_numbers / max(shape.records, 1) for shape in shapes),
        caution="unlisted_codes"
        if _lacks_codes(engine, field_spec, sources, encoding)
        else find_caution(field.kind, overlaps, readings),
    )


def _lacks_codes(
    engine: Engine, field_spec: FieldSpec, sources: Mapping[InputTable, ValueSql], encoding: Encoding
) -> bool:
    for table, sql in sources.items():
        if field_spec.codes(table.side):
            _, filled = engine.rows("stages/prepare/listed", rows=table.table, listed="null", value=sql)[0]
            if encoding.readings[table.side].shape.records < MIN_LISTED_SHARE * filled:
                return True
    return False


def _may_learn_levels(kind: Kind, field_spec: FieldSpec, distinct: int) -> bool:
    if kind == "category" or field_spec.fixes_comparison:
        return False
    return distinct > FEW_VALUES or kind in STARTING_LEVELS


def _form(encoding: Encoding) -> Literal["text", "number", "date"]:
    return encoding.kind if encoding.kind in ("number", "date") else "text"
