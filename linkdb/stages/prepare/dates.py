"""How each table writes its dates: the order of day and month, the century, or the day that numbers count from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.errors import InputError
from linkdb.model.spec import FieldSpec
from linkdb.stages.read import InputTable

DATE_SHARE = 0.8
"""A column holds dates if this share of its values do, or half beside a column of dates. The rest are slips."""
STRAY_SHARE = 0.1
"""Of the values that fit only one order, this share may fit the wrong one, as slips."""
FEW_STRAYS, RARE = 3, 0.01
"""So few records, or this share of them, cannot decide how a column is read."""
PLACEHOLDERS = ("1753-01-01", "1800-01-01", "1899-12-30", "1899-12-31", "1900-01-01")
EPOCHS = {"excel": "1899-12-30", "sas": "1960-01-01", "unix": "1970-01-01"}
ORDERS = ("dmy", "mdy", "ymd")
LATEST_YEAR = 2049
LEAST_SWAPPED = 10


class Group(NamedTuple):
    """Values that are dates in the same orders."""

    year: int | None
    first_year: int | None
    """The year, were it to come first."""
    is_short: bool
    plain: bool
    dmy: bool
    mdy: bool
    ymd: bool
    differs: bool
    is_early: bool
    """The day could be a month."""
    serial_years: int | None
    records: int
    example: str


class Dates(NamedTuple):
    orders: list[str | None]
    epochs: list[str | None]
    last_year: int


def read_dates(engine: Engine, texts: Table, name: str, asked: FieldSpec, tables: Sequence[InputTable]) -> Dates | None:
    """None unless every table holds dates, or one does and the other counts days."""
    rows = engine.rows("stages/prepare/date_shapes", texts=texts)
    sides = [[Group(*group) for own, *group in rows if own == side] for side in range(len(tables))]
    shares = [_share(side, "plain", *ORDERS) for side in sides]
    written = [share >= (0.5 if asked.kind or max(shares) >= DATE_SHARE else DATE_SHARE) for share in shares]
    counted = [not dated and _may_count_days(side) for side, dated in zip(sides, written, strict=True)]
    if not asked.kind and not (any(written) and all(map(max, written, counted, strict=True))):
        return None
    wheres = [f"{table.label}, field {name}" for table in tables]
    given = [asked.dates[table.side == "right"] if isinstance(asked.dates, tuple) else asked.dates for table in tables]
    orders = [_order(sides[k], given[k], wheres[k]) if dated else None for k, dated in enumerate(written)]
    groups = [(g, order) for side, order in zip(sides, orders, strict=True) for g in side if order or g.plain]
    years = np.array([(g.year, g.records) for g, _ in groups if g.year and not g.is_short]).reshape(-1, 2)
    short = {g.first_year if order == "ymd" else g.year for g, order in groups if g.is_short}
    shows_century = any(map(_has_full_years, sides))
    last_year = asked.last_year or _last_year(years if shows_century else None, sorted(filter(None, short)), name)
    epochs = [
        _epoch(side, years, choice, where) if counts and side else None
        for counts, side, choice, where in zip(counted, sides, given, wheres, strict=True)
    ]
    return Dates(orders, epochs, last_year)


def are_strays(records: int, total: int) -> bool:
    """Whether so many of a column's records are too few to be more than slips."""
    return records <= min(max(FEW_STRAYS, RARE * total), STRAY_SHARE * total)


def _may_count_days(groups: list[Group]) -> bool:
    others = sum(g.records for g in groups if g.serial_years is None or abs(g.serial_years) >= 270)
    return are_strays(others, sum(g.records for g in groups))


def _has_full_years(groups: list[Group]) -> bool:
    dated = [g for g in groups if g.year]
    return not are_strays(sum(g.records for g in dated if not g.is_short), sum(g.records for g in dated))


def _share(groups: list[Group], *orders: str) -> float:
    read = sum(g.records for g in groups if any(getattr(g, order) for order in orders))
    return read / max(sum(g.records for g in groups), 1)


def _order(groups: list[Group], given: str | None, where: str) -> str:
    _check_not_swapped(groups, where)
    shares = {order: _share(groups, "plain", order) for order in ORDERS}
    best = max(shares, key=shares.__getitem__)
    if given in ORDERS and shares[given] >= shares[best] - 0.01:
        return given
    other = "mdy" if best == "dmy" else "dmy"
    telling, stray = (
        sum(g.records for g in groups if getattr(g, a) and not getattr(g, b)) for a, b in ((best, other), (other, best))
    )
    in_doubt = (
        next((g.example for g in groups if g.differs or g.dmy != g.mdy), None)
        if stray >= STRAY_SHARE * telling
        else None
    )
    # 15/07/29 may start with its year, if there are fewer first parts than last.
    if (
        best != "ymd"
        and shares["ymd"] == shares[best]
        and len({g.first_year for g in groups}) < len({g.year for g in groups})
    ):
        in_doubt = next((g.example for g in groups if g.ymd), in_doubt)
    if in_doubt:
        raise InputError(
            f'{where}: the order of day, month and year in {in_doubt} is not clear from the column. Put dates = "dmy",'
            ' "mdy" or "ymd" in a spec.'
        )
    return best


def _check_not_swapped(groups: list[Group], where: str) -> None:
    """A spreadsheet that expects the other order makes the wrong date of 03/04/1990, and leaves 13/04/1990 as text."""
    made, kept = [g for g in groups if g.plain], [g for g in groups if g.dmy or g.mdy]
    is_split = all(g.is_early for g in made) and not any(g.is_early for g in kept)
    if is_split and min(sum(g.records for g in part) for part in (made, kept)) >= LEAST_SWAPPED:
        raise InputError(
            f"{where}: days up to 12 are written like {made[0].example} and later ones like {kept[0].example}, so a"
            " spreadsheet has swapped day and month in the former. Use the original file, or import the column as text."
        )


def _last_year(years: np.ndarray | None, short: list[int], name: str) -> int:
    """The century of two-digit years lies around the full years or, with none, ends at the widest gap."""
    if not short:
        return LATEST_YEAR
    if years is None or not len(years):
        return short[int(np.argmax(np.diff(short, append=short[0] + 100)))]
    year, records = years.T
    start = max(np.unique(year), key=lambda first: records[(first <= year) & (year < first + 100)].sum())
    inside = (start <= year) & (year < start + 100)
    if not are_strays(records[~inside].sum(), records.sum()):
        raise InputError(
            f"field {name}: some years have two digits, and the others span over a century. Put the latest year that"
            " two digits can mean in a spec, as in last_year = 2025."
        )
    low, high = np.quantile(year[inside], [0.001, 0.999], weights=records[inside], method="inverted_cdf")
    return int(high + (99 - high + low) // 2)


def _epoch(groups: list[Group], years: np.ndarray, given: str | None, where: str) -> str:
    """The one that puts these days among the other table's."""
    if given in EPOCHS:
        return EPOCHS[given]
    if len(years):
        middle = np.median(np.repeat([g.serial_years or 0 for g in groups], [g.records for g in groups]))
        lag = np.median(np.repeat(*years.T)) - middle
        (nearest, epoch), (second, _), _ = sorted((abs(int(day[:4]) - lag), day) for day in EPOCHS.values())
        if 3 * nearest < second:
            return epoch
    raise InputError(
        f'{where}: numbers such as {groups[0].example} count days from an unknown day. Put dates = "excel", "sas" or'
        ' "unix" in a spec or, if they are not days, give the field another `kind`.'
    )
