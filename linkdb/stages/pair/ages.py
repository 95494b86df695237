"""An age against a date or a year of birth. The age is at one of the record's own dates, or at one day for all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linkdb.model.model import YEAR
from linkdb.model.spec import FieldSpec
from linkdb.stages.pair.bar import LEAST_KAPPA
from linkdb.stages.pair.columns import Column, date_parts
from linkdb.stages.pair.evidence import of_numbers
from linkdb.stages.pair.proposals import Proposal, by_side
from linkdb.stages.prepare.encoding import NEARLY_ALL
from linkdb.stages.prepare.roles import MIN_BIRTH_SPREAD
from linkdb.stages.score.weights import Floats

OLDEST = 120
HALF_YEAR = 183
BANDS = (HALF_YEAR, 550, 915, 2_010, 5_479)
"""In days: the age is right, or out by a year, two, five or fifteen. A parent and a child lie beyond that."""
TUNING = 3.0


def is_age(column: Column) -> bool:
    if column.kind != "number" or column.role not in (None, "none", "age"):
        return False
    return bool(np.mean((column.values >= 0) & (column.values <= OLDEST)) >= NEARLY_ALL)


def may_be_birth(column: Column) -> bool:
    return column.kind == "date" or _is_year(column)


def births_from(age: Column, birth: Column, beside: Sequence[Column]) -> Iterator[Column]:
    """Each way to work out a column like `birth`. `beside` are the other columns of the age's table."""
    dates = [column for column in beside if column.kind == "date"]
    years = f"case when {age.sql} between 0 and {OLDEST} then {age.sql} end"
    age = replace(age, sql=years, numbers=np.where((age.numbers >= 0) & (age.numbers <= OLDEST), age.numbers, np.nan))
    if birth.kind == "date":
        days = np.floor((age.numbers + 0.5) * YEAR)
        less_age = f"cast(floor(({age.sql} + 0.5) * {YEAR}) as integer)"
        for date in dates:
            yield _birth(age, date, f"cast({date.sql} as date) - {less_age}", date.label, date.numbers - days, birth)
        if not np.isnan(day := np.nanmedian(birth.numbers + days).round()):
            written = str(np.datetime64(int(day), "D"))
            yield _birth(age, None, f"cast('{written}' as date) - {less_age}", written, day - days, birth)
        return
    for year in [*(date_parts(date)[0] for date in dates), *filter(_is_year, beside)]:
        yield _birth(age, year, f"{year.sql} - {age.sql}", year.names[0], year.numbers - age.numbers, birth)
    if not np.isnan(then := np.nanmedian(birth.numbers + age.numbers).round()):
        yield _birth(age, None, f"{then:.0f} - {age.sql}", f"{then:.0f}", then - age.numbers, birth)


def as_proposal(birth: Column, estimate: Column, in_links: bool) -> Proposal:
    is_date = birth.kind == "date"
    spread = birth.spread / (YEAR if is_date else 1)
    is_birth = birth.role == "birth_date" or estimate.role == "age" or spread >= MIN_BIRTH_SPREAD
    options = FieldSpec(role="birth_date" if is_birth else None, within=BANDS if is_date else None)
    evidence = None
    if in_links:
        # An age may have been taken at a visit whose date is not given.
        tolerances = (HALF_YEAR, 5 * HALF_YEAR) if is_date else (1, 2)
        close, near = (of_numbers(birth.numbers, estimate.numbers, tolerance) for tolerance in tolerances)
        evidence = close if close.kappa >= LEAST_KAPPA else near
        if evidence is near:
            options = FieldSpec(role=options.role)
    return Proposal(*by_side(birth, estimate), "age", evidence, options, TUNING, frozenset(estimate.names[1:]))


def best_in_links(age: Column, birth: Column, beside: Sequence[Column]) -> Iterator[Proposal]:
    if not (is_age(age) and may_be_birth(birth)) or np.isnan(age.numbers - birth.numbers).all():
        return
    half_year = HALF_YEAR if birth.kind == "date" else 0.5

    def closeness(estimate: Column) -> float:
        gaps = np.abs(birth.numbers - estimate.numbers)
        return float((gaps <= half_year).sum() + (gaps <= 3 * half_year).sum())

    yield as_proposal(birth, max(births_from(age, birth, beside), key=closeness), in_links=True)


def _birth(age: Column, at: Column | None, sql: str, when: str, numbers: Floats, like: Column) -> Column:
    if like.kind == "date":
        computed = age.computed(sql, f"the birth date from {age.label} at {when}", numbers, "date")
    else:
        computed = age.computed(sql, f"the birth year from {age.label} at {when}", numbers)
    return replace(computed, names=(*age.names, *(at.names if at else ())))


def _is_year(column: Column) -> bool:
    return column.kind == "number" and 1700 < column.median < 2100 and not (column.values % 1).any()
