"""Columns built from others, such as a full name beside its parts. Only what they add is compared."""

from collections.abc import Collection, Mapping
from itertools import permutations

from linkdb.engines import Engine, Table
from linkdb.engines.templates import render
from linkdb.stages.prepare.encoding import ValueSql
from linkdb.stages.read import InputTable

MIN_HOLDING_SHARE = 0.8
"""Of the records, for one field to be built from another. In the rest, one of the two may have been corrected."""
MIN_FILLED_SHARE = 0.5
"""One of its parts must be filled in this often. A title may name a colour whose own column is mostly blank, and would
then lose that word in only some records."""
MAX_REST_SHARE = 0.02
"""A field that has words of its own in no more records than this is only its parts."""

# For speed.
SAMPLE_RECORDS = 2_000

Sources = Mapping[str, Mapping[InputTable, ValueSql]]
"""Each field's SQL in each table."""


def find_parts(engine: Engine, sources: Sources) -> tuple[dict[str, tuple[str, ...]], set[str]]:
    """The fields that each field holds as whole words, in every table; and those that hold nothing else."""
    names = list(sources)
    columns = {table.table: [sources[name][table] for name in names] for table in sources[names[0]]}
    if not engine.rows("stages/prepare/any_words", columns=columns, size=SAMPLE_RECORDS)[0][0]:
        return {}, set()
    words = engine.table("stages/prepare/some_words", columns=columns, size=SAMPLE_RECORDS)
    # Two fields that differ in only one table are alternatives, as a current and a previous address are.
    alternatives = {(i, j) for own in columns.values() for i, j in permutations(range(len(own)), 2) if own[i] == own[j]}
    parts = _held_fields(engine, words, len(names), alternatives)

    redundant = set()
    for i, held in parts.items():
        rest = engine.rows("stages/prepare/rest", words=words, i=i, parts=[f"w{j}" for j in held])[0][0]
        if rest <= MAX_REST_SHARE:
            redundant.add(i)
    # A redundant field is not compared, so a field that is cannot be compared without it.
    by_name = {
        names[i]: tuple(names[j] for j in held if i in redundant or j not in redundant) for i, held in parts.items()
    }
    return by_name, {names[i] for i in redundant}


def _held_fields(
    engine: Engine, words: Table, fields: int, alternatives: Collection[tuple[int, int]]
) -> dict[int, list[int]]:
    """By position. Of two copies, which hold each other, the first stays whole."""
    holds = {}
    for i, with_several_words in enumerate(engine.rows("stages/prepare/spaced", words=words, fields=fields)[0]):
        if with_several_words > MIN_HOLDING_SHARE / 2:
            shares = engine.rows("stages/prepare/holding", words=words, i=i, fields=fields)[0]
            holds[i] = [j for j, share in enumerate(shares) if j != i and share >= MIN_HOLDING_SHARE]
            holds[i] = [j for j in holds[i] if (i, j) not in alternatives]
    parts = {i: [j for j in held if j < i or i not in holds.get(j, ())] for i, held in holds.items()}
    if not any(parts.values()):
        return {}
    filled = engine.rows("stages/prepare/filled", words=words, fields=fields)[0]
    return {i: held for i, held in parts.items() if any(filled[j] >= MIN_FILLED_SHARE * filled[i] for j in held)}


def without_parts(sources: Sources, name: str, parts: tuple[str, ...]) -> Mapping[InputTable, ValueSql]:
    """The field's SQL in each table, with the words of its parts taken out."""
    if not parts:
        return sources[name]
    rests = {}
    for table, whole in sources[name].items():
        held = [sources[part][table] for part in parts]
        words = [render("stages/prepare/part_words", part=part) for part in held]
        rests[table] = ValueSql.built_on([whole, *held], render("stages/prepare/without", whole=whole, parts=words))
    return rests
