"""A previous name or address, which the other table may still have as the current one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from linkdb.model.spec import FieldSpec
from linkdb.stages.pair.columns import Column, joined
from linkdb.stages.pair.evidence import measure, shared_words
from linkdb.stages.pair.proposals import Proposal, by_side

ALIKE = 0.75
"""Two texts that share this much of their words are one name or address."""
MIN_BITS, MIN_LINKS = 4, 3
OPTIONS = FieldSpec(role="none", levels=("typo",))
"""It is no second name or home of the person, and shares words with the current one without that meaning anything."""


def previous_values(
    current: Column, other: Column, free: Sequence[Column], by_name: Mapping[str, Column]
) -> Iterator[Proposal]:
    """The free columns of `current`'s table that agree with `other`, in the links where `current` does not."""
    if current.kind != "text" or other.kind != "text" or not (current.words and other.words) or other.bits < MIN_BITS:
        return
    parts = [by_name[name] for name in current.names]
    rows = np.flatnonzero(shared_words(current.words, other.words) < ALIKE).tolist()
    for column in (column for column in free if column.kind == "text"):
        # A street is no previous value of the address that holds it.
        filled = [row for row in rows if not column.words[row] <= current.words[row]]
        if sum(bool(column.words[row] & other.words[row]) for row in filled) < MIN_LINKS:
            continue
        options = [column] + [joined([column if own is part else own for own in parts]) for part in parts if parts[1:]]
        for earlier in options:
            yield _proposal(column, earlier, other, filled)


def _proposal(column: Column, earlier: Column, other: Column, rows: list[int]) -> Proposal:
    ours, theirs = ([each.words[row] for row in rows] for each in (earlier, other))
    evidence = measure(lambda order: np.heaviside(shared_words(ours, [theirs[n] for n in order]) - ALIKE, 1), len(rows))
    if earlier is not column:
        earlier = replace(earlier, sql=f"case when {column.sql} is not null then {earlier.sql} end")
    only_reads = frozenset({*earlier.names, *other.names} - {*column.names})
    return Proposal(*by_side(earlier, other), "previous", evidence, OPTIONS, only_reads=only_reads)
