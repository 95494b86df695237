"""What plain Spark SQL computes as DuckDB does. A script cannot be tried beforehand, so all else is refused."""

import re
from collections.abc import Collection, Iterator

import sqlglot
from sqlglot import exp

from linkdb.errors import InputError
from linkdb.model.model import Model
from linkdb.model.spec import ROW, Spec
from linkdb.stages.prepare import PreparedTables

FUNCTIONS = (
    *(exp.And, exp.Or, exp.Case, exp.If, exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least),
    *(exp.Abs, exp.Round, exp.Floor, exp.Ceil, exp.Year, exp.Month, exp.Day, exp.Levenshtein),
    *(exp.Length, exp.Lower, exp.Upper, exp.Trim, exp.Replace, exp.Concat, exp.ConcatWs),
)
UNLIKE_IN_JAVA = re.compile(r"\[:|&&|\\[bB]|\(\?[^:]")
"""In a pattern: named classes, intersections, word boundaries and flags."""
REMEDY = "in a spec and link again, or use --engine spark."


def check_plain(data: PreparedTables, model: Model, spec: Spec, dates: Collection[str]) -> None:
    """`dates` are the text columns that expressions read as dates."""
    if ROW in (data.ids.left, data.ids.right):
        raise InputError("This run's ids are row numbers, and Spark's tables have no order. Link again with --id.")
    for field in model.fields:
        if beyond := [level.wording for level in field.similarities if not level.kind.in_plain_spark]:
            fault = f"plain Spark SQL cannot compute its level `{beyond[0]}`"
            raise InputError(f"field {field.name}: {fault}. Give it other `levels` {REMEDY}")
    types = (*data.left.types.items(), *data.right.types.items())
    dates = [*dates, *(column for column, kind in types if kind.startswith(("DATE", "TIMESTAMP")))]
    dates = {name.casefold() for name in (*dates, *(field.name for field in model.fields if field.kind == "date"))}
    for where, text in _expressions(data, model, spec):
        for node in sqlglot.parse_one(text, dialect="duckdb").walk():
            if not _is_plain(node, dates):
                other = "Use date_diff('day', a, b)" if isinstance(node, exp.Sub) else "Do without it"
                raise InputError(f"{where}: plain Spark SQL cannot compute `{node.sql('duckdb')}`. {other} {REMEDY}")


def _expressions(data: PreparedTables, model: Model, spec: Spec) -> Iterator[tuple[str, str]]:
    for name, field in (*spec.named_fields.items(), *((field.name, field) for field in model.fields)):
        for table in (data.left, data.right):
            if (source := getattr(field, table.side)) and (not table.column(source) or _is_call(source, table.types)):
                yield f"field {name}", source
    for each in model.fields:
        yield from ((f"field {each.name}", level.condition) for level in each.similarities if level.condition)
    yield from ((f"rule {n}", rule.where) for n, rule in enumerate(spec.rules, 1) if rule.where)
    yield from ((f"pass {n}", each.block) for n, each in enumerate(spec.passes, 1) if each.block)


def _is_call(source: str, columns: Collection[str]) -> bool:
    return "(" in source and source.casefold() not in map(str.casefold, columns)


def _is_plain(node: exp.Expr, dates: Collection[str]) -> bool:
    match node:
        case exp.Sub():  # Spark's difference of dates is an interval
            right = node.expression.unnest()
            return not (right.is_type("date") or (isinstance(right, exp.Column) and right.name.casefold() in dates))
        case exp.Cast():  # and it cuts off fractions, where DuckDB rounds
            is_whole = node.to.is_type("int", "bigint") and isinstance(node.this, exp.Floor)
            return is_whole or node.to.is_type("text", "varchar", "double", "date")
        case exp.Left() | exp.Right():  # and it reads a negative length, or a start of 0, otherwise
            return _is_length(node.expression)
        case exp.Substring():
            start, length = node.args["start"], node.args.get("length")
            return start.is_int and start.to_py() != 0 and (length is None or _is_length(length))
        case exp.SplitPart():
            return node.args["delimiter"].is_string and node.text("delimiter") != ""
        case exp.RegexpLike() | exp.RegexpExtract() | exp.RegexpReplace():
            flags = "".join(node.text(key) for key in ("flag", "parameters", "modifiers"))
            return node.expression.is_string and not UNLIKE_IN_JAVA.search(node.expression.name) and flags in ("", "g")
        case exp.DateDiff():
            return node.text("unit").lower() == "day"
    return not isinstance(node, exp.Func) or isinstance(node, FUNCTIONS)


def _is_length(node: exp.Expr) -> bool:
    return node.is_int and int(node.to_py()) >= 0
