"""Ranges of numbers and dates, with round ends. The first and the last are open, so they show no extreme."""

import datetime
import math
from collections.abc import Sequence
from itertools import pairwise

EPOCH = datetime.date(1970, 1, 1)
MONTH = 365.25 / 12
MONTH_STEPS = (1, 3, 6, 12, 24, 60, 120)


def round_cuts(quantiles: Sequence[float], least: float, most: float, dates: bool) -> list[float]:
    """Each quantile, rounded as coarsely as its nearest neighbour allows. A date is its days since 1970."""
    points = sorted(set(quantiles))
    cuts = set()
    for point in points:
        gap = min((abs(point - other) for other in points if other != point), default=(most - least) / 2)
        cuts.add(_round_day(point, gap) if dates else _round_number(point, gap))
    return sorted(cut for cut in cuts if least < cut < most)


def range_labels(cuts: Sequence[float], dates: bool) -> list[str]:
    ends = [value_label(cut, dates) for cut in cuts]
    if not ends:
        return ["present"]
    under, more = ("before", "later") if dates else ("under", "more")
    return [
        f"{under} {ends[0]}",
        *(f"{low} to {under} {high}" for low, high in pairwise(ends)),
        f"{ends[-1]} or {more}",
    ]


def value_label(value: float, dates: bool) -> str:
    return str(_date(value)) if dates else f"{value + 0.0:.15g}"  # adding 0 turns -0 into 0


def _round_number(value: float, gap: float) -> float:
    """No finer than two figures, or a whole year for a year, so that a cut is never one record's own value."""
    may_be_year = 1000 < value < 2200
    gap = max(gap, abs(value) / (1000 if may_be_year else 50))
    power = 10.0 ** math.floor(math.log10(max(gap, 1e-300)))
    step = max((multiple * power for multiple in (2, 5) if multiple * power <= gap), default=power)
    return float(f"{round(value / step) * step:.15g}")


def _round_day(day: float, gap: float) -> float:
    step = max(months for months in MONTH_STEPS if months * MONTH <= max(gap, MONTH))
    year, month = divmod(round((day / MONTH + 12 * EPOCH.year) / step) * step, 12)
    return (datetime.date(min(max(year, datetime.MINYEAR), datetime.MAXYEAR), month + 1, 1) - EPOCH).days


def _date(day: float) -> datetime.date:
    return EPOCH + datetime.timedelta(days=day)
