"""Rows that live on another connection."""

import re
from dataclasses import dataclass
from typing import Any

import duckdb

from linkdb.engines.adbc import Database, is_adbc, is_url
from linkdb.engines.templates import render
from linkdb.errors import InputError, cause
from linkdb.stages.read.sources import ENDINGS, is_a, locate, split_source

QUERY = re.compile(r"\(|(select|from|with)\s", re.IGNORECASE)
NOT_IN_ARROW = re.compile(r"U?HUGEINT|BIGNUM|UUID|ENUM|BIT|JSON|TIME WITH")


@dataclass(frozen=True, eq=False)
class Named:
    """A table or view, under the name that the caller gave."""

    name: str
    relation: duckdb.DuckDBPyRelation

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Remote:
    """A table's name or a query, in a database that ADBC reaches."""

    database: Database
    text: str

    def __str__(self) -> str:
        return self.database.label


def streamed(relation: duckdb.DuckDBPyRelation) -> tuple[Any, str]:
    """The rows as an Arrow stream, and the select list that gives their types back. Those it lacks travel as text."""
    types = zip(relation.columns, map(str, relation.types), strict=True)
    lacking = {column: sql_type for column, sql_type in types if NOT_IN_ARROW.match(sql_type)}
    if not lacking:
        return relation.__arrow_c_stream__(), "*"
    as_text = relation.select(render("stages/read/recast", types=dict.fromkeys(lacking, "varchar")))
    return as_text.__arrow_c_stream__(), render("stages/read/recast", types=lacking)


def on_connection(connection: Any, source: Any) -> Any:
    """Text as the table, view or query that it is there, or else as a file. None of this can abort a transaction."""
    if is_url(source):
        return Remote(*Database.at(source))
    if connection is None or not isinstance(source, str):
        return source
    if is_adbc(connection):
        names_a_file = not QUERY.match(source) and is_a(split_source(source)[0], ENDINGS) and locate(source)[0]
        return source if names_a_file else Remote(Database(source, connection=connection), source.strip())
    if not isinstance(connection, duckdb.DuckDBPyConnection):
        raise InputError(f"The connection cannot be a {type(connection).__name__}. Give a DuckDB or ADBC connection.")
    text = source.strip()
    is_query = QUERY.match(text) or text.startswith(("--", "/*"))
    try:
        if not is_query:
            is_file = locate(source)[0] and not _holds(connection, text)
            return source if is_file else Named(text, connection.table(text))
        if [statement.type for statement in connection.extract_statements(text)] != [duckdb.StatementType.SELECT]:
            raise InputError("An input must be a table, a view or one query. Give a single select.")
        return connection.sql(text)
    except duckdb.Error as error:
        what = "A query" if is_query else source
        raise InputError(f"{what} cannot be read on the connection: {cause(error)}. Check it there.") from None


def _holds(connection: duckdb.DuckDBPyConnection, table: str) -> bool:
    """DuckDB would read a file of this name too, and guess its types."""
    names = connection.execute("select table_name from information_schema.tables").fetchall()
    return table.rpartition(".")[2].strip('"').casefold() in {each.casefold() for (each,) in names}
