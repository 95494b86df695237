"""A reference of pairs, as a partner or none for each left record that it covers."""

from dataclasses import dataclass

from linkdb.engines import DuckDB, Table
from linkdb.errors import InputError
from linkdb.evaluate.validate.reference import is_sample, more_like_it, read_reference, reference_name
from linkdb.model.spec import ROW
from linkdb.model.summary import Summary
from linkdb.runs.results import Results
from linkdb.stages.read import InputTable, Source

VERDICTS = ("decision", "match", "is_match", "label")
"""Columns that may say which rows of a file of pairs are true."""


@dataclass(frozen=True)
class Coverage:
    records: Table
    """Each covered left record, with its partner in the run and in the reference."""
    sample: bool
    listed: int
    partnerless: int
    """The listed records that are said to have no partner."""


def coverage_of(run: Results, reference: Source | Results, sample: bool | None, encoding: str | None) -> Coverage:
    engine, name = run.engine, reference_name(reference)
    table = read_reference(run, reference, encoding)
    left, right = _id_columns(engine, table, name)
    given = engine.table("evaluate/validate/given", rows=table.table, left=left, right=right)
    lefts = _matched(engine, run.summary, given, name, "left", left)
    rights = _matched(engine, run.summary, given, name, "right", right)
    pairs = engine.table("evaluate/validate/listed", lefts=lefts, rights=rights, by_person=bool(run.summary.people))
    partners = engine.table("evaluate/bias/partners", summary=run.summary)
    row = engine.rows("evaluate/validate/listing", partners=partners, listed=pairs)[0]
    listed, partnerless, unlisted_links, conflicts, example = row
    if conflicts:
        fault = f"the left id {example} has two different partners, or both a partner and none{more_like_it(conflicts)}"
        raise InputError(f"{name}: {fault}. Keep one row for each left record.")
    if sample is None:
        sample = is_sample(run.summary, reference, listed, partnerless, unlisted_links)
    records = engine.table("evaluate/validate/records", partners=partners, listed=pairs, sample=sample)
    return Coverage(records, sample and listed < run.summary.left.records, listed, partnerless)


def _id_columns(engine: DuckDB, table: InputTable, name: str) -> tuple[str, str]:
    left, right = table.column("left_id"), table.column("right_id")
    if len(table.types) < 2:
        raise InputError(f"{name} has one column. Give two: left_id and right_id.")
    first, second, *_ = table.types
    if not (left and right):
        if left not in (None, first) or right not in (None, second):
            raise table.no_column("right_id" if left else "left_id", "Name both, or make the ids the first two.")
        left, right = first, second
    for column in map(table.column, VERDICTS):
        if column in (None, left, right):
            continue
        ((different_values,),) = engine.rows("evaluate/validate/verdicts", rows=table.table, column=column)
        if different_values > 1:
            fault = f"its column {column} suggests that only some rows are true pairs"
            raise InputError(f"{name}: {fault}. Keep only the true pairs, or drop that column if they all are.")
    return left, right


def _matched(engine: DuckDB, summary: Summary, given: Table, name: str, side: str, column: str) -> Table:
    """The record that each row names on one side."""
    table = getattr(summary, side)
    matched = engine.table(
        "evaluate/validate/matched", given=given, side=side, id=table.id, by_person=bool(summary.people)
    )
    count, row, example = engine.rows("evaluate/validate/unknown", matched=matched, side=side)[0]
    if count and example is None:
        raise InputError(
            f"{name}: row {row} has no {column}{more_like_it(count)}. Give each row a left id, or remove it."
        )
    if count:
        ids = "row number" if table.id == ROW else table.id
        fault = (
            f"the {column} {example!r} in row {row} is not the {ids} of a record in {table.name}{more_like_it(count)}"
        )
        raise InputError(f"{name}: {fault}. Check that it is about these tables, with the left id first.")
    return matched
