"""How alike two columns' values are, in samples that need have no record in common."""

import re
from collections.abc import Sequence

import numpy as np

from linkdb.stages.pair.columns import Column, Keys
from linkdb.stages.pair.evidence import equal_pairs
from linkdb.stages.score.weights import Floats

MIN_REPEATS = 20
"""With fewer pairs of equal values in either sample, the values' forms must be compared too."""
BY_FORMS = 0.9
"""Like forms say less than like values do."""

# For speed.
FORM_ROWS = 200


def likeness(left: Sequence[Column], right: Sequence[Column], by_forms: bool = True) -> Floats:
    """From 0 to 1 for each two columns: the cosine of their shares of each value, or else of each form."""
    left_keys, right_keys = ([column.keys for column in columns] for columns in (left, right))
    of_values = _cosines(left_keys, right_keys)
    if not by_forms:
        return of_values
    of_forms = BY_FORMS * _cosines(list(map(_forms, left)), list(map(_forms, right)))
    repeats = np.maximum.outer(list(map(_repeats, left_keys)), list(map(_repeats, right_keys)))
    return np.where(repeats >= MIN_REPEATS, of_values, np.maximum(of_values, of_forms))


def _cosines(left: Sequence[Keys], right: Sequence[Keys]) -> Floats:
    left_sizes, right_sizes = (np.maximum([np.count_nonzero(keys) for keys in own], 1) for own in (left, right))
    within = np.outer(list(map(_chance, left)), list(map(_chance, right)))
    return np.asarray(np.minimum(equal_pairs(left, right) / np.outer(left_sizes, right_sizes) / np.sqrt(within), 1))


def _chance(keys: Keys) -> float:
    """That two of a column's records have one value. A sample in which none do gives only a bound."""
    size = int(np.count_nonzero(keys))
    return max(_repeats(keys), 3) / max(size * (size - 1) / 2, 3)


def _repeats(keys: Keys) -> int:
    counts = np.unique(keys[keys != 0], return_counts=True)[1]
    return int(counts @ (counts - 1)) // 2


def _forms(column: Column) -> Keys:
    """A date's year, a number's size and first digit, or a text's pattern of words and digits."""
    if column.kind == "date":
        return np.nan_to_num(column.numbers // 365 + 10**6).astype(np.int64)
    texts = column.texts[:FORM_ROWS]
    if column.kind == "number":
        return np.array([hash((len(text), text[0])) if text else 0 for text in texts])
    return np.array([hash(re.sub(r"\d", "9", re.sub(r"[^\W\d]+", "a", text))) for text in texts])
