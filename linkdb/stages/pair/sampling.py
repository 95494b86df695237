"""Fetch some rows of a table, and read each column as text, numbers or dates."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from anyascii import anyascii

from linkdb.engines import Engine
from linkdb.engines.templates import name as quoted
from linkdb.stages.pair.columns import Column, Kind, as_texts
from linkdb.stages.prepare.dates import DEFAULT_LAST_YEAR, MIN_DATE_SHARE
from linkdb.stages.prepare.months import find_months
from linkdb.stages.prepare.role_words import role_in_header
from linkdb.stages.prepare.typed import MIN_NUMBER_SHARE
from linkdb.stages.prepare.values import FRACTIONAL_TYPE
from linkdb.stages.read import InputTable
from linkdb.stages.score.weights import Floats

Rows = NDArray[np.intp]
"""Records' numbers, which may repeat."""

NUMBERED = re.compile(r"(\D*)(\d+)")

# For speed.
SPAN_ROWS = 200
LONGEST = 200
"""The start of a text says enough about what it is."""


class _Meanings(NamedTuple):
    """Of distinct cells. The numbers and dates have a row for each way of reading them."""

    texts: list[str]
    numbers: Floats
    days: Floats


def sample_columns(engine: Engine, table: InputTable, names: Sequence[str], rows: Rows) -> list[Column]:
    """These columns in these rows, without those that do not vary."""
    if not names:
        return []
    distinct_rows, positions = np.unique(rows, return_inverse=True)
    chosen = engine.put(record=distinct_rows.astype(np.int32))
    fetched = engine.rows("stages/pair/cells", rows=table.table, chosen=chosen, columns=names, longest=LONGEST)
    cells: dict[str, int] = {}
    places = [
        np.array([cells.setdefault(cell, len(cells)) for cell in column]) for column in zip(*fetched, strict=True)
    ]
    written = list(cells)
    meanings = _meanings(engine, written, places)
    columns = (_column(table, name, own[positions], written, meanings) for name, own in zip(names, places, strict=True))
    return [column for column in columns if len(column.shares) > 1]


@lru_cache(maxsize=2**12)
def words_in(text: str) -> tuple[str, ...]:
    latin = text if text.isascii() else anyascii(text)
    return tuple(re.findall("[a-z]+|[1-9][0-9]*", latin.lower().replace("'", "")))


def _meanings(engine: Engine, written: list[str], places: Sequence[Rows]) -> _Meanings:
    cells = engine.files.copy_in({"cell": np.arange(len(written)), "written": np.array(written, object)})
    texts = engine.files.table("stages/pair/texts", cells=cells)
    rows = engine.files.rows("stages/pair/spelled", texts=texts)
    month_words = np.array([word for _, word in rows], object)
    has_month = month_words != ""
    months = find_months(
        (column, word, int(records))
        for column, own in enumerate(places)
        if has_month[own].mean() > 0.1
        for word, records in zip(*np.unique(month_words[own[has_month[own]]], return_counts=True), strict=True)
    )
    read = engine.files.arrays("stages/pair/meanings", texts=texts, months=months, last_year=DEFAULT_LAST_YEAR)
    numbers, days = (np.array([read[way] for way in ways]) for ways in (("point", "comma"), ("dmy", "mdy", "ymd")))
    return _Meanings([text for text, _ in rows], numbers, days)


def _column(table: InputTable, name: str, cells: Rows, written: list[str], meanings: _Meanings) -> Column:
    distinct = np.unique(cells).tolist()
    texts = [meanings.texts[cell] for cell in cells.tolist()]
    present = max(len(texts) - texts.count(""), 1)
    numbers, days = (_best_reading(ways[:, cells]) for ways in (meanings.numbers, meanings.days))
    words = {meanings.texts[cell]: frozenset(words_in(meanings.texts[cell] and written[cell])) for cell in distinct}
    kind: Kind = "text"
    if _count(days) >= MIN_DATE_SHARE * present:
        kind = "date"
    elif _count(numbers) >= MIN_NUMBER_SHARE * present:
        kind = "number"
    values = {"date": days, "number": numbers, "text": np.full(len(texts), np.nan)}[kind]
    spelled = texts if kind == "text" else as_texts(values, kind)
    return Column(
        side=table.side,
        names=(name,),
        sql=_typed_sql(name, table.types[name], kind, values),
        label=name,
        kind=kind,
        texts=spelled,
        numbers=values,
        words=() if kind == "date" else [words[text] for text in texts],
        written={
            text: written[cell].strip().removesuffix(".0") for text, cell in zip(spelled, cells.tolist(), strict=True)
        },
        density=table.rows / _span(kind, spelled, values),
        role=role_in_header(name),
    )


def _typed_sql(name: str, sql_type: str, kind: Kind, values: Floats) -> str:
    """One blank makes a column of whole numbers fractional, and a date may be stored as the number 19400901."""
    sql = quoted(name)
    if FRACTIONAL_TYPE.match(sql_type) and not np.nansum(values % 1):
        sql = f"cast(floor({sql}) as bigint)"
    if kind == "date" and not sql_type.startswith(("VARCHAR", "DATE", "TIMESTAMP")):
        sql = f"cast(try_strptime(cast({sql} as varchar), '%Y%m%d') as date)"
    return sql


def _span(kind: Kind, texts: Sequence[str], values: Floats) -> float:
    """The range of a column's days, or of the numbers that its digits make if all else is the same in every value."""
    if kind == "date":
        return float(np.nanmax(values) - np.nanmin(values)) + 1
    found = [NUMBERED.fullmatch(text.replace(".", "")) for text in texts[:SPAN_ROWS] if text]
    if not found or len({match and match[1] for match in found}) > 1 or not found[0]:
        return math.inf
    numbers = [int(match[2]) for match in found if match]
    return max(numbers) - min(numbers) + 1


def _best_reading(ways: Floats) -> Floats:
    return np.asarray(max(ways, key=_count))


def _count(values: Floats) -> int:
    return int(np.count_nonzero(~np.isnan(values)))
