"""What an update adds, changes and removes."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import numpy as np

from linkdb.engines import Table
from linkdb.engines.templates import literal
from linkdb.errors import InputError, advising, cause
from linkdb.model.spec import KEY, ROW
from linkdb.runs.index.arrivals import as_the_run_has_them
from linkdb.runs.index.stored import Index, is_stacked
from linkdb.runs.results import Results
from linkdb.stages.prepare.ids import find_id
from linkdb.stages.prepare.pairing import SOURCE_COLUMNS
from linkdb.stages.read import InputTable, Source, describe, read

Removals = Source | Sequence[object]
OWN_IDS = "Give each record an id of its own."


@dataclass(frozen=True)
class Batch:
    rows: Table
    """The new records and the changed ones, with new numbers, as `left_rows` would hold them."""
    gone: Table
    """The records that are replaced, and those that are removed."""
    removed: int
    unchanged: int
    left_out: tuple[str, ...]
    """The given columns that the run does not have."""
    new_sources: tuple[str, ...]
    last_record: int
    """The highest number that a record has now had."""

    @property
    def changed(self) -> int:
        return self.gone.size - self.removed


def take_batch(
    run: Results, index: Index, tables: Sequence[InputTable], remove: Removals | None, source: str | None
) -> Batch:
    """Where two of the tables give a record, the later one counts."""
    engine, id, held = run.engine, run.summary.left.id, run.input_table("left")
    if source and not is_stacked(run):
        raise InputError(f"{run.path} was made from one table, so its records have no source. Drop --source.")
    arrived, last_record = engine.store("no_rows", "from left_rows limit 0"), index.state.last_record
    left_out: list[str] = []
    sources: list[str] = []
    for table in (table for table in tables if table.rows):
        arrived, unknown = _arrived(run, index, table, source or table.label, arrived, last_record)
        last_record += table.rows
        left_out += [name for name in unknown if name not in left_out]
        sources.append(source or table.label)
    rows = engine.table("runs/index/changed_rows", arrived=arrived, columns=held.types, id=id)

    unwanted = _unwanted(run, remove)
    for fault, example in engine.rows("runs/index/removal_faults", unwanted=unwanted, arrived=arrived, id=id):
        remedy = "Write it as source:id, or take" if is_stacked(run) else "Take"
        raise InputError(f"The record {example} cannot be removed, since {fault}. {remedy} it off the list.")
    gone = engine.table("runs/index/gone", rows=rows, unwanted=unwanted, id=id)
    if gone.size == run.summary.left.records and not rows.size:
        raise InputError(f"That would remove every record. Delete {run.path} instead.")
    new_sources = tuple(each for each in dict.fromkeys(sources) if _is_new_source(run, each))
    return Batch(rows, gone, unwanted.size, arrived.size - rows.size, tuple(left_out), new_sources, last_record)


def _arrived(
    run: Results, index: Index, given: InputTable, source: str, earlier: Table, last_record: int
) -> tuple[Table, list[str]]:
    """The earlier records with those of the table, and its columns that the run does not have."""
    engine, id, held = run.engine, run.summary.left.id, run.input_table("left")
    if id not in (ROW, KEY) and not given.column(id):
        raise given.no_column(id, "Give each record its id, as the run's have.")
    with advising(OWN_IDS):
        own_id = find_id(engine, given, given, run.spec.ids.left if is_stacked(run) else id, ())
    table, values = as_the_run_has_them(run, index, given, source, is_partial=False)
    try:
        rows = engine.table(
            "runs/index/arrived",
            rows=table.table,
            values=values,
            types=held.types,
            after=last_record,
            source=source if is_stacked(run) else None,
            own_id=own_id,
        )
    except (duckdb.ConversionException, duckdb.InvalidInputException) as error:
        raise InputError(f"{given.label} does not fit the run's columns: {cause(error)}. Mend that value.") from None
    if id != ROW:  # 7 and 007 are one id in a column of integers
        converted = describe(engine, "left", given.label, rows)
        with advising(OWN_IDS):
            find_id(engine, converted, converted, id, ())
    absent = [name for name in held.types if name not in (*values, KEY, *SOURCE_COLUMNS)]
    both = engine.table("runs/index/overlaid", earlier=earlier, later=rows, absent=absent, columns=held.types, id=id)
    return both, [name for name in table.types if not held.column(name) and name != own_id]


def _is_new_source(run: Results, source: str) -> bool:
    return is_stacked(run) and not run.engine.execute(f"from clusters where source = {literal(source)} limit 1")


def _unwanted(run: Results, remove: Removals | None) -> Table:
    """One row for each id, as text."""
    engine = run.engine
    if remove is None or isinstance(remove, list | tuple | set | range):
        listed = engine.copy_in({"id": np.array([str(id) for id in remove or ()], str)})
        return engine.table("runs/index/unwanted", rows=listed, id="id", source=None)
    table = read(engine, remove, "removals", may_be_empty=True)
    if not (id := table.column(run.summary.left.id) or table.column("id")):
        raise table.no_column("id", "Give a table with a header, and the id of a record in each row.")
    source = table.column("source") if is_stacked(run) else None
    return engine.table("runs/index/unwanted", rows=table.table, id=id, source=source)
