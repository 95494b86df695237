"""DuckDB's SQL as Spark's: sqlglot's translation, mended wherever Spark would give another value.

It is for Spark 4.1 or later, with ANSI mode on and the time zone UTC.
"""

import re

import sqlglot
from sqlglot import exp

UDFS = {
    "jaro_winkler_similarity": "double",
    "damerau_levenshtein": "bigint",
    "nfc_normalize": "string",
    "strip_accents": "string",
    "hash": "decimal(20, 0)",
}
"""DuckDB's functions that Spark lacks or computes otherwise, with their types. Each becomes `duckdb_{name}`."""
SETTINGS = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.ansi.doubleQuotedIdentifiers": "false",
    "spark.sql.caseSensitive": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.variable.substitute": "false",
}
"""What the translation takes for granted."""
PLANNING = {
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.optimizer.excludedRules": "org.apache.spark.sql.catalyst.optimizer.PushProjectionThroughUnion",
}
"""Inferring constraints takes time that is exponential in the number of fields. The rule fails on a column that is
computed by a subquery."""

SPACES = " \u00a0\u1680" + "".join(map(chr, range(0x2000, 0x200B))) + "\u202f\u205f\u3000"
CODE, BLOCK = re.compile(r"[lr]\d+"), re.compile(r"(left|right)_block\d+")
# Java writes 1.0E7 and 1.0E-5, where DuckDB writes 10000000.0 and 1e-05.
AS_TEXT = r"""case
    when typeof(:x) = 'timestamp' then concat(cast(:x as string), '+00')
    when typeof(:x) not in ('double', 'float') then cast(:x as string)
    when cast(:x as string) rlike 'E(-4|[7-9]|1[0-5])$'
        then regexp_replace(cast(cast(cast(:x as string) as decimal(38, 21)) as string), '(?<=[0-9])0+$', '')
    else lower(regexp_replace(regexp_replace(replace(cast(:x as string), '.0E', 'E'), 'E(?!-)', 'E+'), 'E-(?=.$)', 'E-0'))
end"""  # noqa: E501
# A swap is two edits, and few pairs are that close. Trying every swap for each pair would take most of a search.
ONE_ERROR = """(levenshtein(:a, :b) = 1 or (length(:a) = length(:b) and levenshtein(:a, :b) = 2 and exists(
    sequence(1, greatest(length(:a) - 1, 1)),
    swap -> concat(left(:a, swap - 1), substring(:a, swap + 1, 1), substring(:a, swap, 1), substring(:a, swap + 2)) = :b
)))"""
# Spark rounds the digits that it would print, so 0.995 goes up. DuckDB rounds the value, which is just under that.
# Where x * p lands on a half, the sign of the product's own error decides. Dekker's split of x gives that exactly.
HIGH = "(:x * 134217729 - (:x * 134217729 - :x))"
ROUNDED = f"""(round(:x * :p + case when abs(:x * :p - rint(:x * :p)) = 0.5
    then signum({HIGH} * :p - :x * :p + (:x - {HIGH}) * :p) / 4 else 0 end) / :p)"""
TIME_OF_DAY = """make_dt_interval(0, try_cast(split_part(:x, ':', 1) as int), try_cast(split_part(:x, ':', 2) as int),
    coalesce(try_cast(split_part(:x, ':', 3) as decimal(18, 6)), 0))"""


def parse(sql: str) -> exp.Expr:
    return sqlglot.parse_one(sql, dialect="duckdb")


def spark_sql(tree: exp.Expr, pretty: bool = False) -> str:
    return _mended(tree).sql("spark", copy=False, pretty=pretty, comments=pretty, normalize_functions="lower")


def _mended(tree: exp.Expr) -> exp.Expr:
    """Arguments are mended before their functions, and nothing twice."""
    root = exp.Paren(this=tree.copy())
    for node in reversed(list(root.this.dfs())):
        if (mended := _mend(node)) is not None:
            node.replace(mended)
    return root.this.pop()  # type: ignore[no-any-return]


def _mend(node: exp.Expr) -> exp.Expr | None:
    match node:
        case exp.JarowinklerSimilarity():
            return _call("duckdb_jaro_winkler_similarity", node.this, node.expression)
        case exp.Hash():
            return _call("duckdb_hash", *node.expressions)
        case exp.Anonymous() if (name := node.name.lower()) in UDFS:
            return _call(f"duckdb_{name}", *node.expressions)
        case exp.EQ(this=exp.Anonymous(name="duckdb_damerau_levenshtein") as call, expression=exp.Literal(name="1")):
            return _spark(ONE_ERROR, a=call.expressions[0], b=call.expressions[1])
        case exp.Anonymous(name="list_extract"):  # both give null past the end
            return _call("try_element_at", node.expressions[0], exp.cast(node.expressions[1], "int"))
        case exp.CTE():
            node.set("materialized", None)
        case exp.Cast():
            return _cast(node)
        case exp.Length(this=exp.ArrayIntersect() | exp.Split() | exp.RegexpSplit() | exp.RegexpExtractAll()):
            return _call("array_size", node.this)
        case exp.ConcatWs():
            return _call("concat_ws", *(exp.cast(x, "text") for x in node.expressions))
        case exp.Concat():  # DuckDB's takes any type, and skips nulls
            return _call("concat_ws", exp.Literal.string(""), *(exp.cast(x, "text") for x in node.expressions))
        case exp.Lower():  # Java lowers these two by their context
            return _spark("lower(translate(:x, 'İΣ', 'iσ'))", x=node.this)  # noqa: RUF001
        case exp.Trim() if not node.expression:
            node.set("expression", exp.Literal.string(SPACES))
        case exp.Round() if decimals := node.args.get("decimals"):
            return _spark(ROUNDED, x=exp.cast(node.this, "double"), p=_spark("power(10, :n)", n=decimals))
        case exp.Floor():  # Spark's is a bigint, which a large double overflows
            return _spark("(rint(:x) - cast(rint(:x) > (:x) as int))", x=node.this)
        case exp.Sub() if _is_looked_up(node.this) and _is_looked_up(node.expression):
            # Between dates Spark gives an interval, and DuckDB the days.
            return _spark("cast(cast(:a - :b as decimal(38, 20)) as double)", a=node.this, b=node.expression)
        case exp.Div():
            return _call("try_divide", exp.cast(node.this, "double"), node.expression)
        case exp.RegexpLike() | exp.RegexpExtract() | exp.RegexpExtractAll() | exp.RegexpReplace():
            return _regexp(node)
        case exp.In() if query := node.args.get("query"):
            # For `not in`, Spark gathers the subquery on the driver. The two differ only on nulls: records have none.
            rows = exp.alias_(query.copy(), "linkdb_set", table=["linkdb_member"])
            return exp.Exists(this=exp.select("1").from_(rows).where(exp.column("linkdb_member").eq(node.this)))
        case exp.Collate() if node.expression.name.lower() == "nocase":
            return _call("collate", node.this, exp.Literal.string("UTF8_LCASE"))
    return None


def _is_looked_up(node: exp.Expr) -> bool:
    """Whether it is a column as the user's own SQL reads it, whose type only the engine knows."""
    inner = node.unnest()
    return isinstance(inner, exp.Select) or (isinstance(inner, exp.Column) and bool(BLOCK.fullmatch(inner.name)))


def _cast(node: exp.Cast) -> exp.Expr | None:
    value = node.this.unnest() if isinstance(node.this, exp.Paren) else node.this
    is_any_type = isinstance(value, exp.Subquery) or (isinstance(value, exp.Column) and not CODE.fullmatch(value.name))
    if node.to.is_type("interval") and isinstance(node, exp.TryCast):
        return _spark(TIME_OF_DAY, x=value)
    if node.to.is_type(*exp.DataType.TEXT_TYPES) and is_any_type:
        return _spark(AS_TEXT, x=value)
    if node.to.is_type(*exp.DataType.NUMERIC_TYPES) and isinstance(node, exp.TryCast) and is_any_type:
        # Spark refuses even to try a date as a number, or '1.0' as an integer.
        node.set("this", _spark("regexp_replace(cast(:x as string), '(?<=[0-9])[.]0*$', '')", x=value))
    return None


def _regexp(node: exp.Expr) -> exp.Expr | None:
    """In Java, `$` also matches before a last line break, and `\\s` a vertical tab. Groups are `$1`, not `\\1`."""

    def in_java(found: re.Match[str]) -> str:
        return r"\z" if found[0] == "$" else found[0].replace(r"\s", r" \t\n\f\r") if found[0][0] == "[" else found[0]

    if not (pattern := node.expression).is_string:
        return None
    java = re.sub(r"\\.|\[(?:\\.|[^\]])*\]|\$", in_java, pattern.name)
    if not isinstance(node, exp.RegexpReplace):
        node.set("expression", exp.Literal.string(java))
        return None
    new, flags = node.args["replacement"], node.text("modifiers")
    java = f"(?i){java}" if "i" in flags else java
    if new.is_string:
        text = re.sub(r"\\(\d)", r"$\1", new.name.replace("$", r"\$"))
        if "g" not in flags and not java.endswith(r"\z"):  # only the first match: take the rest of the text with it
            java, text = f"(?:{java})(?<rest>(?s:.*))", text + "${rest}"
        new = exp.Literal.string(text)
    return _call("regexp_replace", node.this, exp.Literal.string(java), new)


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])


def _spark(sql: str, **arguments: exp.Expr) -> exp.Expr:
    """Spark's own SQL, kept as it is written, around some arguments."""
    texts = {
        name: argument.sql("spark", comments=False, normalize_functions="lower") for name, argument in arguments.items()
    }
    return exp.Var(this=re.sub(r":([a-z])\b", lambda found: texts[found[1]], " ".join(sql.split())))
