"""The run's tables in a schema of a DuckDB database."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

import duckdb

from linkdb.engines import DuckDB
from linkdb.engines.templates import name, render
from linkdb.errors import InputError, cause
from linkdb.model.model import Model
from linkdb.model.summary import Summary
from linkdb.stages.read.relations import streamed
from linkdb.stages.write.macros import MACROS, MARK, macros
from linkdb.stages.write.meanings import comments, mark
from linkdb.stages.write.tables import TABLES

RESULTS = tuple(table for table in TABLES if not table.endswith("_rows"))


def tables_to_write(schema: str, others: Collection[str], has_people: bool, also: Collection[str] = ()) -> list[str]:
    """`others` are in the schema, and are not linkdb's. `people` is so common a name that it gives way to them."""
    for name_taken in sorted({*RESULTS, *also}.intersection(others)):
        raise InputError(f"{schema}.{name_taken} is not as linkdb made it, and would be lost. Choose another schema.")
    return [*RESULTS, "people"] if has_people and "people" not in others else [*RESULTS]


class Schema:
    """A `Destination`, such as `linkage`, or `lake.linkage` in an attached database."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, schema: str) -> None:
        self.connection, self.label = connection, schema
        database, _, self.schema = schema.rpartition(".")
        with self._refusing():
            found = connection.execute(render("stages/write/database", database=database)).fetchall()
            if not found or found[0][1]:
                fault = "read-only" if found else "not attached"
                raise InputError(f"The database of the schema {schema} is {fault}. Choose another schema.")
            self.database = found[0][0]

    def check(self) -> None:
        with self._refusing():
            self._tables(has_people=False)

    def write(self, engine: DuckDB, model: Model, summary: Summary) -> None:
        """Rows are streamed, so nothing is made there but the results."""
        place, source = f"{name(self.database)}.{name(self.schema)}", f"linkdb_{uuid4().hex}"
        with self._refusing(), self._transaction():
            tables = self._tables(engine.is_published("people"))
            self.connection.execute(f"create schema if not exists {place}")
            for table in tables:
                rows, columns = streamed(engine.connection.table(table))
                self.connection.register(source, rows)
                try:
                    self.connection.execute(
                        f"create or replace table {place}.{table} as select {columns} from {source}"
                    ).fetchall()
                finally:
                    with suppress(duckdb.Error):  # in an aborted transaction, whose rollback removes it
                        self.connection.unregister(source)
                self.connection.execute(";".join(comments(place, table, engine.columns(table))))
            # A macro that named its own database would fail once that file had another name.
            read = place if "." in self.label else name(self.schema)
            self.connection.execute(";".join(macros(engine, model, summary, f"{place}.", f"{read}.")))

    def _tables(self, has_people: bool) -> list[str]:
        held = self.connection.execute(render("stages/write/in_schema", database=self.database, schema=self.schema))
        others = {
            thing
            for thing, comment, width in held.fetchall()
            if (width is None) == (thing in MACROS) and not comment.endswith(MARK if width is None else mark(width))
        }
        return tables_to_write(self.label, others, has_people, also=MACROS)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """The caller's, if one is open: a second `begin` would abort it."""
        first, second = (self.connection.execute("select txid_current()").fetchall() for _ in range(2))
        if first == second:
            yield
            return
        self.connection.begin()
        try:
            yield
            self.connection.commit()
        except BaseException:
            with suppress(duckdb.TransactionException):  # a commit that fails has rolled back
                self.connection.rollback()
            raise

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            raise InputError(
                f"The schema {self.label} cannot be written: {cause(error)}. Try again, or choose another schema."
            ) from None
