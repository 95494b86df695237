"""Columns that hold equal values: as they are, as a part of a date, or without their prefixes and punctuation."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from linkdb.model.pairings import Form
from linkdb.model.spec import FieldSpec
from linkdb.stages.pair.columns import DATE_PARTS, Column, date_parts
from linkdb.stages.pair.evidence import equal_pairs, of_keys
from linkdb.stages.pair.proposals import Proposal, by_side
from linkdb.stages.prepare.dates import EPOCHS
from linkdb.stages.prepare.encoding import NEARLY_ALL

MIN_DIGITS = 4
"""A code has this many digits on average, and they are most of it."""


class Trimming(NamedTuple):
    dropped: str
    """A pattern."""
    last: int | None
    label: str


TRIMMINGS = (
    Trimming("[^0-9A-Za-z]", None, "{} without punctuation"),
    Trimming("[^0-9]", None, "the digits of {}"),
    Trimming("[^0-9]", 8, "the last 8 digits of {}"),  # a phone number, with or without its country's code
    Trimming("[^0-9]", 4, "the last 4 digits of {}"),  # all that some files keep of a number
)


class Candidates(NamedTuple):
    """Any of the left columns may equal any of the right."""

    left: Sequence[Column]
    right: Sequence[Column]
    form: Form
    trimming: Trimming | None = None


def ways_to_be_equal(left: Sequence[Column], right: Sequence[Column]) -> Iterator[Candidates]:
    def parts(columns: Sequence[Column]) -> list[Column]:
        return [part for column in columns if column.kind == "date" for part in date_parts(column)]

    def numbers(columns: Sequence[Column]) -> list[Column]:
        return [column for column in columns if column.kind == "number"]

    yield Candidates([*left, *_as_days(numbers(left), right)], [*right, *_as_days(numbers(right), left)], "same")
    if numbers(right):
        yield Candidates(parts(left), numbers(right), "date_part")
    if numbers(left):
        yield Candidates(numbers(left), parts(right), "date_part")
    codes = [list(filter(_is_code, columns)) for columns in (left, right)]
    if all(codes):
        for trimming in TRIMMINGS:
            left_codes, right_codes = ([_trimmed(column, trimming) for column in columns] for columns in codes)
            yield Candidates(left_codes, right_codes, "digits", trimming)


def equal_in_links(left: Sequence[Column], right: Sequence[Column]) -> Iterator[Proposal]:
    for lefts, rights, form, trimming in ways_to_be_equal(left, right):
        if not lefts or not rights:
            continue
        right_keys = np.array([column.keys for column in rights])
        agreeing = np.array([((right_keys == column.keys) & (column.keys != 0)).sum(axis=1) for column in lefts])
        by_chance = equal_pairs([column.keys for column in lefts], list(right_keys)) / right_keys.shape[1]
        for i, j in np.argwhere(agreeing > by_chance + np.sqrt(by_chance) * 2).tolist():
            if form == "same" or lefts[i].is_derived or rights[j].is_derived:
                evidence, steps = of_keys(lefts[i].keys, rights[j].keys), TRIMMINGS.index(trimming) if trimming else 0
                yield Proposal(lefts[i], rights[j], form, evidence, steps=steps)


def starts(left: Column, right: Column) -> Iterator[Proposal]:
    """A column whose values have one length may be the start of the other, as an initial or a short postcode is."""
    for short, long in ((left, right), (right, left)):
        lengths = Counter(map(len, filter(None, short.texts)))
        ((length, count),) = lengths.most_common(1)
        if long.kind == "text" and short.kind != "date" and count >= NEARLY_ALL * lengths.total():
            sql, texts = f"left(cast({long.sql} as varchar), {length})", [text[:length] for text in long.texts]
            start = replace(long, sql=sql, label=f"the start of {long.label}", texts=texts)
            yield Proposal(*by_side(short, start), "start", of_keys(short.keys, start.keys))


def with_whole_dates(proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """A date whose year, month and day have all been paired is compared as one."""
    by_date: dict[tuple[str, str], dict[str, tuple[Column, Column]]] = {}
    for proposal in proposals:
        for part, other in ((proposal.left, proposal.right), (proposal.right, proposal.left)):
            if part.part and proposal.form == "date_part":
                by_date.setdefault((part.side, part.names[0]), {})[part.part] = part, other
    complete = [parts for parts in by_date.values() if len(parts) == len(DATE_PARTS)]
    merged = {column for parts in complete for pair in parts.values() for column in pair}
    yield from (proposal for proposal in proposals if proposal.left not in merged)
    for parts in complete:
        own, others = zip(*(parts[part] for part in DATE_PARTS), strict=True)
        date = replace(_as_date(own), names=own[0].names, label=own[0].names[0])
        pieces = _as_date(others)
        evidence = proposals[0].evidence and of_keys(date.keys, pieces.keys)
        yield Proposal(*by_side(date, pieces), "parts", evidence, FieldSpec(kind="date"))


def _as_days(numbers: Sequence[Column], others: Sequence[Column]) -> Iterator[Column]:
    """Numbers that would lie among the other table's dates, were they days. A field finds their origin for itself."""
    dates = [column for column in others if column.kind == "date"]
    for column, epoch in product(numbers, EPOCHS.values()):
        start = float(np.datetime64(epoch).astype(float))
        if any(
            max(abs(column.median + start - date.median), abs(column.spread - date.spread)) < date.spread / 2
            for date in dates
        ):
            yield column.computed(column.sql, column.label, column.numbers + start, "date")


def _as_date(parts: Sequence[Column]) -> Column:
    return replace(
        parts[0],
        names=tuple(part.names[0] for part in parts),
        sql=" || '-' || ".join(part.sql for part in parts),
        label=" + ".join(part.label for part in parts),
        texts=["-".join(row) if all(row) else "" for row in zip(*(part.texts for part in parts), strict=True)],
        part=None,
    )


def _is_code(column: Column) -> bool:
    if column.kind == "date":
        return False
    texts = list(filter(None, column.texts[:100]))
    written = "".join(texts)
    digits, letters = sum(map(str.isdigit, written)), sum(map(str.isalpha, written))
    return digits >= max(MIN_DIGITS * len(texts), letters) and not (column.values % 1).any()


def _trimmed(column: Column, trimming: Trimming) -> Column:
    pattern, start = re.compile(trimming.dropped), -(trimming.last or 0)
    texts = [pattern.sub("", text)[start:].lstrip("0") for text in column.texts]
    if texts == column.texts:
        return column
    sql = f"regexp_replace(cast({column.sql} as varchar), '{trimming.dropped}', '', 'g')"
    sql = f"right({sql}, {trimming.last})" if trimming.last else sql
    return replace(column, sql=sql, label=trimming.label.format(column.label), texts=texts)
