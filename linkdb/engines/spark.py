"""Run the same templates on Spark, with a DuckDB beside it for reading and writing files."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray
from pyspark.sql import DataFrame, SparkSession
from sqlglot import exp

from linkdb.engines import spark_frames as frames
from linkdb.engines.dialect import parse, spark_sql
from linkdb.engines.duck import Engine, log
from linkdb.engines.spark_expressions import Expressions
from linkdb.engines.spark_session import handed, private_session, running_session
from linkdb.engines.templates import render
from linkdb.errors import InputError

LOCAL = {"stages/write/linkdb_run", "stages/write/weights"}
"""Templates that read no table."""
PARTS_AT_ONCE = 16


class SparkEngine(Engine):
    """Tables are views of checkpoints in a session of their own. One that the other engine holds is copied on use."""

    def __init__(self, caller: SparkSession | None, memory: str | None = None, threads: int | None = None) -> None:
        self._duckdb = Engine(memory, threads)
        self.folder, self.connection = self.local.folder, self.local.connection
        self.caller = caller or running_session(memory, threads)
        self.session = private_session(self.caller)
        self._expressions = Expressions(self.session)
        self._held: dict[str, frames.Stored | None] = {}
        """What Spark has. A view stores nothing."""
        self._fetched: set[str] = set()

    @property
    def local(self) -> Engine:
        return self._duckdb

    @contextmanager
    def working(self) -> Iterator[None]:
        with self.local.working():
            yield

    def each[Item, Result](self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return [function(item) for item in items]

    def table(self, template: str, name: str | None = None, /, **values: Any) -> int:
        name, sql = name or Path(template).name, render(template, **values)
        if template in LOCAL:
            self._release(name)
            return self.local.table(template, name, **values)
        with _statement(sql):
            return self.store(name, self._rows_of(parse(sql)))

    def once(self, template: str, name: str, /, **values: Any) -> None:
        if name not in self._held:
            self.table(template, name, **values)

    def insert(self, template: str, name: str, /, **values: Any) -> None:
        with _statement(sql := render(template, **values)):
            self.store(name, self.session.table(name).union(self._rows_of(parse(sql))))

    def view(self, template: str, name: str | None = None, /, **values: Any) -> None:
        name = name or Path(template).name
        with _statement(sql := render(template, **values)):
            self._release(name)
            self.session.sql(f"create temporary view {name} as {self._translated(parse(sql))}")
            self._held[name] = None

    def expression(self, sql: str, side: str, types: Mapping[str, str]) -> str:
        def type_of(node: exp.Expr) -> str:
            if isinstance(node, exp.Column):  # one of a type that Spark lacks is held there as text
                return types[node.name]
            looked_up = self._rows_of(exp.select(exp.alias_(node, "value")).from_(f"{side}_rows"))
            return frames.duckdb_types(looked_up, self.local)["value"]

        return self._expressions.value(sql, type_of)

    def condition(self, sql: str, columns: Mapping[str, str]) -> str:
        return self._expressions.condition(sql, columns)

    def arrays(self, template: str, /, **values: Any) -> dict[str, NDArray[np.float64]]:
        sql = render(template, **values)
        with _statement(sql):
            table = self._rows_of(parse(sql)).toArrow()
        return {name: table[name].cast("double", safe=False).to_numpy().copy() for name in table.column_names}

    def columns(self, table: str) -> list[str]:
        return list(self.frame(table).columns)

    def types(self, table: str) -> dict[str, str]:
        return frames.duckdb_types(self.frame(table), self.local)

    def put(self, name: str, **columns: NDArray[Any]) -> None:
        self._release(name)
        self.local.put(name, **columns)

    def drop(self, *tables: str) -> None:
        for table in tables:
            self._release(table)
        self.local.drop(*tables)

    def execute(self, sql: str) -> list[tuple[Any, ...]]:
        with _statement(sql):
            return [tuple(row) for row in self._rows_of(parse(sql)).collect()]

    def frame(self, table: str) -> DataFrame:
        if table not in self._held:
            self._keep(table, frames.sent(self.local, table, self.caller, self.session))
            self._fetched.add(table)
        return self.session.table(table)

    def query(self, sql: str) -> DataFrame:
        """A query in Spark's own dialect, as a DataFrame of the caller's session."""
        return handed(self.session.sql(sql), self.caller)

    def store(self, name: str, rows: DataFrame) -> int:
        return self._keep(name, frames.Stored(rows))

    def fetch(self, *tables: str) -> None:
        """Copy tables to the local DuckDB, a partition at a time. It spills them to disk."""
        for table in tables:
            if table in self._held and table not in self._fetched:
                frames.receive(self.session.table(table), self.local, table)
                self._fetched.add(table)

    def _keep(self, name: str, stored: frames.Stored) -> int:
        self._release(name)
        stored.frame.createTempView(name)
        self._held[name] = stored
        return stored.rows

    def _release(self, name: str) -> None:
        self._fetched.discard(name)
        if name in self._held:
            self.session.catalog.dropTempView(name)
            if stored := self._held.pop(name):
                stored.release()

    def _translated(self, tree: exp.Expr) -> str:
        for table in _sources(tree) - set(self._held):
            self.frame(table)
        return spark_sql(tree)

    def _rows_of(self, tree: exp.Expr) -> DataFrame:
        if (ctes := tree.args.get("with_")) and ctes.recursive:
            return self._recurse(tree, ctes.pop().expressions)
        return self.session.sql(self._translated(tree))

    def _recurse(self, query: exp.Expr, ctes: list[exp.CTE]) -> DataFrame:
        """A round at a time. Spark's own recursion has a limit, and a lineage that grows with each round."""
        for cte in ctes:
            is_recursive = cte.alias in _sources(cte.this)
            found = self.store(cte.alias, self._rows_of(cte.this.this if is_recursive else cte.this))
            parts: list[frames.Stored] = []
            while is_recursive and (found or not parts):
                parts.append(self._held[cte.alias] or frames.Stored(self.frame(cte.alias)))
                self._held[cte.alias] = None  # its rows are kept among the parts
                found = self.store(cte.alias, self._rows_of(cte.this.expression).toDF(*parts[0].frame.columns))
                parts = [frames.united(parts)] if len(parts) > PARTS_AT_ONCE else parts
            if parts:
                self._keep(cte.alias, frames.united(parts))
        self.store("linkdb_recursed", self._rows_of(query))
        self.drop(*(cte.alias for cte in ctes))
        return self.frame("linkdb_recursed")


def _sources(tree: exp.Expr) -> set[str]:
    """The tables that a statement reads. A name is a CTE's only after that CTE."""
    sources = set()
    for table in tree.find_all(exp.Table):
        node: exp.Expr = table
        hidden: list[exp.CTE] = []
        while parent := node.parent:
            if isinstance(parent, exp.With):
                hidden += parent.expressions[: node.index]
            elif (ctes := parent.args.get("with_")) and ctes is not node:
                hidden += ctes.expressions
            node = parent
        if table.name and table.name not in (cte.alias for cte in hidden):
            sources.add(table.name)
    return sources


@contextmanager
def _statement(sql: str) -> Iterator[None]:
    start = time.perf_counter()
    try:
        yield
    except Exception as error:
        if raised := re.search(r"duckdb\.(\w+Exception): (.*)", str(error)):  # on an executor, in the user's own SQL
            raise getattr(duckdb, raised[1])(raised[2]) from None
        if not (missing := re.search(r"No module named '(duckdb|pyarrow|pandas)", str(error))):
            raise
        raise InputError(f"Spark's executors have no {missing[1]}. Install it there, or set PYSPARK_PYTHON.") from None
    log.debug("%.3f s on Spark: %s", time.perf_counter() - start, sql)
