"""Bounded samples of records. They are drawn by the records' values, so equal records go in or out together."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from linkdb.engines import Engine, Table
from linkdb.stages.score.weights import Records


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
    # A draw can be empty if the records are nearly all alike.
    return sample if sample.size else left_sample(engine, records, by, 4 * share, seed)


def sample_records(
    engine: Engine, side: str, records: Table, by: Sequence[int], size: int, seed: int, columns: list[str]
) -> Records:
    """The `columns` of about `size` of a side's records."""
    sample = engine.arrays(
        "stages/score/in_order",
        side=side,
        source=records,
        share=size / records.size,
        hash=value_hash(by, seed),
        size=10 * size,
        first=[f"{side[0]}{i}" for i in by],
        columns=[*columns, f"{side}_record"],
    )
    return (
        sample if len(sample[f"{side}_record"]) else sample_records(engine, side, records, by, 4 * size, seed, columns)
    )
