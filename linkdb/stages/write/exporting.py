"""A public table as a CSV, Parquet or Excel file."""

from collections.abc import Callable
from pathlib import Path

from linkdb.engines import DuckDB
from linkdb.engines.templates import literal, render
from linkdb.stages.write.workbook import write_workbook

TABLE_ENDINGS = (".csv", ".parquet", ".xlsx")
ID_COLUMNS = ("left_id", "right_id", "id", "cluster", "nearest", "runner_up", "record")
TOO_WIDE = ("HUGEINT", "UHUGEINT", "BIGNUM")
"""Parquet has no such integers, and DuckDB would round them to doubles."""


def table_writer(engine: DuckDB, table: str) -> Callable[[Path], object]:
    """The path's ending picks the format."""

    def write(path: Path) -> None:
        relation = engine.connection.table(table)
        types = dict(zip(relation.columns, map(str, relation.types), strict=True))
        is_workbook = path.suffix == ".xlsx"
        as_text = [column for column in types if column in ID_COLUMNS and (is_workbook or types[column] in TOO_WIDE)]
        query = render("stages/write/exported", table=table, columns=list(types), as_text=as_text)
        if is_workbook:
            write_workbook(engine, query, path)
        else:
            engine.execute(f"copy ({query}) to {literal(str(path))} (format {path.suffix.removeprefix('.')})")

    return write
