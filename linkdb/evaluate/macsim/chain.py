"""The paper's sampler: a Markov chain on each block's whole array of agreements."""

from collections.abc import Iterator

import numpy as np

from linkdb.errors import InputError
from linkdb.evaluate.macsim.design import Blocks, Fields, Flags, Ints, Relinked
from linkdb.stages.score.weights import Floats

LEAST_THINNING, VISITS = 1_000, 2
"""A state is kept after 1,000 steps or, in a larger block, after each record's field was picked about twice."""
MOST_CELLS, MOST_WORK = 50_000_000, 200_000_000_000


def run_chain(
    fields: Fields, blocks: Blocks, lowest: int, simulations: int, rng: np.random.Generator
) -> Iterator[Relinked]:
    """Link down to the step `lowest`."""
    sizes = blocks.pairs * len(fields.partner)
    if sizes.max() > MOST_CELLS or float(sizes.sum()) * simulations > MOST_WORK:
        raise InputError(
            f"The chain would weigh {int(sizes.sum()):,} cells in each simulation, which is too many."
            " Name a finer --block, or use the default sampler, which draws from the same law."
        )
    for number, records in blocks.each():
        block = blocks.part(number, records)
        right_missing = np.repeat(block.right_missing, block.sizes[0], axis=0)
        present = ~(block.left_missing[block.pattern, :, None] | right_missing.T)
        base, gain = fields.zero + fields.steps[0] @ present, (fields.steps[1] - fields.steps[0]).astype(np.float32)
        kept = states(fields, block.partner, len(right_missing), rng)
        for simulation, cells in zip(range(simulations), kept, strict=False):
            places = base + gain @ (cells & present) + rng.random(base.shape)
            taken = greedy(places, lowest)
            step = np.where(taken >= 0, places[np.arange(len(taken)), taken].astype(np.intp), -1)
            correct = (taken >= 0) & (taken == block.partner)
            yield Relinked(slice(simulation, simulation + 1), records, step[None], correct[None])


def states(fields: Fields, partner: Ints, right_records: int, rng: np.random.Generator) -> Iterator[Flags]:
    """Arrays of left record by field by right record, from a draw of the stationary law.

    A record's field has a partner cell even where it is missing or there is no partner, or its row would never move.
    """
    shape, linked = (len(partner), len(fields.partner)), np.flatnonzero(partner >= 0)
    own = rng.random(shape) < fields.partner
    cells = rng.random((*shape, right_records)) < fields.rival[:, None]
    own_flips, rival_flips = _flips(fields.partner), _flips(fields.rival)
    while True:
        # Steps on different rows commute, so each round takes one step on every row that has one due.
        due = np.bincount(rng.integers(own.size, size=max(LEAST_THINNING, VISITS * own.size)), minlength=own.size)
        for done in range(due.max()):
            flips = (due.reshape(shape) > done) & (rng.random(shape) < np.where(own, *own_flips))
            own ^= flips
            rows, chances = cells[flips], rival_flips[:, np.nonzero(flips)[1], None]
            cells[flips] = rows ^ (rng.random(rows.shape) < np.where(rows, *chances))
        cells[linked, :, partner[linked]] = own[linked]
        yield cells


def _flips(agreeing: Floats) -> Floats:
    """The chances that an agreeing cell flips, and that a differing one does, which keep the share that agrees."""
    return np.stack([(1 - agreeing) / agreeing, agreeing / (1 - agreeing)]).clip(max=1)


def greedy(places: Floats, lowest: float) -> Ints:
    """Each row's column, or -1. Each round takes the cells that are the best of both their row and their column."""
    taken = np.full(len(places), -1)
    rows, columns = np.arange(len(places)), np.arange(places.shape[1])
    while len(rows) and len(columns):
        best = places.argmax(axis=1)
        heavy = places[np.arange(len(rows)), best] > lowest
        wins = heavy & (places[:, best].argmax(axis=0) == np.arange(len(rows)))
        taken[rows[wins]] = columns[best[wins]]
        rows, columns = rows[heavy & ~wins], np.delete(columns, best[wins])
        places = np.delete(places[heavy & ~wins], best[wins], axis=1)
    return taken
