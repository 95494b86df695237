"""Whether a table holds people more than once. Equal records do not show that, since strangers can be equal."""

from collections.abc import Mapping

from linkdb.engines import Engine
from linkdb.model.spec import IDENTIFYING, NAMES
from linkdb.stages.fit.learning import Start
from linkdb.stages.prepare import PreparedTables

MIN_COPIES = 10
MIN_SHARE, MIN_SHARE_WITHOUT_NAMES = 0.005, 0.03
"""Of the records, that must equal an earlier one. Several times as many then repeat it with a change. Without names,
twins are equal too."""
BEYOND_CHANCE = 25
"""Records that are equal on the other fields must agree on the finest so many times as often as strangers do. Fields
that depend on each other do not come near that."""
MAX_MISSING = 0.2
"""A field that more records lack is not looked at."""


def repeating_sides(engine: Engine, start: Start) -> dict[str, list[int]]:
    """The sides that repeat people, each with the fields on which a person's records are mostly equal."""
    data = start.data
    usable = [i for i in data.by_values if i not in start.witnesses.uncorroborated]
    has_identity = any(data.fields[i].role in IDENTIFYING for i in usable)
    own = [i for i in usable if not has_identity or data.fields[i].role not in ("none", "contact", "age")]

    def key_of(side: str) -> list[int]:
        key = [i for i in own if getattr(data.profiles[i], f"{side}_missing") <= MAX_MISSING]
        return key if len(key) > 1 and _repeats(engine, data, side, key) else []

    return {side: key for side, key in zip(data.sides, engine.each(key_of, data.sides), strict=True) if key}


def without_copies(engine: Engine, data: PreparedTables, keys: Mapping[str, list[int]]) -> PreparedTables:
    """Roughly one record for each person. The copies would make the fields seem to depend on each other."""
    for side, key in keys.items():
        records = engine.table("stages/fit/first_copies", side=side, records=data.records(side), key=key)
        data = data.with_only(side, records)
    return data


def _repeats(engine: Engine, data: PreparedTables, side: str, key: list[int]) -> bool:
    def equal_on(fields: list[int]) -> tuple[int, float]:
        row = engine.rows("stages/fit/equal_records", side=side, records=data.records(side), fields=fields, present=key)
        return row[0][0], row[0][1]

    share = MIN_SHARE if any(data.fields[i].role in NAMES for i in key) else MIN_SHARE_WITHOUT_NAMES
    copies, pairs = equal_on(key)
    if copies < max(MIN_COPIES, share * data.records(side).size):
        return False
    finest = min(key, key=lambda i: data.profiles[i].u)
    _, pairs_but_for_it = equal_on([i for i in key if i != finest])
    return pairs >= min(BEYOND_CHANCE * data.profiles[finest].u, 0.5) * pairs_but_for_it
