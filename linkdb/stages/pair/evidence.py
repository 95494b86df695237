"""How often two columns agree in their rows, which are links, and whether that makes them the same thing."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from linkdb.model.model import rounded
from linkdb.model.pairings import Evidence
from linkdb.stages.pair.columns import Column, Keys
from linkdb.stages.score.weights import Floats

Agreement = Callable[[NDArray[np.intp]], Floats]
"""For each left row and the right row in that place: how far they agree from 0 to 1, or NaN if either has no value."""

# For speed.
RANDOM_PAIRS = 2_000


def measure(agreement: Agreement, rows: int, is_exact: bool = True) -> Evidence:
    """The rows are in random order, so each makes a random pair with the next few."""
    in_order = np.arange(rows)
    linked = _present(agreement(in_order))
    shifts = range(1, max(min(math.ceil(RANDOM_PAIRS / rows), rows - 1), 1) + 1)
    random = _present(np.concatenate([agreement(np.roll(in_order, shift)) for shift in shifts]))
    chance = (random.sum() + 0.5) / (len(random) + 1)
    return Evidence(len(linked), rounded(linked.sum() / max(len(linked), 1)), rounded(chance), is_exact)


def of_keys(left: Keys, right: Keys) -> Evidence:
    return measure(lambda order: np.where((left != 0) & (right[order] != 0), left == right[order], np.nan), len(left))


def of_numbers(left: Floats, right: Floats, tolerance: float) -> Evidence:
    return measure(lambda order: np.heaviside(tolerance - np.abs(left - right[order]), 1), len(left), not tolerance)


def of_words(left: Column, right: Column) -> Evidence:
    ours, theirs = left.words, right.words
    return measure(lambda order: shared_words(ours, [theirs[row] for row in order]), len(ours), is_exact=False)


def shared_words(left: Sequence[frozenset[str]], right: Sequence[frozenset[str]]) -> Floats:
    """Dice's coefficient in each row."""
    return np.array(
        [2 * len(a & b) / (len(a) + len(b)) if a and b else np.nan for a, b in zip(left, right, strict=True)]
    )


def log_likelihood(evidence: Evidence) -> float:
    """How much likelier the agreement is than under chance, or 0 if it is lower."""
    share, chance = min(evidence.agreeing, 1 - 1e-9), evidence.chance
    if share <= chance:
        return 0
    return evidence.links * (share * math.log(share / chance) + (1 - share) * math.log((1 - share) / (1 - chance)))


def equal_pairs(left: Sequence[Keys], right: Sequence[Keys]) -> Floats:
    """For each left list of keys and each right one, the pairs of one key from each that are equal."""
    shared = np.intersect1d(_distinct(left), _distinct(right), assume_unique=True)

    def counts(lists: Iterable[Keys]) -> Floats:
        found = ((keys, np.searchsorted(shared, keys) % len(shared)) for keys in map(np.sort, lists))
        return np.array([np.bincount(at[shared[at] == keys], minlength=len(shared)) for keys, at in found], np.float32)

    if not len(shared):
        return np.zeros((len(left), len(right)))
    return np.asarray(counts(left) @ counts(right).T, float)


def _distinct(lists: Sequence[Keys]) -> Keys:
    keys = np.sort(np.concatenate([np.zeros(1, np.int64), *lists]))
    return keys[(keys != 0) & (keys != np.roll(keys, 1))]


def _present(values: Floats) -> Floats:
    return values[~np.isnan(values)]
