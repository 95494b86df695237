"""Which fields depend on which, learned from the right table's records alone."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linkdb.engines import Engine
from linkdb.model.model import Field
from linkdb.model.spec import IDENTIFYING
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.sample import sample_records
from linkdb.stages.score.weights import Records

RIGHT_SAMPLE = 30_000
MAX_PARENTS = 3
LEAST_GAIN = 0.03
"""Bits of leave-one-out likelihood for each record that a parent must add."""
ECHO, MOST_ECHO = 0.15, 0.3
"""Duplicates that were not set aside look like dependence. For each one that was, a parent must explain this share
more of its own information."""
RANGES, LEAST_RANGE_SHARE = 64, 0.1
SHRINKAGE = (1.0, 20.0, 400.0)
"""Pseudo-counts that draw a conditional frequency toward the one with a parent fewer. The best one counts."""
LEAST_FORETOLD, BORN = 0.1, ("birth_date", "age")
SLOTS = 262_139

Codes = NDArray[np.int64]
Shares = NDArray[np.float32]


def learn_parents(engine: Engine, data: PreparedTables, seed: int) -> tuple[tuple[Field, ...], Records]:
    """The fields, each with its parents among those with fewer values, strongest first; and the sample used."""
    right = _right_sample(engine, data, seed)
    fields, columns = list(data.fields), [right[f"r{i}"] for i in range(len(data.fields))]
    codes = [np.unique(column, return_inverse=True)[1] for column in columns]
    echo = min(ECHO * (data.right.rows / data.counted.size - 1), MOST_ECHO)
    order = data.by_values

    def may_depend(child: int, parent: int) -> bool:
        """Duplicates that were not set aside tie a person's own fields to any other that has many values."""
        roles = {fields[child].role, fields[parent].role}
        is_echo = data.is_one_table and roles & set(IDENTIFYING) and not data.profiles[parent].is_group
        return not is_echo or roles <= set(BORN)

    def with_parents(child: int) -> Field:
        present = ~np.isnan(columns[child])
        if not present.any() or fields[child].fixed_u:
            return fields[child]
        own, options = (
            codes[child][present],
            {i: codes[i][present] for i in order[: order.index(child)] if may_depend(child, i)},
        )
        chosen = _choose(own, options, echo)
        if not chosen and data.profiles[child].distinct > 8 * RANGES:
            # Codes keep the values' order. Values that never repeat may still lie close, as a town's postcodes do.
            chosen = _choose(own * RANGES // (own.max() + 1), options, max(echo, LEAST_RANGE_SHARE))[:1]
        groups = {i: codes for i, codes in options.items() if data.profiles[i].is_group and fields[i].role not in BORN}
        if not chosen and groups and data.profiles[child].distinct > 8 * RANGES:
            chosen = _foretold(own, groups, echo)
        return replace(fields[child], parents=tuple(fields[i].name for i in chosen))

    return tuple(engine.each(with_parents, range(len(fields)))), right


def _right_sample(engine: Engine, data: PreparedTables, seed: int) -> Records:
    """Where a field has many values, the sample keeps whole groups of them, or its parents would not show."""
    fields = data.by_values
    finest = max(fields, key=lambda i: data.profiles[i].right_distinct)
    by_group = data.profiles[finest].right_distinct > RIGHT_SAMPLE / 3 and data.profiles[finest].right_missing < 0.1
    by, columns = [finest] if by_group else fields, [f"r{i}" for i in fields]
    return sample_records(engine, "right", data.counted, by, RIGHT_SAMPLE, seed, columns)


def _choose(child: Codes, options: dict[int, Codes], echo: float) -> tuple[int, ...]:
    chosen: tuple[int, ...] = ()
    family = np.zeros_like(child)
    share = _plain_shares(child)
    while options and len(chosen) < MAX_PARENTS:
        families = {i: _combine(family, parent) for i, parent in options.items()}
        trials = {i: _given(child, each, share) for i, each in families.items()}
        gains = {i: trials[i][0] - (echo and echo * min(_entropy(options[i]), _entropy(child))) for i in options}
        if gains[best := max(gains, key=gains.__getitem__)] < LEAST_GAIN:
            break
        finer = np.unique(families[best], return_inverse=True)[1]
        if finer.max() > family.max():
            chosen, share, family = (*chosen, best), trials[best][1], finer
        del options[best]
    return chosen


def _foretold(child: Codes, options: dict[int, Codes], echo: float) -> tuple[int, ...]:
    """The field that the child says most about. Values that never repeat hide a dependence the other way round."""
    gains = {
        i: _given(parent, child, _plain_shares(parent))[0] - echo * _entropy(parent) for i, parent in options.items()
    }
    best = max(gains, key=gains.__getitem__)
    return (best,) if gains[best] >= LEAST_FORETOLD else ()


def _plain_shares(codes: Codes) -> Shares:
    return (_others(codes) + 0.5) / (len(codes) - 1 + 0.5 * int(codes.max() + 1))


def _given(child: Codes, family: Codes, fewer: Shares) -> tuple[float, Shares]:
    """The gain in bits for each record, and its leave-one-out share, from knowing its family."""
    alike, others = _others(_combine(family, child)), _others(family)
    shares = [(alike + weight * fewer) / (others + weight) for weight in SHRINKAGE]
    return max(((float(np.log2(share / fewer).mean()), share) for share in shares), key=lambda trial: trial[0])


def _entropy(codes: Codes) -> float:
    return float(np.log2(len(codes) / (_others(codes) + 1)).mean())


def _combine(first: Codes, second: Codes) -> Codes:
    return first * (int(second.max()) + 1) + second


def _others(codes: Codes) -> Shares:
    """How many other records have each record's code."""
    if codes.max() > SLOTS:
        codes = _renumbered(codes)
    return np.bincount(codes)[codes].astype(np.float32) - 1


def _renumbered(codes: Codes) -> Codes:
    """Small numbers that are equal where the codes are. Sorting is slow, so only codes that share a slot get it."""
    slots, holders = codes % SLOTS, np.empty(SLOTS, np.int64)
    holders[slots] = np.arange(len(codes))
    numbers = holders[slots]
    ousted = codes[numbers] != codes
    numbers[ousted] = len(codes) + np.unique(codes[ousted], return_inverse=True)[1]
    return numbers
