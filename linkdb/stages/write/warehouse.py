"""The run's tables in a schema of another database, through ADBC."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any

lazy import pyarrow as pa

from linkdb.engines import DuckDB
from linkdb.engines.adbc import Database, committing, execute, is_postgresql
from linkdb.engines.templates import literal, name, render
from linkdb.errors import InputError
from linkdb.model.model import Model
from linkdb.model.summary import Summary
from linkdb.stages.write.meanings import comments
from linkdb.stages.write.schema import tables_to_write

MADE = "linkdb_tables"
"""It lists the tables that linkdb made, with their columns. Not every database has comments to mark them with."""
LISTED = ("table_name", "column_name", "data_type")
PORTABLE = ("BOOLEAN", "SMALLINT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "VARCHAR", "BLOB", "DATE", "TIMESTAMP")
WIDENED = {
    **{"TINYINT": "SMALLINT", "UTINYINT": "SMALLINT", "USMALLINT": "INTEGER", "UINTEGER": "BIGINT"},
    **dict.fromkeys(("TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"), "TIMESTAMP"),
}
IN_POSTGRESQL = (
    *("TIMESTAMP WITH TIME ZONE", "TIME", "INTERVAL", "DECIMAL", "UUID"),
    *("SMALLINT[]", "INTEGER[]", "BIGINT[]", "DOUBLE[]", "VARCHAR[]"),
)
"""Any other type travels as text."""
LONGEST_NAME = 63
BATCH = 20_000


class Warehouse:
    """A `Destination`."""

    def __init__(self, database: Database, schema: str) -> None:
        self.database, self.schema = database, schema

    def check(self) -> None:
        with self._connected() as connection:
            _Writer(connection, self.schema).tables(has_people=False)

    def write(self, engine: DuckDB, model: Model, summary: Summary) -> None:
        with self._connected() as connection, committing(connection):
            if is_postgresql(connection):  # two runs at once would each delete only the rows that they saw
                execute(connection, f"select 1 from pg_advisory_xact_lock(hashtext({literal(self.schema)}))")
            _Writer(connection, self.schema).write(engine)

    def _connected(self) -> AbstractContextManager[Any]:
        return self.database.connected("cannot be written", "Its tables are as they were.")


class _Writer:
    def __init__(self, connection: Any, schema: str) -> None:
        self.connection, self.schema, self.is_postgresql = connection, schema, is_postgresql(connection)
        schemas = [each["db_schema_name"] for each in _schemas(connection, depth="db_schemas")]
        self.exists = schema in schemas or "" in schemas
        # SQLite has no schemas. Its driver calls `main`, and each attached database, a catalogue.
        self.level = "catalog" if "" in schemas else "db_schema"
        found = _schemas(connection, depth="all", **{f"{self.level}_filter": schema})
        if not found and self.level == "catalog":
            raise InputError(f'This database has no schemas, and none is attached as {schema}. Give schema="main".')
        self.held = {
            # Other databases may take `Links` for `links`.
            table["table_name"] if self.is_postgresql else table["table_name"].lower(): {
                column["column_name"] for column in table["table_columns"]
            }
            for each in found
            if each["db_schema_name"] in (schema, "")
            for table in each["db_schema_tables"]
        }
        self.made = self._made()

    def tables(self, has_people: bool) -> list[str]:
        """Those to write."""
        others = self.held.keys() - self.made.keys() - ({MADE} if self.held.get(MADE) == set(LISTED) else set())
        return tables_to_write(self.schema, others, has_people, also=[MADE])

    def write(self, engine: DuckDB) -> None:
        tables = self.tables(engine.is_published("people"))
        if not self.exists:
            execute(self.connection, f"create schema {name(self.schema)}")
        for table in tables:
            self._replace(engine, table)
        listed = [(table, *column) for table, types in self.made.items() for column in types.items()]
        execute(self.connection, f"drop table if exists {self._place(MADE)}")
        self._ingest(MADE, pa.table(list(map(list, zip(*listed, strict=True))), LISTED), "create")

    def _made(self) -> dict[str, dict[str, str]]:
        """The types of each table that still has the columns that linkdb gave it."""
        listed: dict[str, dict[str, str]] = {}
        if self.held.get(MADE) == set(LISTED):
            with self.connection.cursor() as cursor:
                for table, column, kind in cursor.execute(f"select * from {self._place(MADE)}").fetchall():
                    listed.setdefault(table, {})[column] = kind
                if self.is_postgresql:  # a copy that the user made has the columns too, but not the comment
                    marked = cursor.execute(render("stages/write/marked", schema=self.schema)).fetchall()
                    listed = {table: listed[table] for (table,) in marked if table in listed}
        return {table: types for table, types in listed.items() if self.held.get(table) == set(map(self._kept, types))}

    def _replace(self, engine: DuckDB, table: str) -> None:
        """A table that keeps its columns is emptied and filled, so that the views and grants on it stay."""
        types = engine.types(engine.public(table))
        sent = {column: self._sent_as(kind) for column, kind in types.items()}
        rows = engine.connection.sql(render("stages/write/sent", table=table, types=sent))
        if self.made.get(table) == types:
            execute(self.connection, f"delete from {self._place(table)}")
        else:
            execute(self.connection, f"drop table if exists {self._place(table)}")
            self._ingest(table, rows.limit(0).to_arrow_reader(), "create")
            for statement in self._finishing(table, types) if self.is_postgresql else ():
                execute(self.connection, statement)
        self._ingest(table, rows.to_arrow_reader(BATCH), "append")
        self.made[table] = types

    def _sent_as(self, kind: str) -> str:
        is_known = kind in PORTABLE or (self.is_postgresql and kind.partition("(")[0] in IN_POSTGRESQL)
        return kind if is_known and not kind.endswith(")[]") else WIDENED.get(kind, "VARCHAR")

    def _finishing(self, table: str, types: Mapping[str, str]) -> Iterator[str]:
        """The driver cannot make a column of these types, but can fill one."""
        for column, kind in types.items():
            if kind in ("UUID", "JSON"):
                yield f"alter table {self._place(table)} alter {name(column)} type {kind} using null"
        yield from comments(name(self.schema), table, list(types))

    def _ingest(self, table: str, rows: pa.RecordBatchReader | pa.Table, mode: str) -> None:
        with self.connection.cursor() as cursor:
            cursor.adbc_ingest(table, rows, mode, **{f"{self.level}_name": self.schema})

    def _kept(self, column: str) -> str:
        """PostgreSQL cuts a longer name short."""
        return column.encode()[:LONGEST_NAME].decode(errors="ignore") if self.is_postgresql else column

    def _place(self, table: str) -> str:
        return f"{name(self.schema)}.{name(table)}"


def _schemas(connection: Any, **options: str) -> list[dict[str, Any]]:
    catalogues = connection.adbc_get_objects(**options).read_all().to_pylist()
    return [schema for catalogue in catalogues for schema in catalogue["catalog_db_schemas"]]
