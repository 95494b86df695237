"""A tree of regions, whose leaves hold every pair exactly once.

Each branch divides a region by one field's level. A left record joins in a leaf only if its bound there reaches its
floor. So any such tree gives an exact search: the choice of splits decides only the cost.
"""

import math
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.typing import NDArray

from linkdb.model.model import MISSING
from linkdb.model.plans import Region, Slot
from linkdb.stages.score.matches import Matches
from linkdb.stages.score.weights import Floats
from linkdb.stages.search.regions import Sample, with_slot

# These only trade speed while the search is exact. Where it is not, they also decide which keys are worth their cost.
JOIN_COST, SCAN_COST, TYPO_COST = 50_000, 0.15, 20
"""What one more join costs, in pairs scored: for itself, for each right record, and for each value to vary."""

Rows = NDArray[np.intp]


@dataclass(eq=False)
class Node:
    region: Region
    rows: Rows
    """The sampled records that can reach their floor here."""
    slack: Floats
    """How far each one's bound is above its floor."""
    sizes: Floats
    """The pairs that each one stands for."""
    pairs: float
    draws: Rows
    """The simulated matches that lie here, above the floor."""
    children: list[Node] = field(default_factory=list)


class Trees:
    """Grows trees for a sample of the records that seek partners."""

    def __init__(self, sample: Sample, matches: Matches, right_rows: int) -> None:
        self.sample, self.space, self.matches = sample, sample.space, matches
        self.right_rows = right_rows
        self.inside = cache(self._inside)
        self.eligible_records = float(sample.records["stands_for"].sum())
        self.all_pairs = sample.records["stands_for"] * right_rows
        self.overhead = JOIN_COST + SCAN_COST * right_rows

    def root(self, floor: int) -> Node:
        whole, records = self.space.whole, self.sample.records
        slack = sum(map(self.sample.weight, self.space.bounds(whole))) - np.maximum(records["floor"], floor)
        return self._node(whole, np.arange(len(slack)), slack, np.flatnonzero(self.matches.weights >= floor))

    def grow(self, floor: int, splits: int) -> Node:
        """Split the largest leaf again and again, while there is one that makes enough pairs to gain from it."""
        root = self.root(floor)
        leaves = [root]
        for _ in range(splits):
            # A split adds a join or two, which a smaller leaf could never pay for.
            leaves = [leaf for leaf in leaves if leaf.pairs > 2 * self.overhead]
            if not leaves:
                break
            largest = max(leaves, key=lambda leaf: leaf.pairs)
            largest.children = self._split(largest)
            leaves.remove(largest)
            leaves += largest.children
        return root

    def cost(self, node: Node) -> float:
        return node.pairs + self.setup(node.region) if len(node.rows) else 0

    def setup(self, region: Region) -> float:
        """What a join costs before it makes a pair. One through typing errors lists each record's near values first."""
        fields = self.space.typos(region)
        if not fields:
            return self.overhead
        values = {i: self.space.profiles[i].right_distinct for i in fields}
        # A value lists itself, its partner's, and those that are one error away by chance.
        near_values = (2 + values[i] * self.space.model.fields[i].contexts[-1].u[0] for i in fields)
        listed = math.prod(near_values) * self.eligible_records
        return self.overhead + (listed + TYPO_COST * sum(values.values()))

    def recall(self, draws: Rows) -> float:
        """The share of all matches that these simulated ones stand for."""
        return float(self.matches.shares[draws].sum())

    def _node(self, region: Region, rows: Rows, slack: Floats, draws: Rows) -> Node:
        rows, slack, sizes = rows[slack >= 0], slack[slack >= 0], self.all_pairs
        for i, slot in enumerate(region):
            if slot.joined or slot.right_missing == "always":
                sizes = sizes * self.sample.share(region, i)
        return Node(region, rows, slack, sizes[rows], float(sizes[rows].sum()), draws)

    def _split(self, node: Node) -> list[Node]:
        """Take the split whose remainder loses most weight, for the price of joining the other parts.

        The price counts by its square root, since later splits can make a large part cheaper too.
        """
        best, best_merit = None, 0.0
        for i, slot in enumerate(node.region):
            for *parts, rest in self.space.splits(i, slot):
                loss = np.minimum(self._loss(node, i, rest), node.slack + 1) @ node.sizes
                price = sum(self.setup(with_slot(node.region, i, part)) + self.pairs(node, i, part) for part in parts)
                merit = loss / price**0.5
                if merit > best_merit:
                    best, best_merit = (i, [*parts, rest]), merit
        return [self.child(node, best[0], slot) for slot in best[1]] if best else []

    def child(self, node: Node, i: int, slot: Slot) -> Node:
        slack = node.slack - self._loss(node, i, slot)
        draws = node.draws[self.inside(i, slot)[node.draws]]
        return self._node(with_slot(node.region, i, slot), node.rows, slack, draws)

    def _inside(self, i: int, slot: Slot) -> NDArray[np.bool_]:
        """Which simulated matches the slot allows."""
        level = self.matches.levels[:, i]
        absent: NDArray[np.bool_] = self.matches.right_missing[:, i]
        inside: NDArray[np.bool_] = (slot.best <= level) & (level <= slot.worst)
        if not slot.joined:
            inside |= level == MISSING
        return {"never": inside & ~absent, "maybe": inside, "always": absent}[slot.right_missing]

    def _loss(self, node: Node, i: int, slot: Slot) -> Floats:
        """How far each record's bound falls when field i is narrowed to `slot`."""
        narrowed, loss = with_slot(node.region, i, slot), np.zeros(len(self.all_pairs))
        for j in self.space.affected[i]:
            loss += self.sample.weight(self.space.bound(node.region, j))
            loss -= self.sample.weight(self.space.bound(narrowed, j))
        return loss[node.rows]

    def pairs(self, node: Node, i: int, slot: Slot) -> float:
        """Those that the node would make with field i narrowed to `slot`, if it lost no record."""
        kept = self.sample.share(with_slot(node.region, i, slot), i) / self.sample.share(node.region, i)
        return float(node.sizes @ kept[node.rows] if isinstance(kept, np.ndarray) else node.pairs * kept)
