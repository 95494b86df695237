"""The simulations' links, counted at every cut-off. Links at a higher cut-off are a prefix of the greedy list."""

import numpy as np

from linkdb.evaluate.macsim.design import Blocks, Fields, Relinked
from linkdb.model.findings import AtCutoff, Interval
from linkdb.stages.score.weights import Floats

BATCHES, T_QUANTILE = 20, 2.093
"""Intervals come from the means of this many runs of simulations, since the chain's states are correlated.

The quantile is Student's at 97.5%, on one fewer degrees of freedom.
"""


class Tally:
    def __init__(self, fields: Fields, blocks: Blocks, cutoffs: Floats, simulations: int) -> None:
        self.cutoffs, self.linked = cutoffs, blocks.partner >= 0
        self.lowest = int(np.searchsorted(fields.grid[:-1], cutoffs[0], side="right"))
        # The number of cut-offs that each step is above. The last entry, which step -1 picks, is for no link.
        self._passed = np.append(np.searchsorted(cutoffs, fields.grid), 0)
        self._links = np.zeros((simulations, 3, len(cutoffs) + 1))
        self._relinks = np.zeros((len(self.linked), len(cutoffs) + 1), np.int32)

    def add(self, relinked: Relinked) -> None:
        passed = self._passed[relinked.step]
        links = self._links[relinked.simulations]
        width = len(self.cutoffs) + 1
        # 0: the original partner. 1: another one. 2: a link for a record that had none.
        kind = np.where(self.linked[relinked.records], ~relinked.correct, 2)
        cells = (np.arange(len(links))[:, None] * 3 + kind) * width + passed
        links += np.bincount(cells.ravel(), minlength=links.size).reshape(links.shape)
        relinks = self._relinks[relinked.records]
        np.add.at(relinks.ravel(), (np.arange(len(relinks)) * width + passed * relinked.correct).ravel(), np.int32(1))

    def relinked(self, cutoff: float) -> Floats:
        """Each left record's share of simulations that gave it its original partner."""
        passed = np.searchsorted(self.cutoffs, cutoff) + 1
        return np.asarray(self._relinks[:, passed:].sum(axis=1) / len(self._links))

    def rows(self) -> tuple[AtCutoff, ...]:
        # A link that passes k cut-offs counts at each of the first k.
        at_each_cutoff = np.cumsum(self._links[:, :, :0:-1], axis=2)[:, :, ::-1]
        correct, wrong, extra = at_each_cutoff.transpose(1, 2, 0)  # each is cut-off by simulation
        accuracy, false = correct / self.linked.sum(), wrong + extra
        fdr, fdr_linked = (errors / np.maximum(correct + errors, 1) for errors in (false, wrong))
        errors = false + self.linked.sum() - correct
        return tuple(
            AtCutoff(float(cutoff), float(mistakes.mean()), *map(_interval, shares))
            for cutoff, mistakes, *shares in zip(
                self.cutoffs, errors, accuracy, 1 - accuracy, fdr, fdr_linked, strict=True
            )
        )


def _interval(shares: Floats) -> Interval:
    mean, means = float(shares.mean()), [batch.mean() for batch in np.array_split(shares, BATCHES)]
    margin = float(T_QUANTILE * np.std(means, ddof=1) / BATCHES**0.5)
    return Interval(round(mean, 7), round(max(mean - margin, 0), 7), round(min(mean + margin, 1), 7))
