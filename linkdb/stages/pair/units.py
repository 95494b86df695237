"""One quantity in two units, or counted from two origins."""

import math
from collections.abc import Iterator

import numpy as np

from linkdb.model.model import YEAR
from linkdb.stages.pair.columns import Column, date_parts
from linkdb.stages.pair.evidence import of_numbers
from linkdb.stages.pair.proposals import Proposal, by_side
from linkdb.stages.score.weights import Floats

MASSES = (2.20462, 6.35029, 14, 16, 28.3495, 453.592)
LENGTHS_AND_VOLUMES = (2.54, 25.4, 39.3701, 30.48, 3.28084, 1.60934, 10.7639, 3.78541, 4.54609)
TIMES = (7, 12, 24, 60, 3600, 30.4375, 52, YEAR)
FAHRENHEIT, FREEZING = 1.8, 32
FACTORS = (*(10**power for power in range(7)), *MASSES, *LENGTHS_AND_VOLUMES, *TIMES, FAHRENHEIT)
"""Any two related numbers have some slope. Only one of these makes them the same thing."""
FACTOR_ERROR = 0.1
"""How far the slope may seem to be from a factor, for that to be tried."""
TOLERANCE = 0.2
"""Two measurements of one thing lie within this share of its standard deviation. Twice that will do where a known
factor fits, since related things seldom have one."""
MIN_VALUES = 11
"""Fewer numbers are codes."""
TUNING = 3.0


def conversions(left: Column, right: Column) -> Iterator[Proposal]:
    if min(len(left.shares), len(right.shares)) < MIN_VALUES or "text" in (left.kind, right.kind):
        return
    if np.isnan(left.numbers - right.numbers).all():
        return
    if left.kind == right.kind == "date":
        yield from _shifted_dates(left, right)
    elif "date" in (left.kind, right.kind):  # a year of another era
        yield from conversions(*(date_parts(each)[0] if each.kind == "date" else each for each in (left, right)))
    elif left.spread and right.spread and not (left.is_serial and right.is_serial):
        small, large = sorted((left, right), key=lambda column: column.spread)
        for factor in FACTORS:
            if abs(math.log(large.spread / small.spread / factor)) < FACTOR_ERROR:
                yield _converted(small, large, factor)


def _converted(small: Column, large: Column, factor: float) -> Proposal:
    """Large is small times the factor, plus an offset. The one that is written more finely is converted."""
    offset = float(np.nanmedian(large.numbers - factor * small.numbers))
    if factor == FAHRENHEIT:
        offset = FREEZING
    elif factor != 1 or abs(offset) < TOLERANCE * large.spread / 2:
        offset = 0
    offset = round(offset, _decimals(large))
    if 10 ** -_decimals(large) / factor <= 10 ** -_decimals(small):
        finer, coarser, numbers = large, small, (large.numbers - offset) / factor
        formula = f"{{}}{_plus(-offset)}"
        formula = formula if factor == 1 else f"{f'({formula})' if offset else formula} / {factor:.10g}"
    else:
        finer, coarser, numbers = small, large, small.numbers * factor + offset
        formula = "{}" + f" * {factor:.10g}" * (factor != 1) + _plus(offset)
    if formula != "{}":
        decimals = _decimals(coarser)
        sql = formula.format(finer.sql) if factor == 1 else f"round({formula.format(finer.sql)}, {decimals})"
        finer = finer.computed(sql, formula.format(finer.label), numbers.round(decimals))
    # A measurement that has moved by some amount on average is another measurement.
    tolerance = max(10 ** -_decimals(coarser), (2 if factor != 1 else not offset) * TOLERANCE * coarser.spread)
    exact, near = (of_numbers(finer.numbers, coarser.numbers, gap) for gap in (0, tolerance))
    evidence = exact if exact.kappa >= near.kappa else near
    return Proposal(
        *by_side(finer, coarser), "units" if finer.is_derived or coarser.is_derived else "same", evidence, tuning=TUNING
    )


def _shifted_dates(left: Column, right: Column) -> Iterator[Proposal]:
    """Most dates must then be equal. Two events that are only near in time are not the same thing."""
    shift = _commonest(right.numbers - left.numbers)
    evidence = of_numbers(left.numbers, right.numbers - shift, 0)
    years = round(shift / YEAR)
    if years and abs(shift - years * YEAR) < 10:
        sql, label = f"cast({right.sql} {_sign(-years)} interval {abs(years)} year as date)", f"{_plus(-years)} years"
        by_years = right.computed(sql, right.label + label, _plus_years(right.numbers, -years), "date")
        yield Proposal(left, by_years, "units", of_numbers(left.numbers, by_years.numbers, 0), tuning=TUNING)
    if shift:
        sql, label = f"cast({right.sql} as date){_plus(-shift)}", f"{right.label}{_plus(-shift)} days"
        yield Proposal(
            left, right.computed(sql, label, right.numbers - shift, "date"), "units", evidence, tuning=TUNING
        )


def _plus_years(days: Floats, years: int) -> Floats:
    dates = np.nan_to_num(days).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    moved = (months + np.timedelta64(12 * years, "M")).astype("datetime64[D]") + (dates - months)
    return np.asarray(np.where(np.isnan(days), np.nan, moved.astype(float)))


def _commonest(numbers: Floats) -> float:
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    return float(values[counts.argmax()])


def _decimals(column: Column) -> int:
    """The fewest that nearly all of its numbers need."""
    return next((n for n in range(6) if np.isclose(column.values, column.values.round(n), 0, 1e-9).mean() > 0.95), 6)


def _sign(number: float) -> str:
    return "-" if number < 0 else "+"


def _plus(number: float) -> str:
    return f" {_sign(number)} {abs(number):.15g}" if number else ""
