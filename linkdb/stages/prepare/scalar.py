"""SQL from a spec, model or run may be a stranger's, so it must be one expression on a record's values and no more."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import sqlglot
from sqlglot import exp

from linkdb.engines.duck import connect
from linkdb.engines.templates import render
from linkdb.errors import InputError

MAX_LENGTH = 20_000
MAX_WIDTH = 1000
"""Of an expression, and of a padded value, in characters. They bound what a stranger's SQL can cost."""
NOT_SCALAR = exp.Query, exp.AggFunc, exp.Window, exp.Star, exp.Columns, exp.Unnest
NOT_REPEATABLE = exp.Rand, exp.Uuid, exp.PositionalColumn, exp.Placeholder, exp.Parameter, exp.CurrentDate
TAKES_SQL = re.compile(r"json_\w*serialize\w*")
GROWS = re.compile(r"repeat|range|generate_series|(list_|array_)?(resize|reduce)|bitstring|bar|equi_width_bins|to_base")
"""A few characters of these can ask for gigabytes."""
WIDE_FORMAT = re.compile(r"%[^a-zA-Z%]*(\*|\d{4})|\{[^}]*(\{|\d{4})")

Node = dict[str, Any]


def parse_scalar(text: str, where: str) -> exp.Expr:
    if len(text) > MAX_LENGTH:
        raise InputError(f"{where}: the SQL is over the limit of {MAX_LENGTH:,} characters. Make it a column instead.")
    try:
        tree = sqlglot.parse_one(text, dialect="duckdb", into=exp.Condition)
        if isinstance(tree, exp.Block) or tree.find(*NOT_SCALAR):
            raise InputError(
                f"{where}: `{text}` must be one expression on a record's own columns, with no query in it."
            )
        if tree.find(*NOT_REPEATABLE):
            raise InputError(f"{where}: `{text}` must depend only on named columns, so that a run can be repeated.")
        refused = _refused(tree.sql("duckdb", comments=False))
    except InputError:
        raise
    except RecursionError:
        raise InputError(f"{where}: the SQL is nested too deeply. Make it a column instead.") from None
    except Exception:  # sqlglot raises errors of many kinds on a function with the wrong arguments
        raise InputError(f"{where}: `{text}` is neither a column nor a SQL expression. Check its spelling.") from None
    if refused:
        raise InputError(f"{where}: cannot compute `{text}`: {refused}. Correct it, or make it a column instead.")
    return tree


@cache
def _refused(sql: str) -> str | None:
    """Why DuckDB may not run this. Its own parser is asked, since sqlglot renames functions and passes unknown ones."""
    with connect() as connection:
        parsed = json.loads(connection.execute("select json_serialize_sql(?)", [f"select ({sql})"]).fetchall()[0][0])
    if parsed["error"]:
        return "DuckDB cannot read it"
    for node in _nodes(parsed):
        if node.get("class") in ("SUBQUERY", "WINDOW", "STAR", "PARAMETER"):
            return "it holds a query"
        if node.get("class") == "FUNCTION" and (reason := _refused_call(node)):
            return reason
    return None


def _refused_call(call: Node) -> str | None:
    name = call["function_name"].lower()
    bodies = _catalogue().get(name)
    if bodies is None or TAKES_SQL.fullmatch(name) or any(body and _refused(body) for body in bodies):
        return f"{name} is not a function of a record's values alone"
    if GROWS.fullmatch(name):
        return f"{name} can make a value of any size"
    # In x.lpad(5, '0') the first argument is not listed.
    literals: list[Any] = [None] if call["schema"] else []
    literals += [argument["expression"].get("literal", {}).get("text") for argument in call["arguments"]]
    first, second, *_ = *literals, None, None
    if name in ("lpad", "rpad") and not (second and second.isdecimal() and int(second) <= MAX_WIDTH):
        return f"{name} needs a plain length of at most {MAX_WIDTH}"
    if name in ("printf", "format") and (first is None or WIDE_FORMAT.search(first)):
        return f"{name} needs a plain format with widths under {MAX_WIDTH}"
    return None


@cache
def _catalogue() -> dict[str, list[str | None]]:
    with connect() as connection:
        return dict(connection.execute(render("stages/prepare/pure_functions")).fetchall())


def _nodes(value: object) -> Iterator[Node]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from _nodes(child)
