"""Pairs that share a rare value. They are found with no model, and their other fields show which fields corroborate."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.model.spec import Spec
from linkdb.stages.fit.lookalikes import personal_fields
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.sample import left_sample
from linkdb.stages.score.weights import Floats

RECORDS, MOST_HOLDERS = 1_000, 20
"""The left records that are sampled, and how many right records may share a value for it to be rare."""
SURE = 15.0
"""The log-likelihood by which two fields must agree together more than chance has it."""
LEAST_M = 0.7
"""A field counts as idle only where it would have shown, had it agreed in this share of the matches."""


@dataclass(frozen=True)
class Witnesses:
    pairs: Table
    left_rows: int
    """The size of the sample that they were found for."""
    idle: set[int]
    """The fields that agree together with no other more often than by chance, although that would have shown."""
    strong: list[int]
    """The others, if they seldom agree by chance."""
    personal: list[int]
    """The others, if they tell housemates apart."""


def find_witnesses(engine: Engine, data: PreparedTables, spec: Spec) -> Witnesses:
    share = RECORDS / min(data.left.rows, data.right.rows)
    sample = left_sample(engine, data.left_records, data.by_values, share, spec.seed + 2)
    keys, fields = list(_keys(data)), len(data.fields)
    block = f"left_record <> right_record and {data.blocks[0]}" if data.is_one_table else "true"
    pairs = engine.table("stages/fit/witnesses", data=data, sample=sample, keys=keys, most=MOST_HOLDERS, block=block)

    personal, counted = (
        personal_fields(data, spec),
        engine.rows("stages/fit/agreements", witnesses=pairs, fields=fields),
    )
    found = [(keys[number], *_corroborated(data, keys[number], counts)) for number, *counts in counted]
    # The columns of a visit corroborate each other too, so the pairs that share a personal value have the last word.
    found = [each for each in found if each[1] and personal.intersection(each[0])] or found
    backed, shown = ({i for each in found for i in each[part]} for part in (1, 2))
    # If nothing personal agrees, the pairs may all be housemates. A number may just be each system's own.
    needed = set() if personal & backed else {i for i in personal if data.fields[i].role != "personal_number"}
    idle = shown - backed - needed
    strong = [i for i in range(fields) if not (i in idle or data.profiles[i].is_group or data.fields[i].fixed_u)]
    return Witnesses(pairs, sample.size, idle, strong, sorted(personal - idle))


def _corroborated(data: PreparedTables, key: list[int], counts: Sequence[int]) -> tuple[set[int], set[int]]:
    """The fields that agree together with the key, and those that would have shown it if they did."""
    chances = np.clip([profile.u for profile in data.profiles], 1e-9, 1 - 1e-9)
    compared, agreeing = np.array(counts, float).reshape(-1, 2).T
    others = _surprising(agreeing, compared, chances) - set(key)
    # Namesakes share their sex too. Only values that together single out a record point to matches.
    if not others or chances[[*key, *others]].prod() * data.right.rows > 1:
        return set(), set()
    # About this share of the key's pairs are matches.
    share = np.median(((agreeing / np.maximum(compared, 1) - chances) / (1 - chances))[list(others)])
    return {*key, *others}, _surprising(compared * (chances + (1 - chances) * LEAST_M * share), compared, chances)


def _keys(data: PreparedTables) -> Iterator[list[int]]:
    """Each field whose values are rare enough by themselves, and then the others in groups that are."""
    needed, key, bits = math.log2(max(data.right.rows / MOST_HOLDERS, 2)), list[int](), 0.0
    for i in sorted(data.by_values, key=lambda i: data.fields[i].role != "none")[::-1]:
        if math.log2(max(data.profiles[i].right_distinct, 1)) >= needed:
            yield [i]
            continue
        key, bits = [*key, i], bits - math.log2(max(data.profiles[i].u, 1e-9))
        if bits >= needed:
            yield key
            key, bits = [], 0.0
    if key:
        yield key


def _surprising(agreeing: Floats, compared: Floats, chances: Floats) -> set[int]:
    """The fields that agree far more often than chance, by a binomial log-likelihood ratio."""
    shares = np.clip(agreeing / np.maximum(compared, 1), chances, 1 - 1e-9)
    each = shares * np.log(shares / chances) + (1 - shares) * np.log((1 - shares) / (1 - chances))
    return set(np.flatnonzero(compared * each >= SURE).tolist())
