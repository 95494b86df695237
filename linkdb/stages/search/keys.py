"""Keys that may overlap, for a search that need not be exact. Each finds most new matches for its cost."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from linkdb.stages.score.matches import DRAWS
from linkdb.stages.search.regions import with_slot
from linkdb.stages.search.tree import Node, Trees

MOST_KEYS, MOST_PARTS, BEAM = 30, 8, 3
CAUTION = 0.02
"""This share of matches is taken to be as noisy as the draws are, since a model knows only those that were found."""


class Keys:
    def __init__(self, trees: Trees, floor: int) -> None:
        self.trees, self.root = trees, trees.root(floor)
        self.parts = [(i, slot) for i in range(len(self.root.region)) for slot in trees.space.joins(i)]
        self.inside = np.array([trees.inside(i, slot) for i, slot in self.parts], np.float32).T
        self.child, self.prices = cache(trees.child), cache(self._prices)

    def best(self, budget: float, worth: float, least: float) -> list[Node]:
        """Within the budget, the keys that cost less than `worth` pairs times the share of matches that they add.

        The cheapest of keys must add the share `least`, and a dearer one more.
        """
        unfound, keys = np.zeros(len(self.inside), np.float32), list[Node]()
        is_match = self.trees.matches.numbers < DRAWS
        unfound[self.root.draws] = (
            self.trees.matches.shares[self.root.draws] + CAUTION / DRAWS * is_match[self.root.draws]
        )
        while len(keys) < MOST_KEYS:
            tried = [
                (unfound[key.draws].sum() / self.trees.cost(key), key)
                for key in self._tried(unfound)
                if key.pairs <= budget
                and unfound[key.draws].sum() >= least * math.sqrt(self.trees.cost(key) / self.trees.overhead)
            ]
            yield_, key = max(tried, key=lambda each: each[0], default=(0, self.root))
            if yield_ * worth <= 1:
                break
            keys.append(key)
            unfound[key.draws], budget = 0, budget - self.trees.cost(key)
        return keys

    def _tried(self, unfound: np.typing.NDArray[np.float32]) -> Iterator[Node]:
        """Add one part at a time to the few best keys so far, until they are too small to gain from another."""
        beam = [self.root]
        for _ in range(MOST_PARTS):
            yield from (key for key in beam if len(key.rows))
            options = {}
            for key in (key for key in beam if key.pairs > self.trees.overhead / 4):
                draws = key.draws[unfound[key.draws] > 0]
                yields = unfound[draws] @ self.inside[draws] / self.prices(key)
                for part in np.argsort(-yields, kind="stable")[:BEAM]:
                    if yields[part]:
                        options[with_slot(key.region, *self.parts[part])] = yields[part], key, part
            best = sorted(options.values(), key=lambda option: -option[0])[:BEAM]
            if not (beam := [self.child(key, *self.parts[part]) for _, key, part in best]):
                return

    def _prices(self, key: Node) -> list[float]:
        """What the key would cost with each part more."""
        return [
            np.inf
            if key.region[i].joined
            else self.trees.pairs(key, i, slot) + self.trees.setup(with_slot(key.region, i, slot))
            for i, slot in self.parts
        ]
