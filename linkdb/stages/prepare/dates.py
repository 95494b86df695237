"""How each table writes its dates: the order of day and month, the century, or the day that numbers count from."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkdb.engines import Engine, Table
from linkdb.errors import InputError
from linkdb.model.spec import FieldSpec
from linkdb.stages.prepare.strays import MAX_STRAY_SHARE, RARE_SHARE, are_strays
from linkdb.stages.read import InputTable

ORDERS = ("dmy", "mdy", "ymd")
EPOCHS = {"excel": "1899-12-30", "sas": "1960-01-01", "unix": "1970-01-01"}
PLACEHOLDERS = ("1753-01-01", "1800-01-01", "1899-12-30", "1899-12-31", "1900-01-01")
"""What databases and spreadsheets write for an empty date."""
DEFAULT_LAST_YEAR = 2049
"""The latest that two digits can mean, until the values say otherwise. It is SQL Server's choice."""
MAX_SERIAL_YEARS = 270
"""About 100,000 days. A larger number is no count of days since any of the epochs."""

MIN_DATE_SHARE = 0.8
"""A column holds dates if this share of its values do, or half beside a column of dates. The rest are slips."""
MIN_SWAPPED_RECORDS = 10
"""With fewer on either side, two spellings could split at the 12th of the month by chance."""


class Group(NamedTuple):
    """Values of one year that are dates in the same orders."""

    year: int | None
    first_year: int | None
    """The year, were it to come first."""
    has_short_year: bool
    plain: bool
    """Whether they can be read in only one way, as 2020-03-04 and 4 March 2020 can."""
    dmy: bool
    mdy: bool
    ymd: bool
    order_matters: bool
    day_could_be_month: bool
    serial_years: int | None
    """If they are numbers, the years that so many days make."""
    records: int
    example: str


class Dates(NamedTuple):
    """The order and the epoch are for each table."""

    orders: list[str | None]
    epochs: list[str | None]
    last_year: int


class _Years(NamedTuple):
    """The years that are written in full, and the records that have each."""

    years: NDArray[np.int64]
    records: NDArray[np.int64]


def read_dates(
    engine: Engine,
    texts: Table,
    name: str,
    field_spec: FieldSpec,
    tables: Sequence[InputTable],
    months: Mapping[str, int],
) -> Dates | None:
    """None unless every table holds dates, or one does and the other counts days."""
    rows = engine.rows("stages/prepare/date_shapes", texts=texts, last_year=DEFAULT_LAST_YEAR, months=months)
    groups = {table: [Group(*row) for side, *row in rows if side == place] for place, table in enumerate(tables)}
    shares = {table: _share(groups[table], "plain", *ORDERS) for table in tables}
    needed = 0.5 if field_spec.kind or max(shares.values()) >= MIN_DATE_SHARE else MIN_DATE_SHARE
    with_dates = [table for table in tables if shares[table] >= needed]
    with_serials = [table for table in tables if table not in with_dates and _may_count_days(groups[table])]
    if not field_spec.kind and not (with_dates and len(with_dates) + len(with_serials) == len(tables)):
        return None

    def given(table: InputTable) -> str | None:
        return field_spec.dates[table.side == "right"] if isinstance(field_spec.dates, tuple) else field_spec.dates

    where = {table: f"{table.label}, field {name}" for table in tables}
    orders = {table: _order(groups[table], given(table), where[table]) for table in with_dates}
    dated = [
        (group, orders.get(table)) for table in tables for group in groups[table] if table in orders or group.plain
    ]
    full_years = _full_years([group for group, _ in dated])
    short_years = {group.first_year if order == "ymd" else group.year for group, order in dated if group.has_short_year}
    shows_century = any(map(_has_full_years, groups.values()))
    last_year = field_spec.last_year or _last_year(
        full_years if shows_century else None, sorted(filter(None, short_years)), name
    )
    epochs = {
        table: _epoch(groups[table], full_years, given(table), where[table]) for table in with_serials if groups[table]
    }
    return Dates([orders.get(table) for table in tables], [epochs.get(table) for table in tables], last_year)


def _records(groups: list[Group], test: Callable[[Group], object] = lambda _: True) -> int:
    return sum(group.records for group in groups if test(group))


def _share(groups: list[Group], *orders: str) -> float:
    """Of the records that are dates in any of these orders."""
    return _records(groups, lambda group: any(getattr(group, order) for order in orders)) / max(_records(groups), 1)


def _may_count_days(groups: list[Group]) -> bool:
    others = _records(groups, lambda group: group.serial_years is None or abs(group.serial_years) >= MAX_SERIAL_YEARS)
    return are_strays(others, _records(groups))


def _has_full_years(groups: list[Group]) -> bool:
    dated = [group for group in groups if group.year]
    return not are_strays(_records(dated, lambda group: not group.has_short_year), _records(dated))


def _full_years(groups: list[Group]) -> _Years:
    full = [group for group in groups if group.year and not group.has_short_year]
    return _Years(np.array([group.year for group in full]), np.array([group.records for group in full]))


def _order(groups: list[Group], given: str | None, where: str) -> str:
    """The one in which most values are dates. The spec's stands if it reads about as many."""
    _check_not_swapped(groups, where)
    shares = {order: _share(groups, "plain", order) for order in ORDERS}
    best = max(ORDERS, key=lambda order: shares[order])
    if given in ORDERS and shares[given] >= shares[best] - RARE_SHARE:
        return given
    if example := _may_start_with_year(groups, best, shares) or _may_be_other_order(groups, best):
        raise InputError(
            f"{where}: the order of day, month and year in {example} is not clear from the column.",
            'Put dates = "dmy", "mdy" or "ymd" in a spec.',
        )
    return best


def _may_start_with_year(groups: list[Group], best: str, shares: dict[str, float]) -> str | None:
    """A value such as 15/07/29, if the column has fewer first parts than last."""
    if best == "ymd" or shares["ymd"] != shares[best]:
        return None
    if len({group.first_year for group in groups}) >= len({group.year for group in groups}):
        return None
    return next((group.example for group in groups if group.ymd), None)


def _may_be_other_order(groups: list[Group], best: str) -> str | None:
    """A value that the order matters to, unless those that fit only the best order far outnumber the other's."""
    other = "mdy" if best == "dmy" else "dmy"
    only_best = _records(groups, lambda group: getattr(group, best) and not getattr(group, other))
    only_other = _records(groups, lambda group: getattr(group, other) and not getattr(group, best))
    if only_other < MAX_STRAY_SHARE * only_best:
        return None
    return next((group.example for group in groups if group.order_matters or group.dmy != group.mdy), None)


def _check_not_swapped(groups: list[Group], where: str) -> None:
    """A spreadsheet that expects the other order makes the wrong date of 03/04/1990, and leaves 13/04/1990 as text."""
    converted = [group for group in groups if group.plain]
    as_typed = [group for group in groups if group.dmy or group.mdy]
    if min(_records(converted), _records(as_typed)) < MIN_SWAPPED_RECORDS:
        return
    if all(group.day_could_be_month for group in converted) and not any(group.day_could_be_month for group in as_typed):
        raise InputError(
            f"{where}: days up to 12 are written like {converted[0].example} and later ones like {as_typed[0].example},"
            " so a spreadsheet has swapped day and month in the former. Use the original file, or import the column as"
            " text."
        )


def _last_year(full: _Years | None, short: list[int], name: str) -> int:
    """The century of two-digit years lies around the full years or, with none, ends at the widest gap."""
    if not short:
        return DEFAULT_LAST_YEAR
    if full is None or not len(full.years):
        gaps = np.diff(short, append=short[0] + 100)
        return short[int(np.argmax(gaps))]
    years, records = full

    def in_century(first: int) -> NDArray[np.bool_]:
        return (first <= years) & (years < first + 100)

    inside = in_century(max(np.unique(years).tolist(), key=lambda first: records[in_century(first)].sum()))
    if not are_strays(int(records[~inside].sum()), int(records.sum())):
        raise InputError(
            f"field {name}: some years have two digits, and the others span over a century.",
            "Put the latest year that two digits can mean in a spec, as in last_year = 2025.",
        )
    low, high = np.quantile(years[inside], [0.001, 0.999], weights=records[inside], method="inverted_cdf")
    spare_years = 99 - (high - low)
    return int(high + spare_years // 2)


def _epoch(groups: list[Group], full: _Years, given: str | None, where: str) -> str:
    """The one that puts these days among the other table's, and three times nearer to them than any other does."""
    if given in EPOCHS:
        return EPOCHS[given]
    if len(full.years):
        serial_years = np.repeat([group.serial_years or 0 for group in groups], [group.records for group in groups])
        implied_start = np.median(np.repeat(full.years, full.records)) - np.median(serial_years)
        distance = {day: abs(int(day[:4]) - implied_start) for day in EPOCHS.values()}
        nearest, second, *_ = sorted(distance, key=lambda day: distance[day])
        if 3 * distance[nearest] < distance[second]:
            return nearest
    raise InputError(
        f"{where}: numbers such as {groups[0].example} count days from an unknown day.",
        'Put dates = "excel", "sas" or "unix" in a spec or, if they are not days, give the field another `kind`.',
    )
