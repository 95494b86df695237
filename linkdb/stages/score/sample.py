"""Bounded samples of records. They are drawn by the records' values, so equal records go in or out together."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from linkdb.engines import Engine, Table
from linkdb.stages.score.weights import Records

RETRY_FACTOR, MOST_EXCESS = 4, 10
"""Where the records are nearly all equal, a draw may be empty or huge. It is then tried again with so many times the
share, or cut to so many times its size."""


class ValueHash(NamedTuple):
    """The coefficients of stages/score/_hash.sql. An engine's own hash would give each engine another model."""

    salt: int
    multipliers: dict[int, int]


def value_hash(fields: Sequence[int], seed: int) -> ValueHash:
    generator = random.Random(seed)
    multipliers = {i: generator.randrange(2**23, 2**24) for i in fields}
    return ValueHash(generator.randrange(2**30), multipliers)


def left_sample(engine: Engine, records: Table, by: Sequence[int], share: float, seed: int) -> Table:
    """About `share` of these left records, drawn by the fields `by`."""
    sample = engine.table("stages/score/sample", side="left", source=records, share=share, hash=value_hash(by, seed))
    return sample if sample.size else left_sample(engine, records, by, RETRY_FACTOR * share, seed)


def sample_records(
    engine: Engine, side: str, records: Table, by: Sequence[int], size: int, seed: int, columns: list[str]
) -> Records:
    """The `columns` of about `size` of a side's records."""
    columns_drawn = [*columns, f"{side}_record"]
    sample = engine.arrays(
        "stages/score/in_order",
        side=side,
        source=records,
        share=size / records.size,
        hash=value_hash(by, seed),
        size=MOST_EXCESS * size,
        columns=columns_drawn,
        order=dict.fromkeys([*(f"{side[0]}{i}" for i in by), *columns_drawn]),
    )
    if not len(sample[f"{side}_record"]):
        return sample_records(engine, side, records, by, RETRY_FACTOR * size, seed, columns)
    return sample
