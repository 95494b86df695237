"""The user's own SQL is DuckDB's. Before Spark may run it, both engines try it on the first records."""

import datetime
import math
from collections.abc import Mapping
from numbers import Number
from typing import Any

import duckdb
from pyspark.sql import DataFrame, functions

from linkdb.engine.duck import connect

TRIALS = {"prepare/expression_check": "prepare/expression_trial", "prepare/block_check": "prepare/block_trial"}
RECORDS = 500


def tried_in_duckdb(sql: str, tables: Mapping[str, DataFrame]) -> list[tuple[Any, ...]]:
    """DuckDB's errors say whether columns are meant as text. Spark would cast one way or the other in silence."""
    firsts = {
        name: rows.where(f"linkdb_row <= {RECORDS}").toArrow()
        for name, rows in tables.items()
        if "linkdb_row" in rows.columns
    }
    texts = {
        text
        for rows in firsts.values()
        for column in rows.columns
        if column.type == "string"
        for text in column.to_pylist()
    }
    with connect() as connection:
        connection.execute("set timezone = 'UTC'")
        for name, rows in tables.items():
            wanted = functions.col("linkdb_raw").isin(*texts)
            connection.register(name, firsts[name] if name in firsts else rows.where(wanted).toArrow())
        return _values(connection.sql(sql).to_arrow_table())


def insist_on(expected: list[tuple[Any, ...]], rows: DataFrame) -> None:
    found = _values(rows.toArrow())
    if len(found) != len(expected) or not all(map(_are_same, sum(found, ()), sum(expected, ()), strict=True)):
        raise refusal("its values are not DuckDB's")


def refusal(reason: str) -> duckdb.Error:
    """An error after which no other reading of the columns is tried."""
    return duckdb.NotImplementedException(f"On Spark, {reason}. Write it another way, or give it as a column")


def _values(table: Any) -> list[tuple[Any, ...]]:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def _are_same(a: Any, b: Any) -> bool:
    if isinstance(a, datetime.datetime) and isinstance(b, datetime.datetime):
        return a.replace(tzinfo=None) == b.replace(tzinfo=None)
    if isinstance(a, Number) and isinstance(b, Number):
        return math.isclose(a, b, rel_tol=1e-12) or (a != a and b != b)  # type: ignore[arg-type]
    return bool(a == b)
