"""The random steps that the generators take. Every column is integers until it is written."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Column = NDArray[np.int64]
Columns = dict[str, Column]
Rate = float | NDArray[np.float64]

MISSING = -(2**31)  # not -1, which is a date: the day before 1970


def chance(rng: Generator, size: int, rate: Rate) -> NDArray[np.bool_]:
    return rng.random(size) < rate


def signs(rng: Generator, size: int) -> Column:
    return 2 * rng.integers(2, size=size) - 1


def redraw(rng: Generator, values: Column, rate: Rate) -> Column:
    """Make a share `rate` of the values wrong, by taking another record's. At worst they agree by chance."""
    shares = np.unique(values, return_counts=True)[1] / len(values)
    differs = 1 - shares @ shares  # how often another record's value is a different one
    return np.where(rng.random(len(values)) * differs < rate, rng.permutation(values), values)


def with_gaps(rng: Generator, table: Columns, rates: dict[str, float]) -> Columns:
    return table | {
        name: np.where(chance(rng, len(table[name]), rate), MISSING, table[name]) for name, rate in rates.items()
    }


def take(table: Columns, rows: Column | slice) -> Columns:
    return {name: column[rows] for name, column in table.items()}


def numbered(rows: Column, b_size: int) -> tuple[Column, Column, Columns]:
    """The ids of a and b, and the truth, where a's records are these rows of a population that starts with b.

    An id is a position in a file whose order is random, so it says nothing. No id is in both files.
    """
    a_ids = np.arange(len(rows)) + 1
    b_ids = np.arange(b_size) + 10 ** len(str(b_size)) + 1
    partnered = rows < b_size
    return a_ids, b_ids, {"a_id": a_ids[partnered], "b_id": b_ids[rows[partnered]]}
