"""Columns built from others, such as a full name beside its parts. Only what they add is compared."""

from collections.abc import Mapping

from linkdb.engines import Engine
from linkdb.engines.templates import render
from linkdb.stages.read import InputTable

HOLDS, ADDS_NOTHING = 0.8, 0.02
RECORDS = 2_000

Sources = Mapping[str, Mapping[InputTable, str]]
"""Each field's SQL in each table."""


def find_parts(engine: Engine, sources: Sources) -> tuple[dict[str, tuple[str, ...]], set[str]]:
    """The fields that each field holds as whole words, in every table; and those that hold nothing else."""
    names, tables = list(sources), list(next(iter(sources.values())))
    columns = {table.table: [sources[name][table] for name in names] for table in tables}
    if not engine.rows("stages/prepare/any_words", columns=columns, size=RECORDS)[0][0]:
        return {}, set()
    words = engine.table("stages/prepare/some_words", columns=columns, size=RECORDS)
    spaced = engine.rows("stages/prepare/spaced", words=words, fields=len(names))[0]
    wholes = [i for i, share in enumerate(spaced) if share > HOLDS / 2]
    parts = {}
    for i in wholes:
        shares = engine.rows("stages/prepare/holding", words=words, i=i, fields=len(names))[0]
        if held := [j for j, share in enumerate(shares) if j != i and share >= HOLDS]:
            parts[i] = held
    # Of two copies, the first stays.
    parts = {i: kept for i, held in parts.items() if (kept := [j for j in held if j < i or i not in parts.get(j, ())])}
    rests = {i: engine.rows("stages/prepare/rest", words=words, i=i, parts=held)[0][0] for i, held in parts.items()}
    spent = {i for i, rest in rests.items() if rest <= ADDS_NOTHING}
    named = {names[i]: tuple(names[j] for j in held if j not in spent or i in spent) for i, held in parts.items()}
    return named, {names[i] for i in spent}


def without_parts(sources: Sources, name: str, parts: tuple[str, ...]) -> Mapping[InputTable, str]:
    if not parts:
        return sources[name]
    return {
        table: render("stages/prepare/without", whole=sql, parts=[sources[part][table] for part in parts])
        for table, sql in sources[name].items()
    }
