"""The run as a DuckDB file."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from linkdb.engines import DuckDB
from linkdb.engines.duck import connect
from linkdb.engines.templates import literal, render
from linkdb.errors import InputError, cause
from linkdb.stages.write.findings import FINDINGS
from linkdb.stages.write.macros import INDEX_MACROS, MACROS, MARK
from linkdb.stages.write.meanings import comments
from linkdb.stages.write.tables import INDEX_TABLES, RECORD_TABLES, TABLES

STORED = (*TABLES, *FINDINGS)
OPTIONAL = (*INDEX_TABLES, *RECORD_TABLES)
OUR_MACROS = {"macros": [*MACROS, *INDEX_MACROS], "mark": MARK}


def write_run(engine: DuckDB, path: Path, statements: Iterable[str]) -> None:
    """The `statements` make its macros."""
    with attached(engine, path):
        store(engine, filter(engine.is_published, (*TABLES, *OPTIONAL)), statements)
        store(engine, FINDINGS)
    path.chmod(0o600)  # it holds the records


def write_findings(engine: DuckDB, stored: Path, path: Path) -> None:
    """A copy of a stored run, with the engine's findings. Tables that the user added stay."""
    copy_run(stored, path)
    with attached(engine, path):
        store(engine, FINDINGS)


def copy_run(stored: Path, path: Path) -> None:
    if _contents(stored) is None:
        raise InputError(f"{stored} is open in another program, so the result cannot be kept in it. Close it there.")
    shutil.copyfile(stored, path)
    if log_of(stored).exists():
        shutil.copyfile(log_of(stored), log_of(path))


def log_of(database: Path) -> Path:
    """The write-ahead log, which DuckDB replays into whatever file has this name."""
    return Path(f"{database.resolve()}.wal")


def is_only_a_run(path: Path) -> bool:
    held = _contents(path) or []
    return ("linkdb_run", True) in held and all(name in (*STORED, *OPTIONAL) and is_plain for name, is_plain in held)


def attach_run(engine: DuckDB, path: Path) -> tuple[str, ...]:
    """As `stored`. Returns its tables, which must be plain: a view or a generated column would run its author's SQL."""
    try:
        engine.execute(f"attach if not exists {literal(str(path.resolve()))} as stored (type duckdb, read_only)")
        plain = {
            name for name, is_plain in engine.rows("stages/write/contents", database="stored", **OUR_MACROS) if is_plain
        }
    except duckdb.Error as error:
        raise not_a_run(path, cause(error)) from None
    if lacking := [table for table in STORED if table not in plain]:
        raise not_a_run(path, f"it has no plain table {lacking[0]}")
    return STORED + next((group for group in (INDEX_TABLES, RECORD_TABLES) if plain.issuperset(group)), ())


def not_a_run(path: str | Path, reason: str) -> InputError:
    remedy = "Make one with `linkdb link LEFT RIGHT -o run.duckdb`"
    return InputError(f"{path} cannot be opened as a linkdb run: {reason}. {remedy}.")


def check_whole(engine: DuckDB, path: Path, tables: Iterable[str]) -> None:
    """Read every value once. DuckDB finds a damaged block only on reading it, which may be in writing an output."""
    try:
        engine.rows("stages/write/every_value", tables=tables)
    except duckdb.Error as error:
        raise not_a_run(path, f"it is cut short or damaged ({cause(error)})") from None


def _contents(path: Path) -> list[tuple[str, bool]] | None:
    """None if it is no database, or if another connection may write to it."""
    try:
        with connect(path.resolve()) as connection:
            database = connection.execute("select system.main.current_database()").fetchall()[0][0]
            return connection.execute(render("stages/write/contents", database=database, **OUR_MACROS)).fetchall()
    except duckdb.Error:
        return None


@contextmanager
def attached(engine: DuckDB, path: Path, name: str = "saved") -> Iterator[None]:
    """A database to write to."""
    # The older storage version lets DuckDB 1.4 clients open the run.
    engine.execute(f"attach {literal(str(path))} as {name} (storage_version 'v1.4.0')")
    try:
        yield
        engine.execute(f"checkpoint {name}")
    finally:
        engine.execute(f"detach {name}")


def store(engine: DuckDB, tables: Iterable[str], statements: Iterable[str] = ()) -> None:
    """Copy these public tables to the database `saved`, and then run the statements."""
    for table in tables:
        copy = f"saved.main.{table}"
        if table == "linkdb_index":
            engine.execute(render("stages/write/uncompressed", table=copy, types=engine.types(engine.public(table))))
            engine.execute(f"insert into {copy} from {table}")
        else:
            engine.execute(f"create or replace table {copy} as select * from {table}")
        statements = [*statements, *comments("saved.main", table, engine.columns(table))]
    if statements:
        engine.execute(";".join(statements))
