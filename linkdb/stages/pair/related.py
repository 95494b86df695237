"""Which columns go together in any way. Only those can be one thing in two codes or units."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from linkdb.stages.pair.columns import Column
from linkdb.stages.score.weights import Floats

GROUPS = 4
"""A column is summed up by this many of its commonest values, and by this many ranges of its numbers."""
MOST_PARTNERS = 3


def related_pairs(left: Sequence[Column], right: Sequence[Column], luck: float) -> list[tuple[Column, Column]]:
    """Each column with its few closest, if they are beyond chance. The closest pairs come first."""
    if not left or not right:
        return []
    strength = _log_likelihoods(left, right)
    is_close = (_ranks(strength, axis=1) < MOST_PARTNERS) | (_ranks(strength, axis=0) < MOST_PARTNERS)
    pairs = np.argwhere(is_close & (strength > luck + 2 * np.log(2 * GROUPS))).tolist()
    return [(left[i], right[j]) for i, j in sorted(pairs, key=lambda pair: -strength[*pair])]


def _log_likelihoods(left: Sequence[Column], right: Sequence[Column]) -> Floats:
    """For each two columns, the greatest G statistic of a group of one against a group of the other, halved."""
    (x, x_present), (y, y_present) = _groups(left), _groups(right)
    shape = len(left), 2 * GROUPS, len(right), 2 * GROUPS
    both = (x @ y.T).reshape(shape).astype(float)
    in_x = (x @ y_present.T).reshape(*shape[:3], 1).astype(float)
    in_y = (x_present @ y.T).reshape(shape[0], 1, *shape[2:]).astype(float)
    total = (x_present @ y_present.T)[:, None, :, None].astype(float)
    cells = _n_log_n(both) + _n_log_n(in_x - both) + _n_log_n(in_y - both) + _n_log_n(total - in_x - in_y + both)
    margins = _n_log_n(in_x) + _n_log_n(total - in_x) + _n_log_n(in_y) + _n_log_n(total - in_y)
    return np.asarray((cells - margins + _n_log_n(total)).max(axis=(1, 3)))


def _groups(columns: Sequence[Column]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Rows of 0 and 1: one for each group of each column, and one for each column's present values."""
    groups = np.array([group for column in columns for group in _own_groups(column)], np.float32)
    return groups, np.array([column.keys != 0 for column in columns], np.float32)


def _own_groups(column: Column) -> Iterator[NDArray[np.bool_]]:
    keys, firsts, counts = np.unique(column.keys, return_index=True, return_counts=True)
    commonest = [key for key in keys[np.lexsort((firsts, -counts))] if key][:GROUPS]
    yield from (column.keys == key for key in np.resize(commonest, GROUPS))
    ends = np.quantile(column.values, np.arange(1, GROUPS + 1) / (GROUPS + 1)) if len(column.values) else [0] * GROUPS
    yield from (column.numbers <= end for end in ends)


def _ranks(strength: Floats, axis: int) -> Floats:
    return np.argsort(np.argsort(-strength, axis=axis, kind="stable"), axis=axis).astype(float)


def _n_log_n(counts: Floats) -> Floats:
    return np.asarray(counts * np.log(np.maximum(counts, 1)))
