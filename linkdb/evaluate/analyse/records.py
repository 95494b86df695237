"""The values that a formula needs, for any table of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linkdb.engines import Table
from linkdb.engines.templates import render
from linkdb.errors import InputError
from linkdb.evaluate.bias.columns import Column
from linkdb.runs.results import Results

Mask = NDArray[np.bool_]
Index = NDArray[np.int64]
MAX_VARYING = 0.1
"""Of the people who repeat. A few differ by errors."""


@dataclass(frozen=True)
class Records:
    """The linked records of one linkage that have every column, by the columns' aliases in the formula."""

    linkage: str
    values: dict[str, NDArray[Any]]
    dropped: int
    complete: Mask = field(default_factory=lambda: np.ones(0, bool))
    """Which of the pairs that were fetched, in the order of the left and then the right table, had every column."""

    def only(self, kept: Mask) -> Records:
        if not kept.any():
            raise InputError(f"Under {self.linkage}, a matching has no complete records. Link on stronger fields.")
        return replace(self, values={key: column[kept] for key, column in self.values.items()})


def check_one_value_each(run: Results, columns: Sequence[Column]) -> None:
    """A regression takes one row for each person, which must not be a matter of which record came first."""
    for column in (column for column in columns if column.side in run.model.repeats):
        id = run.summary.ids[column.side]
        ((varying,),) = run.engine.rows("evaluate/analyse/varying", column=column, id=id)
        if varying > MAX_VARYING:
            raise InputError(
                f"{column.label} differs between the records of {varying:.0%} of the people who repeat, and `analyse`"
                " takes one row for each person. Sum it up for each first, by the run's table `clusters`."
            )


def fetch_records(
    run: Results, columns: Sequence[Column], linkage: str, pairs: Table, threshold: float | None = None
) -> Records:
    """`pairs` is a table of `left_id` and `right_id`, and of `weight` if there is a threshold."""
    query = render("evaluate/analyse/records", columns=columns, ids=run.summary.ids, pairs=pairs, threshold=threshold)
    fetched = run.engine.connection.execute(query).fetchnumpy()
    missing = np.array([np.ma.getmaskarray(values) for values in fetched.values()])
    complete = np.asarray(~missing.any(axis=0))
    if not complete.size:
        raise InputError(f"There are no links under {linkage}, so nothing can be fitted. Use a linkage that has some.")
    if not complete.any():
        emptiest = columns[int(missing.sum(axis=1).argmax())].label
        raise InputError(f"Under {linkage}, no link has all the formula's columns. Leave out {emptiest}, the emptiest.")
    values = {key: np.ma.getdata(column)[complete] for key, column in fetched.items()}
    return Records(linkage, values, int(np.count_nonzero(~complete)), complete)
