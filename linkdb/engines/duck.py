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

from linkdb.engines.protocol import Catalogue, Table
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


def connect(path: str | Path | None = None, read_only: bool = True, **settings: Any) -> duckdb.DuckDBPyConnection:
    """A database in memory, or a file. It fetches and loads no extension, and spills only where told to."""
    settings = {"temp_directory": ""} | settings
    settings |= {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    return duckdb.connect(path or ":memory:", read_only=bool(path) and read_only, config=settings)


class DuckDB:
    """An `Engine`: a private database, held in memory. It also reads and writes files."""

    is_distributed = False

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
        self._local, self._catalogue = threading.local(), Catalogue()
        self._views: set[str] = set()
        self._published: dict[str, Table] = {}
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
    def scratch(self, ending: str) -> Iterator[Path]:
        """A path in the private folder, for a file that is gone afterwards."""
        path = self.folder / (self._catalogue.new_name("scratch") + ending)
        try:
            with needing_room(self.folder):
                yield path
        finally:
            path.unlink(missing_ok=True)

    def each[Item, Result](self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Most statements are too small to keep more than one thread busy."""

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
    def files(self) -> DuckDB:
        return self

    def adopt(self, table: Table) -> Table:
        return table

    def table(self, template: str, /, **values: Any) -> Table:
        return self.store(template, render(template, **values))

    def store(self, stem: str, query: str) -> Table:
        name = self._catalogue.new_name(stem)
        ((size,),) = self.execute(f"create table {name} as\n{query}")
        return self._catalogue.handle(name, lambda: size)

    def view(self, template: str, /, **values: Any) -> Table:
        name = self._catalogue.new_name(template)
        self.execute(f"create view {name} as\n{render(template, **values)}")
        self._views.add(name)
        return self._catalogue.handle(name, self._counter(name), sources=values)

    def take(self, source: object, label: str, renamed: Callable[[list[str]], list[str]]) -> Table | None:
        return None

    def put(self, **columns: NDArray[Any]) -> Table:
        return self.copy_in(columns)

    def copy_in(self, rows: object) -> Table:
        """Anything that DuckDB can scan, such as an Arrow table."""
        self.cursor.register("given", rows)
        try:
            return self.store("copied", "from given")
        finally:
            self.cursor.unregister("given")

    def append(self, table: Table, template: str, /, **values: Any) -> Table:
        """Add rows to a table that nothing else has seen yet. Copying it for each of many files would be quadratic."""
        self.execute(f"insert into {table}\n{render(template, **values)}")
        return self.grown(table)

    def grown(self, table: Table) -> Table:
        """A new handle for a table that has gained rows, since a handle remembers its size."""
        return Table(table.name, self._counter(table.name), table)

    def publish(self, name: str, table: Table) -> None:
        self.execute(f"create or replace view {name} as select * from {table}")
        self._published[name] = table

    def published(self, name: str) -> Table:
        """The table behind a public name, which lasts even if another takes that name."""
        return self._published[name]

    def is_published(self, name: str) -> bool:
        return name in self._published

    def public(self, name: str) -> Table:
        """A handle on a table that is known by its name, as those of a stored run are."""
        return Table(name, self._counter(name))

    def rows(self, template: str, /, **values: Any) -> list[tuple[Any, ...]]:
        return self.execute(render(template, **values))

    def arrays(self, template: str, /, **values: Any) -> dict[str, NDArray[np.float64]]:
        with self._statement(render(template, **values)) as result:
            columns = result.fetchnumpy()
        return {name: np.ma.filled(np.ma.asarray(column, float), np.nan) for name, column in columns.items()}

    def expression(self, sql: str, rows: Table, types: Mapping[str, str]) -> str:
        return sql

    def condition(self, sql: str, columns: Mapping[str, str]) -> str:
        return sql

    def columns(self, table: Table | str) -> list[str]:
        return self.cursor.table(str(table)).columns

    def types(self, table: Table) -> dict[str, str]:
        relation = self.cursor.table(table.name)
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def execute(self, sql: str) -> list[tuple[Any, ...]]:
        with self._statement(sql) as result:
            return result.fetchall()

    def _counter(self, name: str) -> Callable[[], int]:
        """It holds the engine weakly. The engine holds its published tables, and a cycle would keep its files open."""
        engine = weakref.proxy(self)
        return lambda: int(engine.execute(f"select count(*) from {name}")[0][0])

    @contextmanager
    def _statement(self, sql: str) -> Iterator[duckdb.DuckDBPyConnection]:
        start = time.perf_counter()
        try:
            for name in self._catalogue.unused():
                self.cursor.execute(f"drop {'view' if name in self._views else 'table'} {name}")
            with needing_room(self.folder):
                yield self.cursor.execute(sql)
        except duckdb.OutOfMemoryException:
            raise InputError("The work does not fit in memory. Raise --memory, or lower --threads.") from None
        except RuntimeError as error:
            if "Query interrupted" in str(error):
                raise KeyboardInterrupt from None
            raise
        log.debug("%.3f s: %s", time.perf_counter() - start, sql)
