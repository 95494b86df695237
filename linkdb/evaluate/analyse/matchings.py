"""A Markov chain over one-to-one matchings, each as likely as the product of its pairs' odds."""

import numpy as np
from scipy.special import expit

from linkdb.evaluate.analyse.records import Index, Mask
from linkdb.stages.score.weights import Floats

LEAST_PROPOSAL_WEIGHT = 1e-4


class Matchings:
    """Pair k joins `left[k]` and `right[k]`. A pair with no rival is drawn directly, and the rest by the chain."""

    def __init__(self, left: Index, right: Index, linked: Mask, random: np.random.Generator) -> None:
        self.random = random
        self.contested = (np.bincount(left)[left] > 1) | (np.bincount(right)[right] > 1)
        self.ends = [np.unique(side[self.contested], return_inverse=True)[1] for side in (left, right)]
        self.linked = linked[self.contested]
        self.sizes = [int(side.max(initial=-1)) + 1 for side in self.ends]
        self.by_record = [np.argsort(side, kind="stable") for side in self.ends]
        self.keys = self.ends[0] * self.sizes[1] + self.ends[1]
        self.by_key = np.argsort(self.keys)

    def draw(self, log_odds: Floats, sweeps: int) -> Mask:
        """Which pairs are linked, some sweeps on from the last draw."""
        drawn: Mask = self.random.random(len(log_odds)) < expit(log_odds)
        if self.contested.any():
            log_odds = log_odds[self.contested]
            proposals = [
                _Proposals(side, order, log_odds) for side, order in zip(self.ends, self.by_record, strict=True)
            ]
            for _ in range(sweeps):
                for side in (0, 1):
                    self._relink(side, proposals[side], log_odds)
                self._swap(proposals[1], log_odds)
            drawn[self.contested] = self.linked
        return drawn

    def _relink(self, side: int, proposals: _Proposals, log_odds: Floats) -> None:
        """A Gibbs step that adds, drops and moves links.

        Each record of this side proposes to one candidate: its partner, or if it is free a random one, with chance q.
        Given the proposals the other side's records are independent, and each takes one with weight odds / q, or
        none with weight 1.
        """
        pairs = proposals.draw(self.random)
        pairs[self.ends[side][self.linked]] = np.flatnonzero(self.linked)
        targets = self.ends[1 - side][pairs]
        scores = log_odds[pairs] - proposals.log_chance[pairs] + self.random.gumbel(size=len(pairs))
        best = self.random.gumbel(size=self.sizes[1 - side])
        np.maximum.at(best, targets, scores)
        self.linked[:] = False
        self.linked[pairs[scores == best[targets]]] = True

    def _swap(self, proposals: _Proposals, log_odds: Floats) -> None:
        """Rival left records are put in couples, whatever their links, and each couple may exchange partners."""
        left, right = self.ends
        couples = left[np.array([proposals.draw(self.random), proposals.draw(self.random)])]
        couples = couples[:, couples[0] != couples[1]]
        turn, last = self.random.permutation(couples.shape[1]), np.full(self.sizes[0], -1)
        for members in couples:
            np.maximum.at(last, members, turn)
        held = np.full(self.sizes[0], -1)
        held[left[self.linked]] = np.flatnonzero(self.linked)
        old = held[couples[:, ((last[couples] == turn) & (held[couples] >= 0)).all(axis=0)]]
        wanted = left[old] * self.sizes[1] + right[old[::-1]]
        new = self.by_key[np.searchsorted(self.keys, wanted, sorter=self.by_key).clip(max=len(left) - 1)]
        gain = (log_odds[new] - log_odds[old]).sum(axis=0)
        accepted = (self.keys[new] == wanted).all(axis=0) & (self.random.logistic(size=len(gain)) < gain)
        self.linked[old[:, accepted]] = False
        self.linked[new[:, accepted]] = True


class _Proposals:
    """Draws one pair for each record of a side, by the root of its odds, so that runners-up get their turn."""

    def __init__(self, records: Index, order: Index, log_odds: Floats) -> None:
        best = np.zeros(records.max() + 1)
        np.maximum.at(best, records, log_odds)
        weight = np.exp((log_odds - best[records]) / 2) + LEAST_PROPOSAL_WEIGHT
        chance = weight / np.bincount(records, weight)[records]
        self.order, self.log_chance, self.cumulative = order, np.log(chance), np.cumsum(chance[order])
        counts = np.bincount(records)
        self.last = np.cumsum(counts) - 1
        self.first = self.last - counts + 1

    def draw(self, random: np.random.Generator) -> Index:
        points = np.arange(len(self.last)) + random.random(len(self.last))
        return np.asarray(self.order[np.searchsorted(self.cumulative, points).clip(self.first, self.last)])
