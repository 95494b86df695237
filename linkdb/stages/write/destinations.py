"""The databases that can take a run's tables."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Protocol

import duckdb

from linkdb.engines import DuckDB
from linkdb.engines.adbc import Database, is_adbc, is_url
from linkdb.engines.duck import connect
from linkdb.errors import InputError, cause
from linkdb.model.model import Model
from linkdb.model.summary import Summary
from linkdb.stages.read.sources import DATABASE, is_a, split_source
from linkdb.stages.write.schema import Schema
from linkdb.stages.write.warehouse import Warehouse


class Destination(Protocol):
    def check(self) -> None:
        """Refuse it, before any work, if something that linkdb did not make would be lost."""

    def write(self, engine: DuckDB, model: Model, summary: Summary) -> None:
        """All of the tables or none."""


def on_callers_connection(connection: Any, schema: str) -> Destination:
    is_known = is_adbc(connection) or isinstance(connection, duckdb.DuckDBPyConnection)
    if not is_known or not isinstance(schema, str) or not schema.strip():
        raise InputError('A schema needs a name and a connection, as in connection=con, schema="linkage".')
    if is_adbc(connection):
        return Warehouse(Database(f"The schema {schema}", connection=connection), schema)
    return Schema(connection, schema)


def named_by(output: str | os.PathLike[str]) -> Destination | None:
    """If the output is a schema, as in `warehouse.duckdb::linkage` or `postgresql://host/database::linkage`."""
    if is_url(output):
        database, schema = Database.at(str(output))
        if not schema:
            raise InputError(f"{database.label} names no schema. Add one, as in {database.label}::linkage.")
        return Warehouse(database, schema)
    path, part = split_source(output)
    return _InFile(path, part) if part and is_a(path, DATABASE) else None


class _InFile:
    """A schema of a DuckDB file. The file is open only for a moment, since an input may be in it too."""

    def __init__(self, path: Path, schema: str) -> None:
        self.path, self.schema = path, schema

    def check(self) -> None:
        if self.path.exists():
            with self._opened() as schema:
                schema.check()
        elif not os.access(self.path.parent, os.W_OK):
            raise InputError(f"{self.path} cannot be made in {self.path.parent}. Choose another output with -o.")

    def write(self, engine: DuckDB, model: Model, summary: Summary) -> None:
        with self._opened() as schema:
            schema.write(engine, model, summary)

    @contextmanager
    def _opened(self) -> Iterator[Schema]:
        try:
            connection = connect(self.path.resolve(), read_only=False)
        except duckdb.Error as error:
            raise InputError(
                f"{self.path} cannot be written: {cause(error)}. Close any program that has it open."
            ) from None
        with closing(connection):
            yield Schema(connection, self.schema)
