"""Run the same templates on Spark, with a DuckDB beside it for reading and writing files."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import duckdb
import numpy as np
from numpy.typing import NDArray
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from sqlglot import exp

from linkdb.engines.duck import DuckDB, log
from linkdb.engines.protocol import Catalogue, Table
from linkdb.engines.spark import frames
from linkdb.engines.spark.dialect import parse, spark_sql
from linkdb.engines.spark.expressions import Expressions
from linkdb.engines.spark.session import handed, private_session, running_session
from linkdb.engines.templates import render
from linkdb.errors import InputError

PARTS_AT_ONCE = 16


class SparkEngine:
    """An `Engine` whose tables are views of checkpoints, in a session of their own."""

    is_distributed = True

    def __init__(self, caller: SparkSession | None, memory: str | None = None, threads: int | None = None) -> None:
        self.files = DuckDB(memory, threads)
        self.caller = caller or running_session(memory, threads)
        self.session = private_session(self.caller)
        self._expressions, self._catalogue = Expressions(self.session), Catalogue("spark_")
        self._stored: dict[str, frames.Checkpoint] = {}
        self._published: dict[str, Table] = {}
        self._local_copies: WeakKeyDictionary[Table, Table] = WeakKeyDictionary()

    def each[Item, Result](self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return [function(item) for item in items]

    def table(self, template: str, /, **values: Any) -> Table:
        with self._statement(sql := render(template, **values)):
            return self._store(template, frames.Checkpoint(self._rows_of(parse(sql))))

    def _store(self, stem: str, stored: frames.Checkpoint) -> Table:
        name = self._catalogue.new_name(stem)
        stored.frame.createTempView(name)
        self._stored[name] = stored
        return self._catalogue.handle(name, lambda: stored.rows)

    def view(self, template: str, /, **values: Any) -> Table:
        name = self._catalogue.new_name(template)
        with self._statement(sql := render(template, **values)):
            self.session.sql(f"create temporary view {name} as {spark_sql(parse(sql))}")
        session = self.session
        return self._catalogue.handle(name, lambda: session.table(name).count(), sources=values)

    def publish(self, name: str, table: Table) -> None:
        self.session.sql(f"create or replace temporary view {name} as select * from {table}")
        self._published[name] = table

    def adopt(self, table: Table) -> Table:
        copy = self._store("adopted", frames.sent(self.files, table, self.caller, self.session))
        self._local_copies[copy] = table
        return copy

    def take(self, source: object, label: str, renamed: Callable[[list[str]], list[str]]) -> Table | None:
        if isinstance(source, str):
            try:
                source = self.caller.table(source)
            except AnalysisException:
                raise InputError(f"{source}: no such file, or table in Spark. Check the path or the name.") from None
        if not isinstance(source, DataFrame):
            return None
        if source.sparkSession.sparkContext is not self.caller.sparkContext or source.isStreaming:
            raise InputError(
                f"{label} is a stream, or is of another Spark. Give a plain DataFrame of the same session."
            )
        return self._store("rows", frames.taken(source, renamed(source.columns), self.session))

    def put(self, **columns: NDArray[Any]) -> Table:
        return self.adopt(self.files.put(**columns))

    def rows(self, template: str, /, **values: Any) -> list[tuple[Any, ...]]:
        return self.execute(render(template, **values))

    def execute(self, sql: str) -> list[tuple[Any, ...]]:
        with self._statement(sql):
            return [tuple(row) for row in self._rows_of(parse(sql)).collect()]

    def arrays(self, template: str, /, **values: Any) -> dict[str, NDArray[np.float64]]:
        with self._statement(sql := render(template, **values)):
            table = self._rows_of(parse(sql)).toArrow()
        return {name: table[name].cast("double", safe=False).to_numpy().copy() for name in table.column_names}

    def types(self, table: Table) -> dict[str, str]:
        return frames.duckdb_types(self.session.table(table.name), self.files)

    def expression(self, sql: str, rows: Table, types: Mapping[str, str]) -> str:
        def type_of(node: exp.Expr) -> str:
            if isinstance(node, exp.Column):  # one of a type that Spark lacks is held there as text
                return types[node.name]
            looked_up = self._rows_of(exp.select(exp.alias_(node, "value")).from_(rows.name))
            return frames.duckdb_types(looked_up, self.files)["value"]

        return self._expressions.value(sql, type_of)

    def condition(self, sql: str, columns: Mapping[str, str]) -> str:
        return self._expressions.condition(sql, columns)

    def query(self, sql: str) -> DataFrame:
        """A query in Spark's own dialect, as a DataFrame of the caller's session."""
        return handed(self.session.sql(sql), self.caller)

    def fetch(self, *names: str) -> None:
        """Publish these tables in `files` too. They are copied a partition at a time, and it spills them to disk."""
        for name in names:
            table = self._published[name]
            if table not in self._local_copies:
                self._local_copies[table] = frames.received(self.session.table(name), self.files)
            self.files.publish(name, self._local_copies[table])

    def _rows_of(self, tree: exp.Expr) -> DataFrame:
        if (ctes := tree.args.get("with_")) and ctes.recursive:
            return self._recurse(tree, ctes.pop().expressions)
        return self.session.sql(spark_sql(tree))

    def _recurse(self, query: exp.Expr, ctes: list[exp.CTE]) -> DataFrame:
        """Each CTE is stored, under its own name, until the next statement."""
        for cte in ctes:
            is_recursive = cte.alias in _sources(cte.this)
            stored = self._all_rounds(cte) if is_recursive else frames.Checkpoint(self._rows_of(cte.this))
            stored.frame.createOrReplaceTempView(cte.alias)
            self._stored[cte.alias] = stored
            self._catalogue.discard(cte.alias)
        return self._rows_of(query)

    def _all_rounds(self, cte: exp.CTE) -> frames.Checkpoint:
        """A round at a time. Spark's own recursion has a limit, and a lineage that grows with each round."""
        last = frames.Checkpoint(self._rows_of(cte.this.this))
        rounds: list[frames.Checkpoint] = []
        while last.rows:
            last.frame.createOrReplaceTempView(cte.alias)
            rounds.append(last)
            last = frames.Checkpoint(self._rows_of(cte.this.expression).toDF(*last.frame.columns))
            rounds = [frames.united(rounds)] if len(rounds) > PARTS_AT_ONCE else rounds
        return frames.united([*rounds, last])

    @contextmanager
    def _statement(self, sql: str) -> Iterator[None]:
        start = time.perf_counter()
        for name in self._catalogue.unused():
            self.session.catalog.dropTempView(name)
            if stored := self._stored.pop(name, None):
                stored.release()
        with _as_duckdb_errors():
            yield
        log.debug("%.3f s on Spark: %s", time.perf_counter() - start, sql)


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
def _as_duckdb_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if raised := re.search(r"duckdb\.(\w+Exception): (.*)", str(error)):  # on an executor, in the user's own SQL
            raise getattr(duckdb, raised[1])(raised[2]) from None
        if not (missing := re.search(r"No module named '(duckdb|pyarrow|pandas)", str(error))):
            raise
        raise InputError(f"Spark's executors have no {missing[1]}. Install it there, or set PYSPARK_PYTHON.") from None
