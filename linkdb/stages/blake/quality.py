"""The paper's Table 1: how well each field tells matches from other pairs."""

import math
from enum import StrEnum
from typing import NamedTuple

from linkdb.engines import Engine, Table
from linkdb.model.spec import Value
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.common import CommonValue, common_values

FEW_CATEGORIES = 10
"""With more values than this, u is 1 over their number. With fewer, it comes from their shares."""
MOST_MISSING, LEAST_DIFFERENCE = 0.05, 4.5
"""A field is selected if it is missing less often than this, and agreeing weighs so many bits more than differing."""
LEAST_PAIRS = 10
"""m is estimated from the pairs that agree on all the other fields. Fewer would say next to nothing."""
SMOOTHING = 0.5
"""A pseudo-count that keeps m away from 0 and 1."""


class Fault(StrEnum):
    """Why the method would not select a field."""

    MISSING = f"{MOST_MISSING:.0%} or more missing"
    NO_M = "too few pairs agree on the other fields to estimate m"
    WEAK = f"under {LEAST_DIFFERENCE} bits between agreeing and differing"


class Quality(Value, frozen=True):
    field: str
    distinct: int
    left_missing: int
    right_missing: int
    """Records with no value."""
    pairs: int
    """The pairs that agree on all the other fields."""
    agreeing: int
    u: float
    fault: Fault | None = None
    common: tuple[CommonValue, ...] = ()
    """The values that most of u comes from, if it comes from their shares."""

    @property
    def has_m(self) -> bool:
        return self.pairs >= LEAST_PAIRS

    @property
    def m(self) -> float:
        return smoothed(self.agreeing, self.pairs)

    @property
    def weights(self) -> tuple[float, float]:
        return weights(self.m, self.u)

    @property
    def difference(self) -> float:
        return self.weights[0] - self.weights[1]


def weights(m: float, u: float) -> tuple[float, float]:
    """The weights of agreement and of disagreement."""
    return math.log2(m / u), math.log2((1 - m) / (1 - u))


def smoothed(count: float, total: float) -> float:
    return (count + SMOOTHING) / (total + 2 * SMOOTHING)


class Cells(NamedTuple):
    """The records whose pairs show m: the left ones, and how many right ones hold each combination of values."""

    left: Table
    right: Table


def cells_of(engine: Engine, left: Table, right: Table, fields: int) -> Cells:
    return Cells(left, engine.table("stages/blake/cells", records=right, fields=fields))


def qualities(engine: Engine, data: PreparedTables, cells: Cells | None = None) -> tuple[Quality, ...]:
    """A row for each of the prepared fields, in their order. By default, all their pairs show m."""
    fields = len(data.fields)
    cells = cells or cells_of(engine, data.left_records, data.right_records, fields)
    complete = 0
    if data.is_one_table:
        [(complete,)] = engine.rows("stages/blake/complete", records=cells.left, fields=fields)
    return tuple(_quality(engine, data, i, *_agreements(engine, data, cells, i, complete)) for i in range(fields))


def _agreements(engine: Engine, data: PreparedTables, cells: Cells, i: int, complete: int) -> tuple[int, int]:
    """The pairs that agree on all the other fields, and those of them that agree on this one."""
    others = [j for j in range(len(data.fields)) if j != i]
    if not others:
        return 0, 0
    [(pairs, agreeing)] = engine.rows("stages/blake/agreements", cells=cells, i=i, others=others, by_value=False)
    if data.is_one_table:  # each complete record has met itself, and each pair has met twice
        return (pairs - complete) // 2, (agreeing - complete) // 2
    return pairs, agreeing


def _quality(engine: Engine, data: PreparedTables, i: int, pairs: int, agreeing: int) -> Quality:
    profile = data.profiles[i]
    u = 1 / profile.distinct if profile.distinct > FEW_CATEGORIES else min(max(profile.u, 1e-6), 1 - 1e-6)
    missing = round(profile.left_missing * data.left.rows), round(profile.right_missing * data.right.rows)
    agree, differ = weights(smoothed(agreeing, pairs), u)
    fault = None
    if max(profile.left_missing, profile.right_missing) >= MOST_MISSING:
        fault = Fault.MISSING
    elif pairs < LEAST_PAIRS:
        fault = Fault.NO_M
    elif agree - differ < LEAST_DIFFERENCE:
        fault = Fault.WEAK
    common = common_values(engine, data, i) if profile.distinct <= FEW_CATEGORIES else ()
    return Quality(data.fields[i].name, profile.distinct, *missing, pairs, agreeing, u, fault, common)
