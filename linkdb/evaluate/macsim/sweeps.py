"""The paper's two sweeps: over cut-offs, and over the size of a block."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linkdb.evaluate.macsim.chain import run_chain
from linkdb.evaluate.macsim.design import Blocks, Fields
from linkdb.evaluate.macsim.fast import draw
from linkdb.evaluate.macsim.tally import Tally
from linkdb.model.findings import AtCutoff, AtSize
from linkdb.stages.score.weights import Floats

Sampler = Literal["fast", "chain"]
SAMPLERS = {"fast": draw, "chain": run_chain}
LOWEST, HIGHEST = -15, 20
"""The paper's cut-offs, in bits."""
MARGIN, CEILING = 5, 200
"""They go on to the top weight if that is over the highest by this margin, but never past the ceiling."""
SIZES, LARGEST_SIZE = 10, 300


@dataclass(frozen=True)
class Settings:
    sampler: Sampler
    simulations: int
    seed: int

    def tally(
        self, fields: Fields, blocks: Blocks, cutoffs: Floats, report: Callable[[float], object] = lambda _: None
    ) -> Tally:
        """`report` is told the share of the work that is done."""
        tally, done = Tally(fields, blocks, cutoffs, self.simulations), 0
        sample, rng = SAMPLERS[self.sampler], np.random.default_rng(self.seed)
        for batch in sample(fields, blocks, tally.lowest, self.simulations, rng):
            tally.add(batch)
            done += batch.step.size
            report(done / self.simulations / len(blocks.block))
        return tally

    def by_size(self, fields: Fields, block: Blocks, cutoff: float) -> Iterator[AtSize]:
        """The first tenth, two tenths and so on of one block's left records, each against all its right records."""
        most = min(len(block.block), LARGEST_SIZE)
        for size in sorted({math.ceil(most * tenth / SIZES) for tenth in range(1, SIZES + 1)}):
            first = block.part(0, slice(size))
            if (first.partner >= 0).any():
                yield AtSize(size, self.tally(fields, first, np.array([cutoff])).rows()[0].accuracy)


def usual_cutoffs(fields: Fields) -> Floats:
    """The paper's, and on in whole bits where a pair that agrees on everything weighs much more."""
    top = int(fields.bits.max(axis=0).sum())
    highest = HIGHEST if top <= HIGHEST + MARGIN else min(top, CEILING)
    return np.arange(LOWEST, highest + 1, dtype=float)


def best_cutoff(rows: Sequence[AtCutoff]) -> AtCutoff:
    """The one with the fewest false plus missed links, and the highest of equals."""
    return min(rows, key=lambda row: (row.errors, -row.cutoff))
