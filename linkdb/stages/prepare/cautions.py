"""Signs that a field's values were read otherwise than the user meant."""

from collections.abc import Sequence
from typing import NamedTuple

from linkdb.model.notes import NoteKind
from linkdb.model.spec import Kind
from linkdb.stages.prepare.encoding import Reading

MIN_RECORDS_PER_VALUE = 5
"""With this many records for each value, chance alone seldom leaves a value out of a table."""
MIN_OVERLAP = 0.5
"""Two codings of one thing may share a few values by accident, but not those of most records."""


class Overlap(NamedTuple):
    """Of a field's values in two tables."""

    distinct: int
    left_records: int
    right_records: int
    """Those that have a value."""
    left_shared: int
    right_shared: int
    """Those whose value the other table has too."""


def find_caution(kind: Kind, overlaps: Sequence[Overlap], readings: Sequence[Reading]) -> NoteKind | None:
    if any(_is_too_small(overlap, kind) for overlap in overlaps):
        return "little_overlap"
    if any(reading.local_midnights for reading in readings):
        return "local_midnights"
    if kind == "date" and any(reading.shape.in_utc for reading in readings):
        return "zoned_times"
    return None


def has_few_values(distinct: int, records: int) -> bool:
    return MIN_RECORDS_PER_VALUE * distinct <= records


def _is_too_small(overlap: Overlap, kind: Kind) -> bool:
    """Where values are few, each table should hold most of the other's. Where they are many, people may not overlap."""
    records = min(overlap.left_records, overlap.right_records)
    if not records:
        return False
    share = max(overlap.left_shared / overlap.left_records, overlap.right_shared / overlap.right_records)
    if kind != "date" and has_few_values(overlap.distinct, records):
        return share < MIN_OVERLAP
    return share == 0
