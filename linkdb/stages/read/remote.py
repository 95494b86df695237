"""Copy a table or a query of another database, in Arrow batches."""

import re
from typing import Any

import duckdb

from linkdb.engines import DuckDB, Table
from linkdb.engines.adbc import is_postgresql
from linkdb.engines.templates import name, render
from linkdb.errors import InputError, cause
from linkdb.stages.read.relations import QUERY, Remote
from linkdb.stages.read.storing import Stored

IDENTIFIER = r'(\w+|"[^"]+")'
TABLE_NAME = re.compile(rf"{IDENTIFIER}(\.{IDENTIFIER}){{0,2}}")
PLAIN_ARRAYS = ("_int2", "_int4", "_int8", "_float8", "_text", "_varchar")
DECIMAL_WIDTHS = (18, 38)


def store_remote(engine: DuckDB, remote: Remote) -> Stored:
    query, remedy = _query(remote), "Check the name or query, and that you may connect and read it."
    with remote.database.connected("cannot be read", remedy) as connection, connection.cursor() as cursor:
        if remote.database.url:
            cursor.execute("set transaction read only")
        as_text: dict[int, str] = {}
        if is_postgresql(connection):
            # Any error aborts the caller's transaction, and the driver cannot go back to a savepoint.
            if (table_name := _table_name(remote)) and not _exists(cursor, table_name):
                raise InputError(f"{remote} cannot be read: the table {table_name} does not exist. Check its name.")
            fields = cursor.adbc_execute_schema(f"select * from ({query}\n) as given")
            columns = [(each.name, each.metadata[b"POSTGRESQL:type"].decode()) for each in fields]
            as_text = {i: kind for i, (_, kind) in enumerate(columns) if _is_garbled(kind, fields[i].type)}
            query = render("stages/read/remote", query=query, columns=columns, as_text=as_text)
        batches = cursor.execute(query).fetch_record_batch()
        header = batches.schema.names
        try:
            table = engine.copy_in(batches)
        except duckdb.Error as error:
            raise InputError(f"{remote} cannot be read to its end: {cause(error)}. {remedy}") from None
    names = engine.columns(table)
    types = {names[i]: _decimal(engine, table, names[i]) for i, kind in as_text.items() if kind in ("numeric", "money")}
    selected = render("stages/read/recast", types=types) if types else "*"
    return Stored(
        engine.table("stages/read/stored", query=f"select {selected} from {table}", width=len(header)), header
    )


def _query(remote: Remote) -> str:
    if not remote.text:
        raise InputError(f"{remote} names no table. Add one, or a query, as in {remote}::patients.")
    return f"select * from {table}" if (table := _table_name(remote)) else remote.text.rstrip("; \n")


def _table_name(remote: Remote) -> str | None:
    if QUERY.match(remote.text):
        return None
    return remote.text if TABLE_NAME.fullmatch(remote.text) else name(remote.text)


def _exists(cursor: Any, table: str) -> bool:
    return bool(cursor.execute("select to_regclass($1) is not null", [table]).fetchall()[0][0])


def _is_garbled(kind: str, arrow_type: Any) -> bool:
    """Whether the driver would give other values than the server holds. An array's type starts with an underscore."""
    if kind.startswith("_"):
        return kind not in PLAIN_ARRAYS
    return kind in ("money", "oid") or getattr(arrow_type, "extension_name", None) == "arrow.opaque"


def _decimal(engine: DuckDB, table: Table, column: str) -> str:
    """A type that holds a column's numbers exactly."""
    ((whole, scale, is_finite),) = engine.rows("stages/read/digits", table=table, column=column)
    widths = [width for width in DECIMAL_WIDTHS if whole + scale <= width]
    return f"decimal({widths[0]}, {scale})" if widths and is_finite else "varchar"
