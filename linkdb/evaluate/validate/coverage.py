"""A reference of pairs, as a partner or none for each left record that it covers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from linkdb.stages.assess import Summary
from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.stages.read import ROW, Source, Table
from linkdb.run import Run
from linkdb.evaluate.validate.reference import is_sample, more_like_it, reference_name, reference_table

VERDICTS = ("decision", "match", "is_match", "label")


@dataclass(frozen=True)
class Coverage:
    sample: bool
    listed: int
    partnerless: int
    """The listed records that are said to have no partner."""


@contextmanager
def covered(run: Run, reference: Source | Run, sample: bool | None, encoding: str | None) -> Iterator[Coverage]:
    """Hold `validate_records` in the run's engine."""
    engine, name = run.engine, reference_name(reference)
    with reference_table(run, reference, encoding) as table:
        left, right = _id_columns(engine, table, name)
        engine.table("evaluate/validate/given", "validate_given", left=left, right=right)
        _match(engine, run.summary, name, "left", left)
        _match(engine, run.summary, name, "right", right)
        engine.table("evaluate/validate/listed", "validate_listed")
        engine.table("evaluate/compare/partners", "validate_partners", summary=run.summary)
        listed, partnerless, unlisted_links, torn, example = engine.rows("evaluate/validate/listing")[0]
        if torn:
            fault = f"the left id {example} has two different partners, or both a partner and none{more_like_it(torn)}"
            raise InputError(f"{name}: {fault}. Keep one row for each left record.")
        if sample is None:
            sample = is_sample(run.summary, reference, listed, partnerless, unlisted_links)
        engine.table("evaluate/validate/records", "validate_records", sample=sample)
        yield Coverage(sample and listed < run.summary.left.records, listed, partnerless)


def _id_columns(engine: Engine, table: Table, name: str) -> tuple[str, str]:
    left, right = table.column("left_id"), table.column("right_id")
    if len(table.types) < 2:
        raise InputError(f"{name} has one column. Give two: left_id and right_id.")
    first, second, *_ = table.types
    if not (left and right):
        if left not in (None, first) or right not in (None, second):
            raise table.no_column("right_id" if left else "left_id", "Name both, or make the ids the first two.")
        left, right = first, second
    for column in filter(None, map(table.column, VERDICTS)):
        if column not in (left, right) and engine.rows("evaluate/validate/verdicts", column=column)[0][0] > 1:
            fault = f"its column {column} suggests that only some rows are true pairs"
            raise InputError(f"{name}: {fault}. Keep only the true pairs, or drop that column if they all are.")
    return left, right


def _match(engine: Engine, summary: Summary, name: str, side: str, column: str) -> None:
    table = getattr(summary, side)
    engine.table("evaluate/validate/matched", f"validate_{side}", side=side, id=table.id)
    count, row, example = engine.rows("evaluate/validate/unknown", side=side)[0]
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
