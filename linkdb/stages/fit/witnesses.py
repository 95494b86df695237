"""Witnesses are pairs that share a rare value, so that many of them are matches.

They are found with no model. So they can say which fields a fit should start from, and can check it afterwards. Two
fields corroborate each other if the witnesses that share one also agree on the other, more often than by chance.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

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
"""The log-likelihood by which two fields must agree together beyond chance. It is high, as many are tried."""
LEAST_M = 0.7
"""A field counts as uncorroborated only where it would have shown, had it agreed in this share of the matches."""


@dataclass(frozen=True)
class Witnesses:
    pairs: Table
    left_rows: int
    """The size of the sample that they were found for."""
    uncorroborated: set[int]
    """The fields that agree together with no other more often than by chance, although that would have shown."""
    strong: list[int]
    """The others, if they seldom agree by chance."""
    personal: list[int]
    """The others, if they tell housemates apart."""


class _Evidence(NamedTuple):
    """What the witnesses of one key show."""

    key: list[int]
    corroborated: set[int]
    testable: set[int]
    """The fields that would have agreed with the key surprisingly often, if matches agree on them."""


def find_witnesses(engine: Engine, data: PreparedTables, spec: Spec) -> Witnesses:
    share = RECORDS / min(data.left.rows, data.right.rows)
    sample = left_sample(engine, data.left_records, data.by_values, share, spec.seed + 2)
    keys, personal = list(_keys(data)), personal_fields(data, spec)
    pairs = engine.table("stages/fit/witnesses", data=data, sample=sample, keys=keys, most=MOST_HOLDERS)
    agreements = engine.rows("stages/fit/agreements", witnesses=pairs, fields=len(data.fields))
    evidence = [_evidence(data, keys[number], counts) for number, *counts in agreements]
    uncorroborated = _uncorroborated(data, evidence, personal)
    strong = [
        i
        for i, field in enumerate(data.fields)
        if not (i in uncorroborated or data.profiles[i].is_group or field.fixed_u)
    ]
    return Witnesses(pairs, sample.size, uncorroborated, strong, sorted(personal - uncorroborated))


def _uncorroborated(data: PreparedTables, evidence: list[_Evidence], personal: set[int]) -> set[int]:
    # The columns of a visit corroborate each other too, so the pairs that share a personal value have the last word.
    evidence = [each for each in evidence if each.corroborated and personal.intersection(each.key)] or evidence
    corroborated = {i for each in evidence for i in each.corroborated}
    failed = {i for each in evidence for i in each.testable} - corroborated
    if personal & corroborated:
        return failed
    # If nothing personal agrees, the pairs may all be housemates. A number may just be each system's own.
    return failed - {i for i in personal if data.fields[i].role != "personal_number"}


def _evidence(data: PreparedTables, key: list[int], counts: Sequence[int]) -> _Evidence:
    """`counts` has two for each field: the key's witnesses that have it, and those that agree on it."""
    chances = np.clip([profile.u for profile in data.profiles], 1e-9, 1 - 1e-9)
    compared, agreeing = np.array(counts, float).reshape(-1, 2).T
    others = _surprising(agreeing, compared, chances) - set(key)
    # Namesakes share their sex too. Only values that together single out a record point to matches.
    if not others or chances[[*key, *others]].prod() * data.right.rows > 1:
        return _Evidence(key, set(), set())
    beyond_chance = (agreeing / np.maximum(compared, 1) - chances) / (1 - chances)
    match_share = np.median(beyond_chance[list(others)])
    would_agree = compared * (chances + (1 - chances) * LEAST_M * match_share)
    return _Evidence(key, {*key, *others}, _surprising(would_agree, compared, chances))


def _keys(data: PreparedTables) -> Iterator[list[int]]:
    """Each field whose values are rare enough by themselves, and then the others in groups that are."""
    needed = math.log2(max(data.right.rows / MOST_HOLDERS, 2))
    key: list[int] = []
    bits = 0.0
    # The fields that have a role come first, and within each part those with most values.
    finest_first = data.by_values[::-1]
    for i in sorted(finest_first, key=lambda i: data.fields[i].role == "none"):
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
