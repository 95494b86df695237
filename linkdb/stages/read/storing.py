"""Copy one file or object into a table whose columns are c0, c1 and so on."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from linkdb.engines import DuckDB, Table
from linkdb.engines.duck import connect
from linkdb.engines.templates import render
from linkdb.errors import InputError, cause
from linkdb.stages.read.delimited import check_quotes, copied_query, direct_query
from linkdb.stages.read.formats import json_query, parquet_query, sheet_query
from linkdb.stages.read.relations import QUERY, streamed
from linkdb.stages.read.sources import DATABASE, ENDINGS, JSON_LINES, PARQUET, STATISTICAL, TEXT, WORKBOOK, is_a
from linkdb.stages.read.statistical import statistical_frame


class Stored(NamedTuple):
    table: Table
    header: list[str]


def store_file(engine: DuckDB, path: Path, part: str | None, encoding: str) -> Stored:
    if not is_a(path, ENDINGS):
        raise InputError(f"{path}: linkdb reads files that end in {', '.join(ENDINGS)}. Save it as one of those.")
    if part and not is_a(path, WORKBOOK + DATABASE):
        raise InputError(f"{path} has no sheets or tables to choose from. Leave out ::{part}.")
    try:
        if is_a(path, TEXT):
            stored = _store_text(engine, path, encoding)
            check_quotes(engine, stored.table, path, encoding)
            return stored
        if is_a(path, PARQUET):
            return _store(engine, parquet_query(engine, path))
        if is_a(path, JSON_LINES):
            return _store(engine, *json_query(engine, path))
        if is_a(path, WORKBOOK):
            with engine.scratch(".csv") as scratch:
                return _store(engine, *sheet_query(path, part, scratch))
        if is_a(path, STATISTICAL):
            return store_object(engine, statistical_frame(path), str(path))
        return _store_from_database(engine, path, part)
    except (duckdb.Error, OSError) as error:
        if is_a(path, DATABASE):
            remedy = "Check the name or query, and that no program has the file open"
        else:
            remedy = "Check that the file is whole, and is what its ending says"
        raise InputError(f"{path} cannot be read: {cause(error)}. {remedy}.") from None


def store_object(engine: DuckDB, source: Any, label: str) -> Stored:
    columns = "*"
    if type(source).__module__.startswith("polars.") and hasattr(source, "lazy"):
        source = source.lazy().collect().__arrow_c_stream__()
    elif isinstance(source, duckdb.DuckDBPyRelation):
        try:
            source, columns = streamed(source)  # a relation cannot be read from another connection
        except duckdb.Error as error:
            raise InputError(f"{label} cannot be read: {cause(error)}. Check it on its own connection.") from None
    elif hasattr(source, "reset_index") and hasattr(source, "columns"):
        source = source.reset_index([level for level in source.index.names if level and level not in source.columns])
    try:
        try:
            engine.cursor.register("source", source)
        except duckdb.InvalidInputException, TypeError:
            kinds = "a path, a pandas, Polars or Arrow table, or a DuckDB relation"
            raise InputError(f"{label} cannot be read from this {type(source).__name__}. Give {kinds}.") from None
        return _store(engine, f"select {columns} from source")
    except duckdb.Error as error:
        raise InputError(f"{label}: {cause(error)}. Mend or drop the column at fault.") from None
    finally:
        engine.cursor.unregister("source")


def _store_text(engine: DuckDB, path: Path, encoding: str) -> Stored:
    """DuckDB reads a plain file itself, since a copy through Python takes over four times the CPU.

    On a million rows that is 4.4 seconds against 1.0.
    """
    with suppress(duckdb.Error):  # the copy mends the layout, or names the line at fault
        if direct := direct_query(path, encoding):
            return _store(engine, *direct)
    with engine.scratch(".csv") as scratch:
        return _store(engine, *copied_query(path, encoding, scratch))


def _store_from_database(engine: DuckDB, path: Path, part: str | None) -> Stored:
    """On a connection of its own, a query can change nothing and read no other file."""
    with path.open("rb") as file:
        if file.read(6) == b"SQLite":
            raise InputError(f"{path} is a SQLite database, not a DuckDB one. Export the table as CSV.")
    with closing(connect(path.resolve())) as database:
        database.execute("set timezone = 'UTC'; set enable_external_access = false")
        if part and QUERY.match(part):
            if [statement.type for statement in database.extract_statements(part)] != [duckdb.StatementType.SELECT]:
                raise InputError(f"{path}: what follows :: must be a table or one query. Give a single select.")
            return store_object(engine, database.sql(part), str(path))
        tables = database.execute(render("stages/read/tables")).fetchall()
        names = [table if schema == "main" else f"{schema}.{table}" for schema, table in tables]
        chosen = [
            (schema, table)
            for (schema, table), short in zip(tables, names, strict=True)
            if not part or part.casefold() in (short.casefold(), f"{schema}.{table}".casefold())
        ]
        if len(chosen) != 1:
            fault = "several tables" if chosen else f"no table {part or ''}".strip()
            raise InputError(f"{path} has {fault}. It holds {', '.join(names) or 'none'}. Name one: {path}::TABLE.")
        relation = database.sql(render("stages/read/table", schema=chosen[0][0], table=chosen[0][1]))
        return store_object(engine, relation, str(path))


def _store(engine: DuckDB, query: str, header: list[str] | None = None) -> Stored:
    header = header or engine.cursor.sql(query).columns
    return Stored(engine.table("stages/read/stored", query=query, width=len(header)), header)
