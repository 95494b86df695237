"""Run templates on DuckDB."""

import logging
import shutil
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from linkdb.engines.scratch import needing_room, private_folder
from linkdb.engines.templates import literal, render
from linkdb.errors import InputError

log = logging.getLogger("linkdb.sql")
ROW_GROUP = 16_384
"""A scan takes one thread for each group of rows, and DuckDB's own groups would leave most tables with one."""
NEVER_WRITE = (
    "set checkpoint_threshold = '1000TB'; set enable_optimistic_write = false; pragma disable_checkpoint_on_shutdown"
)
"""Only a database with a file can choose its groups. With this, and no log, linkdb writes only the header."""
MOST_AT_ONCE = 4


def connect(path: str | Path | None = None, **settings: Any) -> duckdb.DuckDBPyConnection:
    """A database in memory, or a file read-only. It fetches and loads no extension, and spills only where told to."""
    settings = {"temp_directory": ""} | settings
    settings |= {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    return duckdb.connect(path or ":memory:", read_only=bool(path), config=settings)


class Engine:
    """A private database, held in memory. A template is named for its result, so that is its table's default name."""

    def __init__(self, memory: str | None = None, threads: int | None = None) -> None:
        self.folder = private_folder()
        self.connection = connect(temp_directory=str(self.folder / "spill"))
        # Relations handed to the caller outlive this object, and keep the connection and what it spilled.
        weakref.finalize(self.connection, shutil.rmtree, self.folder, ignore_errors=True)
        with suppress(duckdb.InvalidInputException):  # refused in a notebook without ipywidgets: no percentages there
            self.connection.execute("set enable_progress_bar = true; set enable_progress_bar_print = false")
        self.connection.execute("set global timezone = 'UTC'")  # or a zoned time's day would depend on the machine
        work, options = literal(str(self.folder / "work")), f"row_group_size {ROW_GROUP}, recovery_mode 'no_wal_writes'"
        with needing_room(self.folder):
            self.connection.execute(f"{NEVER_WRITE}; attach {work} as work ({options}); use work; detach memory")
        self._local = threading.local()
        limits = [("memory_limit", memory, "a size such as 500MB or 4GB"), ("threads", threads, "1 or more")]
        for setting, value, remedy in limits:
            try:
                if value is not None:
                    self.connection.execute(f"set {setting} = ?", [value])
            except duckdb.Error:
                raise InputError(f"The {setting.replace('_', ' ')} cannot be {value}. Give {remedy}.") from None

    @contextmanager
    def working(self) -> Iterator[None]:
        """For linkdb's own statements, whose rows have no order."""
        self.execute("set preserve_insertion_order = false")
        try:
            yield
        finally:
            self.execute("reset preserve_insertion_order")

    @contextmanager
    def scratch(self, name: str) -> Iterator[Path]:
        """A path in the private folder, for a file that is gone afterwards."""
        try:
            with needing_room(self.folder):
                yield self.folder / name
        finally:
            (self.folder / name).unlink(missing_ok=True)

    def each[Item, Result](self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Do independent jobs side by side. Most statements are too small to keep more than one thread busy."""

        def start() -> None:
            self._local.cursor = self.connection.cursor().execute("use work")
            cursors.append(self._local.cursor)

        cursors: list[duckdb.DuckDBPyConnection] = []
        threads = min(self.execute("select current_setting('threads')")[0][0], MOST_AT_ONCE)
        pool = ThreadPoolExecutor(threads, initializer=start)
        try:
            return list(pool.map(function, items))
        finally:
            for cursor in cursors:
                cursor.interrupt()
            pool.shutdown(cancel_futures=True)
            for cursor in cursors:
                cursor.close()

    @property
    def cursor(self) -> duckdb.DuckDBPyConnection:
        """This thread's connection."""
        return getattr(self._local, "cursor", self.connection)

    @property
    def local(self) -> Engine:
        """The DuckDB that reads and writes files."""
        return self

    def table(self, template: str, name: str | None = None, /, **values: Any) -> int:
        """Store a template's rows, and return how many there are."""
        sql = f"create or replace table {name or Path(template).name} as\n{render(template, **values)}"
        return int(self.execute(sql)[0][0])

    def once(self, template: str, name: str, /, **values: Any) -> None:
        """Store a template's rows, unless a table of that name is there already."""
        self.execute(f"create table if not exists {name} as\n{render(template, **values)}")

    def insert(self, template: str, name: str, /, **values: Any) -> None:
        self.execute(f"insert into {name}\n{render(template, **values)}")

    def view(self, template: str, name: str | None = None, /, **values: Any) -> None:
        self.execute(f"create or replace view {name or Path(template).name} as\n{render(template, **values)}")

    def rows(self, template: str, /, **values: Any) -> list[tuple[Any, ...]]:
        return self.execute(render(template, **values))

    def arrays(self, template: str, /, **values: Any) -> dict[str, NDArray[np.float64]]:
        """A numeric result, column by column, with NaN for null."""
        with self._statement(render(template, **values)) as result:
            columns = result.fetchnumpy()
        return {name: np.ma.filled(np.ma.asarray(column, float), np.nan) for name, column in columns.items()}

    def expression(self, sql: str, side: str, types: Mapping[str, str]) -> str:
        """The user's own SQL on a side's rows, whose columns have these types, in the form that this engine runs."""
        return sql

    def condition(self, sql: str, columns: Mapping[str, str]) -> str:
        """The same for a condition on a pair. It reads `columns`, each of which holds an `expression`."""
        return sql

    def columns(self, table: str) -> list[str]:
        return self.cursor.table(table).columns

    def types(self, table: str) -> dict[str, str]:
        relation = self.cursor.table(table)
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def put(self, name: str, **columns: NDArray[Any]) -> None:
        """Make numeric arrays readable as a table."""
        self.cursor.register(name, columns)

    def drop(self, *tables: str) -> None:
        for table in tables:
            self.execute(f"drop table if exists {table}")

    def execute(self, sql: str) -> list[tuple[Any, ...]]:
        with self._statement(sql) as result:
            return result.fetchall()

    @contextmanager
    def _statement(self, sql: str) -> Iterator[duckdb.DuckDBPyConnection]:
        start = time.perf_counter()
        try:
            with needing_room(self.folder):
                yield self.cursor.execute(sql)
        except duckdb.OutOfMemoryException:
            raise InputError("The work does not fit in memory. Raise --memory, or lower --threads.") from None
        except RuntimeError as error:
            if "Query interrupted" in str(error):
                raise KeyboardInterrupt from None
            raise
        log.debug("%.3f s: %s", time.perf_counter() - start, sql)
