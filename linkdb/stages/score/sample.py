"""Bounded samples of records. They are drawn by the records' values, so equal records go in or out together."""

import random
from collections.abc import Sequence
from typing import Any

from linkdb.engines import Engine
from linkdb.stages.score.weights import Records


def store_sample(engine: Engine, name: str, side: str, source: str, by: Sequence[int], share: float, seed: int) -> int:
    """Make a table of about `share` of the records in `source`, drawn by the fields `by`."""
    rows = engine.table("stages/score/sample", name, side=side, source=source, share=share, hash=value_hash(by, seed))
    # A draw can be empty if the records are nearly all alike.
    return rows or store_sample(engine, name, side, source, by, 4 * share, seed)


def sample_records(
    engine: Engine, side: str, source: str, by: Sequence[int], size: int, rows: int, seed: int, columns: list[str]
) -> Records:
    """The `columns` of about `size` of the `rows` records in `source`."""
    drawn = {"side": side, "source": source, "share": size / rows, "hash": value_hash(by, seed), "size": 10 * size}
    first, record = [f"{side[0]}{i}" for i in by], f"{side}_record"
    records = engine.arrays("stages/score/in_order", columns=[*columns, record], first=first, **drawn)
    return records if len(records[record]) else sample_records(engine, side, source, by, 4 * size, rows, seed, columns)


def value_hash(fields: Sequence[int], seed: int) -> dict[str, Any]:
    generator = random.Random(seed)
    multipliers = {i: generator.randrange(2**23, 2**24) for i in fields}
    return {"salt": generator.randrange(2**30), "multipliers": multipliers}
