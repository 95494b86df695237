"""Two groups of records, compared column by column."""

from collections.abc import Sequence

from linkdb.engines import DuckDB, Table
from linkdb.errors import InputError
from linkdb.evaluate.bias.columns import Column, Names, left_columns, named_columns
from linkdb.evaluate.bias.outcomes import measure
from linkdb.evaluate.bias.ranges import range_labels, round_cuts, value_label
from linkdb.model.findings import Balance, Bias, Group
from linkdb.runs.results import Results

FEW = {"category": 20, "number": 10, "date": 0}
"""Up to this many values are shown as they are."""
COMMONEST, RANGES = 10, 5


def linked_against_unlinked(run: Results, columns: Names = None, outcomes: Names = None) -> Bias:
    """The left records with a link, against those without."""
    engine, named = run.engine, named_columns(run, columns, "--columns")
    if right := [column.label for column in named if column.side == "right"]:
        remedy = "Name left columns, or compare on it with `linkdb validate`."
        raise InputError(f"{right[0]} is in the right table, so unlinked records have no value of it. {remedy}")
    measured = named_columns(run, outcomes, "--outcomes")
    partners = engine.table("evaluate/bias/partners", summary=run.summary)
    found = balances(run, partners, "linked", "run_partner", named)
    rates = [
        measure(engine, column, name, partners, "run_partner", partnered=name == "linked")
        for column in measured
        for name in (("linked", "unlinked") if column.side == "left" else ("linked",))
    ]
    return Bias("linked", "unlinked", found, tuple(rates))


def balances(run: Results, records: Table, first: str, partner: str, named: Sequence[Column]) -> tuple[Balance, ...]:
    """Compare the `records` where the SQL condition `first` holds with those where it is false.

    Right columns are those of the record `partner`. With none `named`, take the left ones that can be grouped.
    """
    found = []
    for column in named or left_columns(run):
        values = run.engine.table("evaluate/bias/values", records=records, first=first, partner=partner, column=column)
        groups = _groups(run.engine, values, column, bool(named))
        if named or len(groups) > 1:
            found.append(Balance(column.label, column.side, groups))
    return tuple(found)


def _groups(engine: DuckDB, table: Table, column: Column, named: bool) -> tuple[Group, ...]:
    values, filled, least, most = engine.rows("evaluate/bias/extent", table=table)[0]
    dates = column.kind == "date"
    few = values <= FEW[column.kind]
    if column.kind == "category":
        if not named and (not few or values > filled / 2):
            return ()
        rows = engine.rows("evaluate/bias/categories", table=table, shown=values if few else COMMONEST)
        return tuple(Group(*row) for row in rows)
    if few:
        rows = engine.rows("evaluate/bias/categories", table=table, shown=None)
        return tuple(Group(None if value is None else value_label(value, dates), *counts) for value, *counts in rows)
    quantiles = [value for (value,) in engine.rows("evaluate/bias/quantiles", table=table, parts=RANGES)]
    cuts = round_cuts(quantiles, least, most, dates)
    labels = range_labels(cuts, dates)
    rows = engine.rows("evaluate/bias/ranges", table=table, cuts=cuts)
    return tuple(Group(None if part is None else labels[part], *counts) for part, *counts in rows)
