"""A script's statements as text in one dialect, with comments."""

import textwrap
from itertools import takewhile

import sqlglot
from sqlglot import exp

from linkdb.engines.script import PREFIX, Script, Statement
from linkdb.engines.spark.dialect import PLANNING, SETTINGS, spark_sql
from linkdb.engines.templates import render
from linkdb.errors import BREAKS_A_LINE, InputError
from linkdb.model.summary import Summary
from linkdb.stages.write.replacing import SCRIPT_START
from linkdb.version import VERSION

WIDTH = 120


def _duckdb(tree: exp.Expr, _: Statement) -> str:
    return tree.sql("duckdb", pretty=True, comments=False, normalize_functions="lower", max_text_width=WIDTH)


def _spark(tree: exp.Expr, statement: Statement) -> str:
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


DIALECTS = {"duckdb": _duckdb, "spark": _spark}


class ScriptText:
    def __init__(self, dialect: str, left: str, right: str) -> None:
        self.dialect = dialect
        self.inputs = {"left_input": self._table(left, "left"), "right_input": self._table(right, "right")}

    def text(self, script: Script, summary: Summary, is_exact: bool, notice: str | None) -> str:
        parts, heading = [], None
        for statement in script.finish():
            about = " ".join(
                line[3:] for line in takewhile(lambda x: x.startswith("-- "), statement.query.splitlines())
            )
            subject = f"{statement.subject[0].upper()}{statement.subject[1:]}. " if statement.subject else ""
            parts.append(
                {
                    "heading": _comment(statement.heading) if statement.heading != heading else "",
                    "comment": _comment(subject + about),
                    "name": statement.table,
                    "query": self._translated(statement, script),
                    "last_uses": statement.last_uses,
                }
            )
            heading = statement.heading
        header = self._header(summary, is_exact, notice)
        return render(f"runs/script/{self.dialect}", header=header, parts=parts, settings=SETTINGS | PLANNING)

    def _translated(self, statement: Statement, script: Script) -> str:
        """With the user's names for the inputs, and the script's own for the tables that the user's SQL reads."""
        tree = sqlglot.parse_one(statement.query, dialect=statement.dialect)
        for table in list(tree.find_all(exp.Table)):
            if table.name in self.inputs:
                table.replace(self.inputs[table.name].copy())
            elif table.name in script.published:
                table.set("this", exp.to_identifier(script.published[table.name].name))
        return DIALECTS[self.dialect](tree, statement)

    def _table(self, text: str, side: str) -> exp.Table:
        try:
            table = sqlglot.parse_one(text, into=exp.Table, dialect=self.dialect)
        except sqlglot.errors.SqlglotError, TypeError:
            table = exp.Table()
        named = {key for key, value in table.args.items() if value} <= {"this", "db", "catalog"}
        if not (named and isinstance(table.this, exp.Identifier)) or ";" in text.rpartition(table.name)[2]:
            raise InputError(f"--{side} must name a table or view, as in schema.table. Make a view of {text}.")
        if table.name.lower() == "links" or table.name.lower().startswith(PREFIX):
            raise InputError(f"--{side} cannot be {text}: the script makes links and {PREFIX}*. Rename it, by a view.")
        return table

    def _header(self, summary: Summary, is_exact: bool, notice: str | None) -> str:
        left, right = (table.sql(self.dialect, comments=False) for table in self.inputs.values())
        paragraphs = [
            f"{SCRIPT_START[3:]}{VERSION}. It links {left} to {right} by a fitted model, and creates the table links.",
            *([notice] if notice else []),
            *(f"Field {pairing.field}: {pairing.with_codes}." for pairing in summary.pairings),
            "Values are counted afresh. How they are spelled is fixed, and it stops if a table plainly differs.",
            f"The joins were planned for about {_roughly(summary.left.records)} by {_roughly(summary.right.records)}"
            " records, and may be slow on far more. "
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
