"""What the page needs to tell whether a file of decisions is about this run's records."""

import zlib

from linkdb.engines import Table
from linkdb.model.spec import KEY, ROW, Value
from linkdb.runs.results import Results

MOST_CHECKSUMS = 250_000
"""For one table. Each adds 11 bytes to the page."""


class KnownIds(Value, frozen=True):
    named: list[tuple[str, str | None]]
    """The ids on the page or in earlier decisions, each with its plain spelling unless another record shares that."""
    checksums: list[int] | None
    """Of all the table's ids, so that the page need not list records that it does not show."""


class Identity(Value, frozen=True):
    stamp: str
    """The same for any run on the same records, in any order."""
    ids: list[KnownIds]
    """For each table. A run of `dedupe` has one."""
    sources: list[tuple[str, bool]]
    """Each of several inputs to `dedupe`, and whether it is free of duplicates. The longest name is first."""


def identify(run: Results, pairs: list[Table]) -> Identity:
    """`pairs` are all that the page names."""
    data, duplicates = run.scorer().data, run.model.relation.is_dedupe
    tables = [data.left] if duplicates else [data.left, data.right]
    columns = {table.side: [run.summary.ids[table.side], *sorted(table.types.keys() - {ROW})] for table in tables}
    stamp = run.engine.rows("present/review/stamp", columns=columns)[0][0]
    sources = run.engine.rows("present/review/sources") if run.summary.left.id == KEY else []
    return Identity(
        f"data-{stamp}",
        [_known_ids(run, pairs, table.side, table.rows, duplicates) for table in tables],
        [(source, source in run.spec.unique) for (source,) in sources],
    )


def _known_ids(run: Results, pairs: list[Table], side: str, records: int, duplicates: bool) -> KnownIds:
    ids, places = run.scorer().data.ids_of(side), ("left", "right") if duplicates else (side,)
    named = run.engine.rows("present/review/named_ids", ids=ids, pairs=pairs, side=side, places=places)
    if records > MOST_CHECKSUMS:
        return KnownIds(named, None)
    all_ids = run.engine.rows("present/review/all_ids", ids=ids, side=side)
    return KnownIds(named, sorted(zlib.crc32(id.encode()) for (id,) in all_ids))
