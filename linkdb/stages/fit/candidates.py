"""The candidate pairs of a sample of left records, as arrays, and their probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.model.model import BIT, MOST_BITS, Model
from linkdb.stages.fit.random_pairs import Positions
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.matches import Matches
from linkdb.stages.score.patterns import Levels
from linkdb.stages.score.weights import Floats

MOST_MESSAGES, UNSETTLED = 5, 0.01
"""In each round of EM, messages pass until the expected matches move by less than this share, or so many times."""
PROBABILITY_STEPS = 1e4
"""Probabilities are pooled to one part in so many, which makes sums over them fast."""


class Candidates:
    """A pair that was among the `earlier` candidates keeps its message and its probability."""

    def __init__(
        self, engine: Engine, pairs: Table, model: Model, gaps: Sequence[int], earlier: Candidates | None
    ) -> None:
        columns, fields = engine.arrays("stages/fit/candidates", pairs=pairs), range(len(model.fields))
        self.relation = model.relation
        self.left_record = columns["left_record"].astype(np.intp)
        self.right_record = columns["right_record"].astype(np.intp)
        self.keys = self.left_record << 32 | self.right_record
        # The same records, numbered from 0.
        self.left = np.unique(self.left_record, return_inverse=True)[1]
        self.right = np.unique(self.right_record, return_inverse=True)[1]

        self.levels: Levels = np.array([columns[f"level{i}"] for i in fields], np.int64).T
        self.weights: Floats = np.array([columns[f"weight{i}"] for i in fields]).T / BIT
        self.gaps = {i: columns[f"gap{i}"] for i in gaps}
        # A pattern is a row of levels. Each pair has the number of its own among the distinct ones.
        self.pattern, examples = _numbered(self.levels)
        self.patterns = self.levels[examples]

        self.nu, self.probability = np.ones(len(self)), np.zeros(len(self))
        if earlier:
            _, ours, theirs = np.intersect1d(self.keys, earlier.keys, assume_unique=True, return_indices=True)
            self.nu[ours], self.probability[ours] = earlier.nu[theirs], earlier.probability[theirs]

    def __len__(self) -> int:
        return len(self.keys)

    def expect(self, log_odds: Floats) -> None:
        """Set each pair's probability, by the belief propagation of `stages/score/_propagation.sql`."""
        odds = np.exp2(np.clip(log_odds, -MOST_BITS, MOST_BITS))
        if self.relation.is_dedupe:
            self.probability = odds / (1 + odds)
            return
        # Messages that lag behind a rising match rate promise right records twice, and so raise it further.
        for _ in range(MOST_MESSAGES):
            mu = odds / (1 + _others(odds * self.nu, self.left))
            self.probability = mu * self.nu / (1 + mu * self.nu)
            if self.relation.is_exclusive:
                self.nu = 1 / (1 + _others(mu, self.right))
            next_matches = (mu * self.nu / (1 + mu * self.nu)).sum()
            if abs(next_matches / max(self.probability.sum(), 1e-9) - 1) <= UNSETTLED:
                return

    def free(self, left_rows: int, right_rows: int) -> tuple[Floats, float]:
        """The chance that no other match takes either record of each pair, and of a random pair."""
        free, share, matches = np.ones(len(self)), 1.0, self.probability.sum()
        sides = {"left": (self.left, left_rows), "right": (self.right, right_rows)}
        for record, rows in (sides[side] for side in self.relation.limited_sides):
            free *= np.maximum(1 - _others(self.probability, record), 0)
            share *= max(rows - matches + 1, 1) / (rows + 1)
        return free, share

    def by_pattern(self, mass: Floats) -> Floats:
        return np.bincount(self.pattern, mass, len(self.patterns)).astype(float)

    def partnered(self) -> tuple[Floats, Floats]:
        """Each probability of having a partner, and the left records that have it. Among duplicates, the pairs."""
        chances = self.probability if self.relation.is_dedupe else np.bincount(self.left, self.probability)
        counts = np.bincount(np.round(PROBABILITY_STEPS * chances).astype(np.intp))
        return np.flatnonzero(counts) / PROBABILITY_STEPS, counts[counts > 0].astype(float)


class Loaded(NamedTuple):
    """What one search gives EM."""

    data: PreparedTables
    left_rows: int
    """The size of the sample."""
    model: Model
    """The one that weighed the candidates."""
    candidates: Candidates
    drawn: Matches
    unseen: Matches
    """Those of the simulated pairs that the search would have missed."""


def _others(values: Floats, record: Positions) -> Floats:
    """The sum over a record's other candidates. "Total minus self" would lose the small ones beside a large one."""
    total = np.bincount(record, values)[record]
    is_most = values > 0.75 * total  # true of one pair at most
    return np.where(is_most, np.bincount(record, np.where(is_most, 0, values))[record], total - values)


def _numbered(levels: Levels) -> tuple[Positions, Positions]:
    """A number for each row's pattern, and a row that shows each pattern."""
    key, span = np.zeros(len(levels), np.int64), 1
    for column in levels.T:
        if span > 2**50:  # another field could overflow the key
            key, span = np.unique(key, return_inverse=True)[1], len(key)
        width = int(column.max(initial=0)) + 2
        key, span = key * width + column + 1, span * width
    _, first, numbers = np.unique(key, return_index=True, return_inverse=True)
    return numbers, first
