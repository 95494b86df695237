"""Statements that are alike become calls of one macro, so that a reader checks each step once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import sqlglot
from sqlglot import TokenType
from sqlglot.tokenizer_core import Token

from linkdb.engines.script import PREFIX, Statement

WORK_TABLE = re.compile(rf"{PREFIX}(\w+)_\d+")
MIN_LINES = 8
"""A shorter statement is read as quickly as its call."""
MAX_GIVEN_LINES = 10
"""A first CTE of up to this length is an input, which each call may give in its own way."""
TEXT_PARAMETERS = 3
"""Statements that differ in more texts are better read whole."""


class Gap(NamedTuple):
    """A part of a query in which others like it may differ."""

    kind: str
    """`rows` for its first CTE, `table` or `text`."""
    start: int
    end: int


class Call(NamedTuple):
    query: str
    macro: str | None = None
    definition: str | None = None
    """The macro's name, parameters and query, with the first statement that calls it."""


def factored(statements: Sequence[Statement], queries: Sequence[str]) -> list[Call]:
    """`queries` are those of the statements, as they would be written out."""
    calls = {i: Call(query) for i, query in enumerate(queries)}
    for takes_rows in (False, True):
        whole = {i: call.query for i, call in calls.items() if not call.macro and call.query.count("\n") >= MIN_LINES}
        calls.update(_calls(statements, whole, takes_rows))
    return list(calls.values())


def _calls(statements: Sequence[Statement], queries: Mapping[int, str], takes_rows: bool) -> Iterator[tuple[int, Call]]:
    gaps, alike = {i: list(_gaps(query, takes_rows)) for i, query in queries.items()}, defaultdict(list)
    for i, query in queries.items():
        alike[_filled(query, gaps[i], ["?"] * len(gaps[i]))].append(i)

    for members in (members for members in alike.values() if len(members) > 1):
        first = members[0]
        parts = [[queries[i][gap.start : gap.end] for gap in gaps[i]] for i in members]
        by_gap = list(zip(*parts, strict=True))
        kinds = {values: gap.kind for gap, values in zip(gaps[first], by_gap, strict=True) if len(set(values)) > 1}
        if not kinds or list(kinds.values()).count("text") > TEXT_PARAMETERS:
            continue
        macro = statements[first].table.replace(PREFIX, f"{PREFIX}make_", 1)
        names = {values: f"given_{kind}{n}" for n, (values, kind) in enumerate(kinds.items(), 1)}
        used = [_use(kinds[values], names[values]) if values in kinds else values[0] for values in by_gap]
        definition = f"{macro}({', '.join(names.values())}) as table\n{_filled(queries[first], gaps[first], used)}"
        for n, i in enumerate(members):
            arguments = [(kind, values[n]) for values, kind in kinds.items()]
            yield i, Call(_call(macro, arguments), macro, definition if i == first else None)


def _gaps(query: str, takes_rows: bool) -> Iterator[Gap]:
    tokens = sqlglot.tokenize(query, "duckdb")
    if takes_rows and [token.text.lower() for token in (tokens[0], *tokens[2:4])] == ["with", "as", "("]:
        closing = 3 + _closing(tokens[3:])
        if query.count("\n", 0, tokens[closing].start) <= MAX_GIVEN_LINES:
            yield Gap("rows", tokens[3].end + 1, tokens[closing].start)
            tokens = tokens[closing:]
    for before, token in pairwise(tokens):
        if before.token_type in (TokenType.FROM, TokenType.JOIN) and WORK_TABLE.fullmatch(token.text):
            yield Gap("table", token.start, token.end + 1)
        elif token.token_type == TokenType.STRING and before.token_type in (TokenType.L_PAREN, TokenType.COMMA):
            yield Gap("text", token.start, token.end + 1)


def _closing(tokens: Sequence[Token]) -> int:
    """The position of the bracket that closes the first."""
    steps = {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}
    return list(accumulate(steps.get(token.token_type, 0) for token in tokens)).index(0)


def _filled(query: str, gaps: Sequence[Gap], parts: Sequence[str]) -> str:
    for gap, part in reversed(list(zip(gaps, parts, strict=True))):
        query = query[: gap.start] + part + query[gap.end :]
    return query


def _use(kind: str, parameter: str) -> str:
    return {"rows": f"from query_table({parameter})", "table": f"query_table({parameter})", "text": parameter}[kind]


def _call(macro: str, arguments: Sequence[tuple[str, str]]) -> str:
    given = "".join(f"with given as ({part})\n" for kind, part in arguments if kind == "rows")
    passed = ({"rows": "'given'", "table": f"'{part}'", "text": part}[kind] for kind, part in arguments)
    return f"{given}from {macro}({', '.join(passed)})"
