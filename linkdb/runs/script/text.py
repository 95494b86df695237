"""A script's statements as text in one dialect, with comments."""

import re
import textwrap
from collections.abc import Mapping
from itertools import takewhile

import sqlglot
from sqlglot import TokenType, exp

from linkdb.engines.script import PREFIX, Script, Statement
from linkdb.engines.spark.dialect import PLANNING, SETTINGS, spark_sql
from linkdb.engines.templates import render
from linkdb.errors import BREAKS_A_LINE, InputError
from linkdb.model.summary import Summary
from linkdb.runs.script.factoring import Call, factored
from linkdb.stages.write.replacing import SCRIPT_START
from linkdb.version import VERSION

WIDTH = 120


DIALECTS = ("duckdb", "spark")
COLUMNS = {
    "linkdb_summary": (
        "left_records",
        "right_records",
        "links",
        "expected_false",
        "expected_missed",
        "records",
        "clusters",
    ),
    "clusters": ("id", "cluster"),
    "unlinked": ("left_id", "reason", "candidates", "best_weight", "best_probability"),
    "links": ("left_id", "right_id", "weight", "probability", "pass", "rank"),
}
"""Of the tables that a script may replace. One with any other column is someone else's."""


def _spark(query: str, statement: Statement, names: Mapping[str, exp.Table]) -> str:
    tree = sqlglot.parse_one(query, dialect=statement.dialect)
    for table in list(tree.find_all(exp.Table)):
        if table.name in names:
            table.replace(names[table.name].as_(table.alias, table=True) if table.alias else names[table.name].copy())
    if statement.dialect == "spark":
        return tree.sql("spark", pretty=True, comments=False, normalize_functions="lower")
    for node in list(tree.walk()):
        node.comments = None
    for call in list(tree.find_all(exp.Anonymous)):
        if call.name.lower() == "nfc_normalize":  # the spelling checks stop on text that it would change
            call.replace(call.expressions[0])
        elif call.name.lower() == "error":
            call.set("this", "raise_error")
    return spark_sql(tree, pretty=True)


def _duckdb(query: str, names: Mapping[str, exp.Table]) -> str:
    """In the templates' own layout, without the comments on other templates' rows."""
    tokens = sqlglot.tokenize(query, "duckdb")
    parts: list[str] = []
    end = tokens[0].start
    for before, token in zip([tokens[0], *tokens], tokens, strict=False):
        is_table = before.token_type in (TokenType.FROM, TokenType.JOIN) and token.text in names
        space = re.sub(r"\n\s*(-- One row.*\n(--.*\n)*|\n)", "\n", query[end : token.start])
        if (
            token.text in (",", "+", "and", "on")
            and space.isspace()
            and _fits(parts, query[token.start :].partition("\n")[0])
        ):
            space = " " * (token.text != ",")
        end = token.end + 1
        parts += space, names[token.text].sql("duckdb", comments=False) if is_table else query[token.start : end]
    return "".join(parts)


def _fits(parts: list[str], line: str) -> bool:
    """Whether the next item of a list can go on the last line."""
    return len("".join(parts[-WIDTH:]).rpartition("\n")[2] + line) < WIDTH


class ScriptText:
    def __init__(self, dialect: str, tables: Mapping[str, str]) -> None:
        """The user's names for the `left` and `right` tables, and for any of `decisions`."""
        self.dialect = dialect
        self.inputs = {f"{option}_input": self._table(text, option) for option, text in tables.items()}

    def text(self, script: Script, summary: Summary, is_exact: bool, notice: str | None) -> str:
        statements = script.finish()
        names = self.inputs | {name: exp.table_(table.name) for name, table in script.published.items()}
        if self.dialect == "spark":
            calls = [Call(_spark(each.query, each, names)) for each in statements]
        else:
            calls = factored(statements, [_duckdb(each.query, names) for each in statements])

        parts, heading = [], None
        for statement, call in zip(statements, calls, strict=True):
            about = " ".join(
                line[3:] for line in takewhile(lambda x: x.startswith("-- "), statement.query.splitlines())
            )
            subject = f"{statement.subject[0].upper()}{statement.subject[1:]}. " if statement.subject else ""
            parts.append(
                {
                    "heading": _comment(statement.heading) if statement.heading != heading else "",
                    "about_macro": _comment(about),
                    "comment": _comment(subject if call.macro else subject + about),
                    "name": statement.table,
                    "call": call,
                    "last_uses": statement.last_uses,
                }
            )
            heading = statement.heading
        return render(
            f"runs/script/{self.dialect}",
            header=self._header(summary, is_exact, notice),
            parts=parts,
            results=script.results,
            columns=COLUMNS,
            settings=SETTINGS | PLANNING,
        )

    def _table(self, text: str, side: str) -> exp.Table:
        try:
            table = sqlglot.parse_one(text, into=exp.Table, dialect=self.dialect)
        except sqlglot.errors.SqlglotError, TypeError:
            table = exp.Table()
        named = {key for key, value in table.args.items() if value} <= {"this", "db", "catalog"}
        if not (named and isinstance(table.this, exp.Identifier)) or ";" in text.rpartition(table.name)[2]:
            raise InputError(f"--{side} must name a table or view, as in schema.table. Make a view of {text}.")
        if table.name.lower() in COLUMNS or table.name.lower().startswith(PREFIX):
            raise InputError(f"--{side} cannot be {text}: the script has tables of that name. Rename it.")
        return table

    def _header(self, summary: Summary, is_exact: bool, notice: str | None) -> str:
        left, *others = (table.sql(self.dialect, comments=False) for table in self.inputs.values())
        is_link = summary.command == "link"
        work, result = (f"links {left} to {others[0]}", "links") if is_link else (f"clusters {left}", "clusters")
        sizes = " by ".join(_roughly(table.records) for table in (summary.left, summary.right)[: 1 + is_link])
        paragraphs = [
            f"{SCRIPT_START[3:]}{VERSION}. It {work} by a fitted model, and creates the tables {result}, unlinked and"
            " linkdb_summary.",
            *([notice] if notice else []),
            *(f"Field {pairing.field}: {pairing.with_codes}." for pairing in summary.pairings),
            "Values are counted afresh. How they are spelled is fixed, and it stops if a table plainly differs.",
            f"The joins were planned for about {sizes} records, and may be slow on far more. "
            + (
                "They find every pair that reaches the floor, in any tables."
                if is_exact
                else "The search is not exact: it joins on the run's keys, and misses a pair that agrees on none."
            ),
            "Field i is l{i} on the left and r{i} on the right. Weights are in millionths of a bit, until the end.",
        ]
        return "\n--\n".join(map(_comment, paragraphs))


def _roughly(records: int) -> str:
    return f"{float(f'{records:.1g}'):,.0f}"


def _comment(text: str) -> str:
    """A name may hold a line break, Spark carries a comment on past a backslash, and `;` ends a statement."""
    lines = textwrap.wrap(BREAKS_A_LINE.sub(" ", text), WIDTH - 3)
    return "\n".join("-- " + line.rstrip("\\;") for line in lines)
