"""An outcome's rate or mean in one group of records."""

import math
from dataclasses import dataclass

from msgspec.structs import replace

import linkdb.model.findings as findings
from linkdb.evaluate.rates import outcome_estimate
from linkdb.present.report import masking
from linkdb.present.report.disclosure import Screen
from linkdb.present.report.figures import UNKNOWN, Count, signed


@dataclass(frozen=True)
class Outcome:
    column: str
    linkage: str
    records: Count
    events: Count | None
    estimate: str


def outcome(screen: Screen, found: findings.Outcome) -> Outcome:
    records, events, estimate = screen.count(found.records), None, UNKNOWN
    if found.events is not None:
        rate = screen.rate(found.events, found.records - found.events)
        events, estimate = rate.part, str(rate)
    elif (mean := outcome_estimate(replace(found, records=records.shown))) and mean.high > mean.low:
        # Further digits would let a reader work back to the sum, and so to the records that two linkages differ in.
        digits = min(max(-math.floor(math.log10(mean.high - mean.value)), 0), 6)
        estimate = f"{signed(mean.value, digits)} ({signed(mean.low, digits)} to {signed(mean.high, digits)})"
    return Outcome(found.column, masking.file_name(found.linkage), records, events, estimate)
