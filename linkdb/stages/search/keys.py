"""Keys that may overlap, for a search that need not be exact. Each finds most new matches for its cost."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from linkdb.stages.score.matches import DRAWS
from linkdb.stages.search.regions import with_slot
from linkdb.stages.search.tree import Node, Trees

MOST_KEYS = 30
"""Later keys add next to nothing, and each is a pass over the right table."""
MOST_PARTS, BEAM = 8, 3
"""A key is built by beam search: up to so many fields, keeping so many keys at each step."""
CAUTION = 0.02
"""This share of matches is taken to be as noisy as the draws are, since a model knows only those that were found."""

Shares = NDArray[np.float32]


class Keys:
    """A greedy cover of the simulated matches. A key's parts are fields, each joined up to some level."""

    def __init__(self, trees: Trees, floor: int) -> None:
        self.trees, self.root = trees, trees.root(floor)
        self.parts = [(i, slot) for i in range(len(self.root.region)) for slot in trees.space.joins(i)]
        self.inside = np.array([trees.inside(i, slot) for i, slot in self.parts], np.float32).T
        self.child, self.prices = cache(trees.child), cache(self._prices)

    def best(self, budget: float, worth: float, least: float) -> list[Node]:
        """Within the budget, the keys that cost less than `worth` pairs times the share of matches that they add.

        The cheapest of keys must add the share `least`, and a costlier one more, by the square root of its cost.
        """
        matches, draws = self.trees.matches, self.root.draws
        unfound = np.zeros(len(self.inside), np.float32)
        unfound[draws] = matches.shares[draws] + CAUTION / DRAWS * (matches.numbers[draws] < DRAWS)
        keys: list[Node] = []
        while len(keys) < MOST_KEYS:
            best, best_yield = None, np.float32(0)
            for key in self._tried(unfound):
                added, cost = unfound[key.draws].sum(), self.trees.cost(key)
                is_allowed = key.pairs <= budget and added >= least * math.sqrt(cost / self.trees.overhead)
                if is_allowed and added / cost > best_yield:
                    best, best_yield = key, added / cost
            if best is None or best_yield * worth <= 1:
                break
            keys.append(best)
            unfound[best.draws] = 0
            budget -= self.trees.cost(best)
        return keys

    def _tried(self, unfound: Shares) -> Iterator[Node]:
        """Add one part at a time to the few best keys so far, until they are too small to gain from another."""
        beam = [self.root]
        for _ in range(MOST_PARTS):
            yield from (key for key in beam if len(key.rows))
            # Once a key's pairs cost far less than the join itself, another part would only lose matches.
            beam = self._extended([key for key in beam if key.pairs > self.trees.overhead / 4], unfound)
            if not beam:
                return

    def _extended(self, keys: list[Node], unfound: Shares) -> list[Node]:
        """Of these keys with one part more, those that find most for their price."""
        options = {}
        for key in keys:
            draws = key.draws[unfound[key.draws] > 0]
            yields = unfound[draws] @ self.inside[draws] / self.prices(key)
            for part in np.argsort(-yields, kind="stable")[:BEAM]:
                if yields[part]:
                    options[with_slot(key.region, *self.parts[part])] = yields[part], key, part
        best = sorted(options.values(), key=lambda option: -option[0])[:BEAM]
        return [self.child(key, *self.parts[part]) for _, key, part in best]

    def _prices(self, key: Node) -> list[float]:
        """What the key would cost with each part more."""
        return [
            np.inf
            if key.region[i].joined
            else self.trees.pairs(key, i, slot) + self.trees.setup(with_slot(key.region, i, slot))
            for i, slot in self.parts
        ]
