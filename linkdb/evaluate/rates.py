"""Rates, means and differences, from counts that may have been rounded."""

import math
from statistics import NormalDist

lazy from scipy.special import stdtrit

from linkdb.model.findings import Agreement, Outcome
from linkdb.model.spec import Value

FLAG = 0.1
"""A standardised difference beyond this is worth a look."""

UPPER = 0.975
Z = NormalDist().inv_cdf(UPPER)


class Rate(Value, frozen=True):
    """An estimate and its 95% interval."""

    value: float
    low: float
    high: float


def rate(count: int, total: int) -> Rate | None:
    """A proportion with Wilson's interval, or None if there is nothing to count among.

    >>> found = rate(81, 263)
    >>> round(found.low, 4), round(found.high, 4)
    (0.2553, 0.3662)
    """
    if total <= 0:
        return None
    share = min(count / total, 1.0)  # rounding can lift a count over its total
    centre = share + Z**2 / (2 * total)
    margin = Z * math.sqrt(share * (1 - share) / total + (Z / (2 * total)) ** 2)
    shrinkage = 1 + Z**2 / total
    low, high = (centre - margin) / shrinkage, (centre + margin) / shrinkage
    return Rate(share, 0.0 if share == 0 else low, 1.0 if share == 1 else high)


def sensitivity(counts: Agreement) -> Rate | None:
    """The share of the reference's links that the run made. A different partner is a miss."""
    return rate(counts.same, counts.same + counts.different + counts.missed)


def specificity(counts: Agreement) -> Rate | None:
    """Of the records that the reference leaves unlinked, the share that the run does too."""
    return rate(counts.neither, counts.neither + counts.extra)


def ppv(counts: Agreement) -> Rate | None:
    """The share of the run's links that the reference has. A different partner is a false link."""
    return rate(counts.same, counts.same + counts.different + counts.extra)


def outcome_estimate(outcome: Outcome) -> Rate | None:
    """The rate of a binary outcome, or else its mean with Student's interval, which needs two records."""
    if outcome.events is not None:
        return rate(outcome.events, outcome.records)
    if outcome.mean is None or outcome.deviation is None or outcome.records < 2:
        return None
    margin = float(stdtrit(outcome.records - 1, UPPER)) * outcome.deviation / math.sqrt(outcome.records)
    return Rate(outcome.mean, outcome.mean - margin, outcome.mean + margin)


def standardised_difference(first: int, first_total: int, second: int, second_total: int) -> float | None:
    """(p - q) / sqrt((p(1 - p) + q(1 - q)) / 2) for a category's shares of two groups, or None if one is empty.

    >>> round(standardised_difference(30, 100, 20, 100), 3)
    0.232
    """
    if first_total <= 0 or second_total <= 0:
        return None
    p, q = min(first / first_total, 1), min(second / second_total, 1)
    if p == q:
        return 0.0
    if abs(p - q) == 1:  # all against none has no variance: half a record in each cell keeps it finite
        p, q = ((share * total + 0.5) / (total + 1) for share, total in ((p, first_total), (q, second_total)))
    return (p - q) / math.sqrt((p * (1 - p) + q * (1 - q)) / 2)
