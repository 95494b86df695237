"""Steps as one script. Each work table gets a name of its own, and is dropped after its last use."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

import sqlglot
from sqlglot import exp

from linkdb.stages.assess import Summary
from linkdb.engines.dialect import SETTINGS, spark_sql
from linkdb.engines.templates import render
from linkdb.errors import BREAKS_A_LINE, InputError
from linkdb.runs.script.recorder import Step
from linkdb.version import VERSION
from linkdb.stages.write.replacing import SCRIPT_START

PREFIX, WIDTH = "linkdb_", 120
PLANNING = {"spark.sql.constraintPropagation.enabled": "false"}
"""Inferring constraints takes time that is exponential in the number of fields."""


def _duckdb(tree: exp.Expr, _: Step) -> str:
    return tree.sql("duckdb", pretty=True, comments=False, normalize_functions="lower", max_text_width=WIDTH)


def _spark(tree: exp.Expr, step: Step) -> str:
    if step.dialect == "spark":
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


@dataclass(eq=False)
class Statement:
    step: Step
    query: str
    tree: exp.Expr
    reads: list[tuple[exp.Table, Statement]] = field(default_factory=list)
    after: Statement | None = None
    """Its check."""
    name: str = ""


class Script:
    def __init__(self, dialect: str, left: str, right: str) -> None:
        self.dialect = dialect
        self.inputs = {"left_input": self._table(left, "left"), "right_input": self._table(right, "right")}

    def text(self, steps: list[Step], summary: Summary) -> str:
        statements = _needed(list(self._bound(steps)))
        _name(statements)
        last_use = {source: statement for statement in statements for _, source in statement.reads}
        parts, stage = [], None
        for each in statements:
            heading, stage = each.step.stage * (each.step.stage != stage), each.step.stage
            about = " ".join(line[3:] for line in takewhile(lambda x: x.startswith("-- "), each.query.splitlines()))
            subject = each.step.subject and each.step.subject[0].upper() + each.step.subject[1:] + ". "
            parts.append(
                {
                    "heading": heading and _comment(heading),
                    "comment": _comment((subject or "") + about),
                    "name": each.name,
                    "query": DIALECTS[self.dialect](each.tree, each.step),
                    "spent": [x.name for x in statements[:-1] if last_use.get(x, x) is each],
                }
            )
        return render(
            f"runs/script/{self.dialect}", header=self._header(steps, summary), parts=parts, settings=SETTINGS | PLANNING
        )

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

    def _bound(self, steps: list[Step]) -> Iterator[Statement]:
        """Each statement, with the earlier ones that made the tables that it reads."""
        made: dict[str, Statement] = {}

        def bind(step: Step, query: str) -> Statement:
            statement = Statement(step, query, sqlglot.parse_one(query, dialect=step.dialect))
            own = {cte.alias for cte in statement.tree.find_all(exp.CTE)}
            for table in list(statement.tree.find_all(exp.Table)):
                if table.name in self.inputs:
                    table.replace(self.inputs[table.name].copy())
                elif table.name in made and table.name not in own:
                    statement.reads.append((table, made[table.name]))
            return statement

        for step in steps:
            statement = bind(step, step.query)
            if step.check:
                statement.after = bind(step, step.check)
                statement.after.name = f"{step.table}_check"
                yield statement.after
            yield statement
            made[step.table] = statement

    def _header(self, steps: list[Step], summary: Summary) -> str:
        left, right = (table.sql(self.dialect, comments=False) for table in self.inputs.values())
        is_exact = not any("Not exact" in step.stage for step in steps)
        paragraphs = [
            f"{SCRIPT_START[3:]}{VERSION}. It links {left} to {right} by a fitted model, and creates the table links.",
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


def _needed(statements: list[Statement]) -> list[Statement]:
    """Those that the last one depends on. The stages also make tables for the summary."""
    needed: set[Statement | None] = {statements[-1]}
    for statement in reversed(statements):
        if statement in needed:
            needed |= {statement.after, *(source for _, source in statement.reads)}
    return [statement for statement in statements if statement in needed]


def _name(statements: list[Statement]) -> None:
    """Spark cannot replace a table that it reads, so a table that is made again gets a new name."""
    counts: dict[str, int] = {}
    for statement in statements:
        stem = statement.name or statement.step.table
        counts[stem] = counts.get(stem, 0) + 1
        statement.name = PREFIX + stem + f"_v{counts[stem]}" * (counts[stem] > 1)
        for table, source in statement.reads:
            table.set("alias", table.args.get("alias") or exp.TableAlias(this=exp.to_identifier(table.name)))
            table.set("this", exp.to_identifier(source.name))


def _comment(text: str) -> str:
    """A name may hold a line break, Spark carries a comment on past a backslash, and `;` ends a statement."""
    lines = textwrap.wrap(BREAKS_A_LINE.sub(" ", text), WIDTH - 3)
    return "\n".join("-- " + line.rstrip("\\;") for line in lines)
