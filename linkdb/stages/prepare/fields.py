"""One field: its kind, its integer codes, and what they look like."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from linkdb.engines import Builder, Engine, Table
from linkdb.engines.templates import name as quoted
from linkdb.errors import InputError
from linkdb.model.encoding import Encoding
from linkdb.model.levels import FIRST, check_levels
from linkdb.model.model import Field
from linkdb.model.notes import NoteKind
from linkdb.model.spec import FieldSpec, Kind, Spelling
from linkdb.stages.prepare.cautions import Overlap, find_caution
from linkdb.stages.prepare.pairing import is_stacked
from linkdb.stages.prepare.values import FEW_VALUES, read_values
from linkdb.stages.read import InputTable
lazy from linkdb.stages.prepare.expressions import field_sql

FRACTION_SCALE = 10**6
SMALL_CODES, LARGEST_CODE = 2**31 - 1, 2**52
COMMONEST = 40


class Common(NamedTuple):
    """One of a field's commonest values."""

    code: int
    text: str
    written: str
    records: int
    """In the table that has most."""


@dataclass(frozen=True)
class Profile:
    """What a field's values look like in these two tables."""

    scale: int
    """Codes for each unit of the value."""
    distinct: int
    right_distinct: int
    left_missing: float
    right_missing: float
    chance: float
    """The share of all pairs that agree."""
    unreadable: int
    learns_bands: bool
    learns_alike: bool
    may_be_category: bool
    """Only the look of its values suggests that it has near misses."""
    form: Literal["text", "number", "date"]
    """What its codes stand for."""
    no_code: int
    """A number that is no value's code, of the codes' own type."""
    labels: dict[int, str]
    """The values behind the commonest codes, if they were asked for."""
    values: int
    """The records that have a value, in the table that has most."""
    mean: float
    spread: float
    """The mean and standard deviation of numbers, or of dates in days."""
    commonest: tuple[Common, ...] = ()
    caution: NoteKind | None = None
    """How the values may have been read otherwise than the user meant."""

    @property
    def u(self) -> float:
        """The share that agree, of the pairs with both values."""
        return self.chance / max((1 - self.left_missing) * (1 - self.right_missing), 1e-12)

    @property
    def may_be_missing(self) -> bool:
        return bool(self.left_missing or self.right_missing)

    @property
    def is_group(self) -> bool:
        """Whether its values are shared by large groups, as a country is."""
        return self.u > 0.02

    @property
    def is_year(self) -> bool:
        return self.form == "number" and self.scale == 1 and 1700 < self.mean < 2100 and self.spread < 200

    @property
    def useless(self) -> str | None:
        """Why the field cannot tell records apart, if it cannot."""
        if 1 in (self.left_missing, self.right_missing):
            return f"all missing in the {'left' if self.left_missing == 1 else 'right'} table"
        return "constant" if self.distinct == 1 else None


class Coded(NamedTuple):
    field: Field
    profile: Profile
    encoding: Encoding
    codes: Table
    """Each of its values in each table, with the integer that they share."""


def source_sql(engine: Engine, tables: Sequence[InputTable], name: str, spec: FieldSpec) -> dict[InputTable, str]:
    """SQL for a field's value on each side, from a column's name or an expression."""
    return {table: _side_sql(engine, table, name, spec) for table in tables}


def _side_sql(engine: Engine, table: InputTable, name: str, spec: FieldSpec) -> str:
    column = table.column(source := getattr(spec, table.side) or name)
    # Names match whatever their punctuation, but `lower(name)` is not the column lower_name.
    if column and (source == name or source.casefold() == column.casefold() or not re.search("[(]| [-/*%] ", source)):
        return quoted(column)
    if source == name:
        raise table.no_column(name, f"Correct the field's name, or give its `{table.side}` column in a spec.")
    return field_sql(engine, table, source, f"field {name}", spec)


def code_table(engine: Builder, texts: Table, encoding: Encoding, are_numbers: bool | str) -> Table:
    return engine.table("stages/prepare/codes", texts=texts, encoding=encoding, are_numbers=are_numbers)


def encode(
    engine: Engine, name: str, spec: FieldSpec, sources: Mapping[InputTable, str], labelled: bool = False
) -> Coded:
    """From the field's SQL in each table."""
    texts, found = read_values(engine, name, spec, sources)
    readings, (left, *_), (*_, right) = list(found.readings.values()), sources, sources
    kind, encoding = _coding(found)
    scale = encoding.scale
    check_levels(spec.levels or (), name, kind, has_fractions=scale > 1)
    codes = code_table(engine, texts, encoding, encoding.are_numbers)
    row = engine.rows("stages/prepare/profile", codes=codes, sides=sources)[0]
    distinct, right_distinct, *counts, mean, mean_square = row
    read, agreeing, shared = counts[:2], counts[2], counts[3:]
    for table, reading, count in zip(sources, readings, read, strict=False):
        if spec.kind and count < reading.shape.records / 2 and reading.shape.distinct > 1:
            raise InputError(
                f"{table.label}: most values of the field {name} are not a {kind}. Change the field's `kind`,"
                f" or convert it with SQL in `{table.side}`."
            )

    field = Field(
        name,
        spec.left or name,
        spec.right or name,
        kind,
        spec.bands,
        fixed_m=spec.m,
        fixed_u=spec.u,
        spelling=Spelling(**spec.said),
        alike=spec.levels or (),
        flag=bool(spec.flag),
    )
    overlaps = [(max(reading.shape.distinct for reading in readings), *read, *shared)]
    if is_stacked(sources):
        overlaps = engine.rows("stages/prepare/source_overlap", codes=codes, rows=left.table, expression=sources[left])
    is_open = spec.within is None and spec.levels is None and not (spec.m or spec.u) and kind != "category"
    learns = is_open and (distinct > FEW_VALUES or kind in FIRST)
    profile = Profile(
        scale=scale,
        distinct=distinct,
        right_distinct=right_distinct,
        left_missing=1 - read[0] / left.rows,
        right_missing=1 - read[1] / right.rows,
        chance=agreeing / left.rows / right.rows,
        unreadable=sum(max(r.shape.records - count, 0) for r, count in zip(readings, read, strict=False)),
        learns_bands=learns and kind in ("number", "date"),
        learns_alike=learns,
        may_be_category=kind in ("number", "code") and not spec.kind,
        form="number" if encoding.kind == "number" else "date" if kind == "date" else "text",
        no_code=LARGEST_CODE + 1 if encoding.kind == "number" and not encoding.is_small else SMALL_CODES,
        labels=dict(engine.rows("stages/prepare/labels", codes=codes)) if labelled else {},
        values=max(read),
        mean=mean / scale,
        spread=max(mean_square - mean**2, 0) ** 0.5 / scale,
        caution=find_caution(kind, [Overlap(*counts) for counts in overlaps], readings),
    )
    return Coded(field, profile, encoding, codes)


def commonest(engine: Engine, codes: Table, kind: Kind) -> tuple[Common, ...]:
    """A date is written as every table can read it."""
    values: dict[int, Common] = {}
    for code, text, written, records in engine.rows("stages/prepare/commonest", codes=codes, size=2 * COMMONEST):
        values.setdefault(code, Common(code, text, text if kind == "date" else written, records))
    return tuple(values.values())[:COMMONEST]


def _coding(encoding: Encoding) -> tuple[Kind, Encoding]:
    """The field's kind, and how it is coded."""
    kind, readings = encoding.kind, encoding.readings.values()
    largest = max(reading.shape.largest for reading in readings)
    # A category of numbers keeps their codes, so that a model that calls it one finds the same records alike.
    coding = "number" if kind == "category" and all(r.numbers == r.shape.records for r in readings) else kind
    scale = FRACTION_SCALE if coding == "number" and any(reading.has_fractions for reading in readings) else 1
    while scale > 1 and largest * scale > LARGEST_CODE:
        scale //= 10
    if coding == "number" and largest > LARGEST_CODE:
        kind = coding = "code" if kind == "number" else kind
    return kind, replace(encoding, kind=coding, scale=scale, is_small=largest * scale < SMALL_CODES - 1)
