"""The user's own SQL is DuckDB's, so on Spark it is not translated: DuckDB computes it on the executors."""

import re
from collections.abc import Callable, Iterator, Mapping

import duckdb
from pyspark.sql import SparkSession
from sqlglot import exp

from linkdb.engines.duck import connect
from linkdb.engines.spark.dialect import parse
from linkdb.engines.spark.session import register_udf
from linkdb.engines.templates import render

Inputs = Mapping[str, str]
"""The columns and lookups that an expression reads, with their types in DuckDB."""
NUMBERS = {"TINYINT", "SMALLINT", "INTEGER", "BIGINT", "DOUBLE"}
"""Two of these that are equal are equal as doubles."""
HASHED = re.compile(r"BOOLEAN|DATE|DECIMAL[(),\d]+|FLOAT|TIMESTAMP[A-Z_ ]*|VARCHAR( COLLATE nocase)?")
"""Two values of one of these types that are equal have the same hash, which follows a collation."""


class Expressions:
    """Each becomes a call of a new function of the session. Values come back as text, which can hold any type."""

    def __init__(self, session: SparkSession) -> None:
        self._session, self._count = session, 0
        self._types: dict[str, str] = {}
        """The type of each call that gives text."""

    def value(self, sql: str, type_of: Callable[[exp.Expr], str]) -> str:
        tree = parse(sql)
        inputs = {node.sql("duckdb"): type_of(node) for node in _input_nodes(tree)}
        result = _type(tree, inputs)
        if " COLLATE " in result.removesuffix(" COLLATE nocase"):  # Spark would group the values otherwise
            raise duckdb.NotImplementedException("On Spark, a value has no collation but nocase. Use strip_accents")
        call = self._call(tree, inputs, "cast(value as varchar)", "string")
        self._types[call] = result
        return call

    def condition(self, sql: str, columns: Mapping[str, str]) -> str:
        """`columns` are the calls of `value` that it reads, by name."""
        tree, inputs = parse(sql), {name: self._types[call] for name, call in columns.items()}
        parts = tree.unnest().flatten() if isinstance(tree.unnest(), exp.And) else [tree.unnest()]
        keys = [key for part in parts if (key := self._join_key(part, inputs))]
        return f"({' and '.join([*keys, self._call(tree, inputs, 'cast(value as boolean)', 'boolean')])})"

    def _join_key(self, part: exp.Expr, inputs: Inputs) -> str | None:
        """For an equality, one of hashes that Spark can join on. Or the condition would be asked of every pair."""
        if not isinstance(part, exp.EQ):
            return None
        sides = part.left, part.right
        types = {_type(side, inputs) for side in sides}
        if types <= NUMBERS:
            key = "cast(value as double)"
        elif len(types) == 1 and HASHED.fullmatch(types.pop()):
            key = "value"
        else:
            return None
        hashed = f"case when value is not null then cast(hash({key}) >> 1 as bigint) end"
        return " = ".join(self._call(side, inputs, hashed, "bigint") for side in sides)

    def _call(self, tree: exp.Expr, inputs: Inputs, result: str, returns: str) -> str:
        """`result` is SQL on the expression's `value`, and `returns` is its type in Spark."""
        query, arguments = _query(tree, inputs)
        self._count += 1
        function = f"duckdb_expression_{self._count}"
        register_udf(self._session, function, f"select {result} from ({query})", returns)
        return f"{function}({', '.join(arguments) or 'true'})"  # a function needs an argument to tell the rows by


def _input_nodes(tree: exp.Expr) -> Iterator[exp.Expr]:
    """A subquery is always linkdb's own lookup, since the user's SQL may hold none."""
    return filter(_is_input, tree.walk(prune=_is_input))


def _is_input(node: exp.Expr) -> bool:
    return isinstance(node, exp.Column | exp.Subquery)


def _query(tree: exp.Expr, inputs: Inputs) -> tuple[str, list[str]]:
    """The query that computes it on a table `batch`, and the SQL for that table's columns."""
    arguments = list(dict.fromkeys(node.sql("duckdb") for node in _input_nodes(tree)))

    def renamed(node: exp.Expr) -> exp.Expr:
        return exp.column(f"linkdb_input{arguments.index(node.sql('duckdb'))}") if _is_input(node) else node

    types = [inputs[argument] for argument in arguments]
    return render("engines/spark/computed", expression=tree.transform(renamed).sql("duckdb"), types=types), arguments


def _type(tree: exp.Expr, inputs: Inputs) -> str:
    """With its collation, which only a table's definition shows. DuckDB raises here if the types do not fit."""
    query, arguments = _query(tree, inputs)
    nulls = "".join(f", null as input{i}" for i in range(len(arguments)))
    with connect() as connection:
        connection.execute(
            f"create table t as with batch as (select true{nulls} limit 0) select value as v from ({query})"
        )
        definition: str = connection.execute("select sql from duckdb_tables()").fetchall()[0][0]
    return definition.removeprefix("CREATE TABLE t(v ").removesuffix(");")
