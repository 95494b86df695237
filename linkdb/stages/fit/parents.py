"""Which fields depend on which, learned from the right table's records alone.

A field's parents are fields with fewer values that say much about it, as a region does about an area. Its u is counted
among the records that have the same parents, its family, so that agreeing on both does not count the region twice.
"""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linkdb.engines import Engine
from linkdb.model.model import Field
from linkdb.model.spec import IDENTIFYING
from linkdb.stages.fit.free_text import goes_by_words
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.sample import sample_records
from linkdb.stages.score.weights import Records

MAX_PARENTS = 3
"""With more, most families would be too small to count a share in."""
LEAST_GAIN = 0.03
"""Bits of leave-one-out likelihood for each record that a parent must add. Less would hardly change a weight."""
DUPLICATE_PENALTY, MOST_PENALTY = 0.15, 0.3
"""Duplicates that were not set aside look like dependence, and those that were show how many to expect. For each of
those to a record, a parent must explain this share more of its own information, up to a limit."""
MANY_VALUES, RANGES, LEAST_RANGE_SHARE = 512, 64, 0.1
"""A field with so many values may repeat too seldom to show a parent. It is then cut into ranges, of whose information
a parent must explain this share."""
LEAST_REVERSE_GAIN = 0.1
"""Failing that, it takes a parent about which it gives this many bits for each record."""
SHRINKAGE = (1.0, 20.0, 400.0)
"""Pseudo-counts that draw a conditional frequency toward the one with a parent fewer. The best one counts."""
AGE_ROLES = ("birth_date", "age")

# The size of the sample. More would show weaker dependence, and take longer.
RIGHT_SAMPLE = 30_000
LEAST_REPEATS, MOST_MISSING = 3, 0.1
"""It is drawn by the field with most values, if they would repeat less often in it, and are seldom missing."""

# This only trades speed against memory.
MOST_BINS = 2**18
"""Larger codes are numbered afresh before they are counted."""

Codes = NDArray[np.int64]
Shares = NDArray[np.float32]


def learn_parents(engine: Engine, data: PreparedTables, seed: int) -> tuple[tuple[Field, ...], Records]:
    """The fields, each with its parents among those with fewer values, strongest first; and the sample used."""
    right = _right_sample(engine, data, seed)
    codes = [np.unique(right[f"r{i}"], return_inverse=True)[1] for i in range(len(data.fields))]
    penalty = min(DUPLICATE_PENALTY * (data.right.rows / data.counted.size - 1), MOST_PENALTY)
    order = data.by_values

    def with_parents(child: int) -> Field:
        field, present = data.fields[child], ~np.isnan(right[f"r{child}"])
        if not present.any() or field.fixed_u:
            return field
        options = {i: codes[i][present] for i in order[: order.index(child)] if _may_depend(data, child, i)}
        chosen = _choose(codes[child][present], options, penalty)
        if not chosen and data.profiles[child].distinct > MANY_VALUES:
            chosen = _choose_for_rare_values(data, codes[child][present], options, penalty)
        return replace(field, parents=tuple(data.fields[i].name for i in chosen))

    return tuple(engine.each(with_parents, range(len(data.fields)))), right


def _may_depend(data: PreparedTables, child: int, parent: int) -> bool:
    """Duplicates that were not set aside tie a person's own fields to any other that has many values.

    Free text seldom agrees, so it is no parent. What goes with a title is left to the classes of look-alikes.
    """
    if goes_by_words(data, parent) or data.fields[child].role == "title":
        return False
    roles = {data.fields[child].role, data.fields[parent].role}
    is_suspect = not roles.isdisjoint(IDENTIFYING) and not data.profiles[parent].is_group
    return not is_suspect or roles <= set(AGE_ROLES)


def _right_sample(engine: Engine, data: PreparedTables, seed: int) -> Records:
    """Where a field has many values, the sample keeps whole groups of them, or its parents would not show."""
    fields = data.by_values
    finest = max(fields, key=lambda i: data.profiles[i].right_distinct)
    profile = data.profiles[finest]
    by_group = profile.right_distinct > RIGHT_SAMPLE / LEAST_REPEATS and profile.right_missing < MOST_MISSING
    by, columns = [finest] if by_group else fields, [f"r{i}" for i in fields]
    return sample_records(engine, "right", data.counted, by, RIGHT_SAMPLE, seed, columns)


def _choose(child: Codes, options: dict[int, Codes], penalty: float) -> tuple[int, ...]:
    """Add the parent that gains most, while one gains enough. Each one tried is taken out of `options`."""
    chosen: tuple[int, ...] = ()
    family, share = np.zeros_like(child), _plain_shares(child)
    while options and len(chosen) < MAX_PARENTS:
        families = {i: _combine(family, parent) for i, parent in options.items()}
        gains, shares = {}, {}
        for i, parent in options.items():
            gains[i], shares[i] = _given(child, families[i], share)
            if penalty:
                gains[i] -= penalty * min(_entropy(parent), _entropy(child))
        best = max(gains, key=gains.__getitem__)
        if gains[best] < LEAST_GAIN:
            break
        finer = np.unique(families[best], return_inverse=True)[1]
        if finer.max() > family.max():
            chosen, share, family = (*chosen, best), shares[best], finer
        del options[best]
    return chosen


def _choose_for_rare_values(
    data: PreparedTables, child: Codes, options: dict[int, Codes], penalty: float
) -> tuple[int, ...]:
    """One parent at most, for a field whose values seldom repeat."""
    # Codes keep the values' order. Values that never repeat may still lie close, as a town's postcodes do.
    ranges = child * RANGES // (child.max() + 1)
    if chosen := _choose(ranges, options, max(penalty, LEAST_RANGE_SHARE)):
        return chosen[:1]
    # The dependence may still show the other way round, as a forename tells the sex.
    gains = {
        i: _given(parent, child, _plain_shares(parent))[0] - penalty * _entropy(parent)
        for i, parent in options.items()
        if data.profiles[i].is_group and data.fields[i].role not in AGE_ROLES
    }
    best = max(gains, key=gains.__getitem__, default=None)
    return (best,) if best is not None and gains[best] >= LEAST_REVERSE_GAIN else ()


def _plain_shares(codes: Codes) -> Shares:
    """The share of the other records that has each record's code, with half a record more for each code."""
    return (_others(codes) + 0.5) / (len(codes) - 1 + 0.5 * int(codes.max() + 1))


def _given(child: Codes, family: Codes, fewer: Shares) -> tuple[float, Shares]:
    """The gain in bits for each record, and its leave-one-out share, from knowing its family."""
    agreeing, others = _others(_combine(family, child)), _others(family)
    shares = [(agreeing + weight * fewer) / (others + weight) for weight in SHRINKAGE]
    return max(((float(np.log2(share / fewer).mean()), share) for share in shares), key=lambda trial: trial[0])


def _entropy(codes: Codes) -> float:
    return float(np.log2(len(codes) / (_others(codes) + 1)).mean())


def _combine(first: Codes, second: Codes) -> Codes:
    return first * (int(second.max()) + 1) + second


def _others(codes: Codes) -> Shares:
    """How many other records have each record's code."""
    if codes.max() > MOST_BINS:
        codes = np.unique(codes, return_inverse=True)[1]
    return np.bincount(codes)[codes].astype(np.float32) - 1
