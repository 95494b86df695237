"""The fast sampler: draw from the chain's stationary law, and only the cells that greedy linking would look at.

Greedy linking equals deferred acceptance: each left record offers its pairs from the heaviest down, and each right
record keeps the heaviest offer. A rival's weight is the first point of a Poisson process that runs down the weights
with its hazard, so the next offer under any weight can be drawn afresh. A place is a step of the grid, plus a
uniform fraction that breaks ties.
"""

from collections.abc import Iterator

import numpy as np

from linkdb.evaluate.macsim.design import Blocks, Fields, Flags, Ints, Relinked
from linkdb.stages.score.weights import Floats

BATCH_RECORDS, BATCH_RIGHT_RECORDS, BATCH_OFFERS = 2**17, 2**23, 2**15
NO_PAIR = -1.0
NEARLY_ONE = 1 - 1e-11


class Weights:
    """The weights of partners, or of rivals. Each left pattern and right pattern of missing fields is a kind."""

    def __init__(self, fields: Fields, blocks: Blocks, agreeing: Floats) -> None:
        masks = np.array([left | right for left in blocks.left_missing for right in blocks.right_missing])
        self.chance = fields.distributions(agreeing, masks)
        self.tail = np.cumsum(self.chance[:, ::-1], axis=1)[:, ::-1]
        kind, down = np.nonzero(self.chance[:, ::-1])
        self._step = self.chance.shape[1] - 1 - down
        self._chance, self._tail = self.chance[kind, self._step], self.tail[kind, self._step]
        self._keys = 2 * kind + self._tail - self._chance

    def above(self, kind: Ints, place: Floats) -> Floats:
        step = place.astype(np.intp)
        return np.asarray(self.tail[kind, step] - self.chance[kind, step] * (place - step))

    def place(self, kind: Ints, above: Floats) -> Floats:
        at = np.searchsorted(self._keys, 2 * kind + above, side="right") - 1
        return np.asarray(self._step[at] + np.clip((self._tail[at] - above) / self._chance[at], 0, NEARLY_ONE))


def draw(fields: Fields, blocks: Blocks, lowest: int, simulations: int, rng: np.random.Generator) -> Iterator[Relinked]:
    """Link down to the step `lowest`."""
    records, right_records = len(blocks.block), int(blocks.sizes.sum())
    batch = max(min(BATCH_RECORDS // records, BATCH_RIGHT_RECORDS // right_records, simulations), 1)
    matching = _DeferredAcceptance(fields, blocks, lowest, batch, rng)
    for first in range(0, simulations, batch):
        last = min(first + batch, simulations)
        yield Relinked(slice(first, last), slice(0, records), *matching.link(last - first))


class _DeferredAcceptance:
    """A batch of simulations side by side. `held` and `holder` are each right record's best offer, and who made it."""

    def __init__(self, fields: Fields, blocks: Blocks, lowest: int, batch: int, rng: np.random.Generator) -> None:
        self.blocks, self.lowest, self.rng, self.top = blocks, lowest, rng, len(fields.grid) - 1 + NEARLY_ONE
        self.partners, self.rivals = Weights(fields, blocks, fields.partner), Weights(fields, blocks, fields.rival)
        self.width, self.right_records = len(blocks.right_missing), int(blocks.sizes.sum())
        self.held = np.full(batch * self.right_records, float(lowest))
        self.holder = np.full(len(self.held), -1, np.int32)
        self.in_block, self.has_pattern = blocks.sizes.sum(axis=1), blocks.sizes > 0
        self.can_fill = bool((np.bincount(blocks.block, minlength=len(self.in_block)) > self.in_block).any())
        tails = self.rivals.tail.reshape(len(blocks.left_missing), self.width, -1).max(axis=1)
        self.most_hazard = -np.log1p(-np.minimum(tails, NEARLY_ONE))

    def link(self, simulations: int) -> tuple[Ints, Flags]:
        blocks, shape = self.blocks, (simulations, len(self.blocks.block))
        kind = blocks.pattern * self.width + np.maximum(blocks.partner_pattern, 0)
        own = np.where(blocks.partner < 0, NO_PAIR, self.partners.place(kind, self.rng.random(shape)))
        partner = blocks.partner + self.right_records * np.arange(simulations)[:, None]

        # Most partners weigh more than the first rival could, whichever it is.
        wait = self.rng.standard_exponential(shape) / self.in_block[blocks.block]
        doubtful = wait < self.most_hazard[blocks.pattern, np.maximum(own, self.lowest).astype(np.intp)]
        self.own, self.partner = own.ravel(), np.where(blocks.partner < 0, -1, partner).ravel()
        sure = np.flatnonzero(~doubtful & (own > self.lowest))
        self.ceiling, self.taken = self.own.copy(), np.full(own.size, -1)
        self.taken[sure] = columns = self.partner[sure]
        self.held[columns], self.holder[columns] = self.own[sure], sure

        rows = np.flatnonzero(doubtful)
        self.ceiling[rows] = self.top
        rows, depth = self._offer(rows, 1, wait.ravel()[rows]), 1.0
        while len(rows):
            depth = max(min(1.5 * depth, BATCH_OFFERS / len(rows) / self.width), 1)
            rows = self._offer(self._still_eligible(rows), int(depth))

        linked = self.taken >= 0
        columns = self.taken[linked]
        self.held[columns], self.holder[columns] = self.lowest, -1
        step = np.where(linked, self.ceiling.astype(np.intp), -1)
        return step.reshape(shape), (linked & (self.taken == self.partner)).reshape(shape)

    def _offer(self, rows: Ints, depth: int, wait: Floats | None = None) -> Ints:
        """Each of these free records offers its next pair that could be kept. Returns the records now free."""
        places, columns = self._next_rivals(rows, depth, wait)
        # Under the horizon, there may be a heavier rival that was not drawn.
        horizon = places[:, depth - 1 :: depth].max(axis=1)
        places[columns == self.partner[rows, None]] = NO_PAIR
        own = np.where(self.own[rows] < self.ceiling[rows], self.own[rows], NO_PAIR)
        places, columns = np.column_stack([places, own]), np.column_stack([columns, self.partner[rows]])
        places[(places < horizon[:, None]) | (places <= self.held[columns])] = NO_PAIR
        best = np.arange(len(rows)), places.argmax(axis=1)
        place, column = places[best], columns[best]

        self.ceiling[rows] = np.maximum(place, horizon)
        np.maximum.at(self.held, column, place)
        wins = np.flatnonzero(self.held[column] == place)
        displaced = self.holder[column[wins]]
        displaced = displaced[displaced >= 0]
        self.taken[displaced] = -1
        self.holder[column[wins]], self.taken[rows[wins]] = rows[wins], column[wins]
        free = np.concatenate([np.delete(rows, wins), displaced])
        return np.asarray(free[self.ceiling[free] > self.lowest])

    def _next_rivals(self, rows: Ints, depth: int, wait: Floats | None) -> tuple[Floats, Ints]:
        """For each record, the next `depth` rivals of each right pattern. `wait` is the hazard to the first of all."""
        blocks = self.blocks
        simulation, record = np.divmod(rows, len(blocks.block))
        # A block holds few of the patterns, so only those cells are drawn. Each record has at least one.
        row, pattern = np.nonzero(self.has_pattern[blocks.block[record]])
        block, kind = blocks.block[record][row], blocks.pattern[record][row] * self.width + pattern
        sizes = blocks.sizes[block, pattern, None]
        hazard = self.rng.standard_exponential((len(row), depth)).cumsum(axis=1) / sizes
        if wait is not None:
            first = np.minimum.reduceat(hazard[:, 0], np.flatnonzero(np.diff(row, prepend=-1)))
            hazard += (wait - first)[row, None]
        above = self.rivals.above(kind, self.ceiling[rows][row])[:, None]
        above = np.maximum(above - (1 - above) * np.expm1(-np.abs(hazard)), 0)
        cell, nth = np.nonzero(above < np.minimum(self.rivals.tail[kind, self.lowest, None], NEARLY_ONE))
        at, starts = (row[cell], pattern[cell] * depth + nth), blocks.starts[block[cell], pattern[cell]]
        places, columns = (
            np.full((len(rows), self.width * depth), NO_PAIR),
            np.zeros((len(rows), self.width * depth), np.intp),
        )
        places[at] = self.rivals.place(kind[cell], above[cell, nth])
        among = (self.rng.random(len(cell)) * sizes[cell, 0]).astype(np.intp)
        columns[at] = self.right_records * simulation[at[0]] + starts + among
        return places, columns

    def _still_eligible(self, rows: Ints) -> Ints:
        """Where a block has more left records than right ones, drop those that no right record would now take."""
        if not self.can_fill:
            return rows
        simulation, record = np.divmod(rows, len(self.blocks.block))
        lightest = np.minimum.reduceat(self.held.reshape(-1, self.right_records), self.blocks.starts[:, 0], axis=1)
        return rows[self.ceiling[rows] > lightest[simulation, self.blocks.block[record]]]
