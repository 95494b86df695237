"""What to join: every region that can hold a pair if the budget allows, or else the keys that find most matches."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkdb.model.model import Model
from linkdb.stages.search.keys import Keys
from linkdb.stages.search.tree import Node, Rows, Trees

LEAST_SPLITS, MOST_SPLITS = 30, 200
SMALL_SPACE = 200_000
FIT_WORTH, MATCH_WORTH = 30_000, 200_000
"""The pairs that one more match is worth: to a fit, and to the result."""
FIT_GAIN = 0.002
"""A fit needs shares and not the last match, so each of its keys must add this share of the matches."""
DUPLICATE_WORTH, LEAST_WORTH, SMALL_TABLE_WORTH = 5_000, 500, 500_000_000
"""The pairs that a pair of duplicates is worth: as a rule, in large clusters, and all of them in a small table."""
LARGE_LOSS = 0.05


class Budget(NamedTuple):
    most: float
    exact: float
    """The pairs that exactness is worth. A fit sets none, and is exact only on a small space."""


@dataclass(frozen=True)
class Plan:
    """A `JoinPlan`, with what each of its regions was estimated to hold."""

    keys: list[Node]
    floor: int
    exact: bool
    unplanned: tuple[Node, ...] = ()
    max_block_size: int | None = None

    @property
    def draws(self) -> Rows:
        """The simulated matches that it finds."""
        return np.unique(np.concatenate([np.zeros(0, np.intp), *(key.draws for key in self.keys)]))


def covering_plan(trees: Trees, floor: int, budget: Budget) -> Plan:
    """The exact plan if the budget allows it. If not, the best keys, and perhaps a higher floor."""
    if not budget.exact and trees.eligible_records * trees.right_rows > SMALL_SPACE:
        return best_within(trees, floor, budget.most, FIT_WORTH / max(trees.space.model.match_rate, 1), FIT_GAIN)
    allowed = budget.exact or SMALL_SPACE
    root = trees.grow(floor, int(np.clip(allowed / trees.overhead, LEAST_SPLITS, MOST_SPLITS)))
    leaves = _cheapest(trees, root)
    if sum(leaf.pairs for leaf in leaves) <= allowed:
        return Plan([n for n in leaves if len(n.rows)], floor, True, tuple(n for n in leaves if not len(n.rows)))

    worth = _match_worth(trees.space.model, trees.eligible_records)
    plans, above = [best_within(trees, floor, budget.most, worth)], trees.recall(root.draws)
    if (lost := above - trees.recall(plans[0].draws)) > LARGE_LOSS and not trees.space.model.relation.is_dedupe:
        # A higher floor leaves out the records with common values, which make a key dear.
        shares = np.clip(1 - above + lost * np.array([0.2, 0.5, 0.8, 0.95]), 0, 1)
        floors = np.quantile(trees.matches.weights, shares, weights=trees.matches.shares, method="inverted_cdf")
        plans += [best_within(trees, int(up), budget.most, worth) for up in sorted(set(floors)) if up > floor]
    return max(plans, key=lambda plan: trees.recall(plan.draws))


def _match_worth(model: Model, records: float) -> float:
    """A record has several chances to meet its cluster, and in a large one, other pairs make up for a lost one."""
    if not model.relation.is_dedupe:
        return MATCH_WORTH
    worth = min(max(DUPLICATE_WORTH, SMALL_TABLE_WORTH / records), MATCH_WORTH)
    return max(worth * math.exp(-0.7 * max(model.match_rate - 1, 0)), LEAST_WORTH)


def _cheapest(trees: Trees, node: Node) -> list[Node]:
    """The leaves, after undoing the splits that did not pay."""
    below = [leaf for child in node.children for leaf in _cheapest(trees, child)]
    return below if below and sum(map(trees.cost, below)) < trees.cost(node) else [node]


def best_within(trees: Trees, floor: int, budget: float, pairs_each: float, least: float = 0) -> Plan:
    """The keys that find most matches within the budget, if a match is worth `pairs_each` pairs."""
    worth = max(pairs_each * trees.eligible_records, 10 * trees.overhead)
    return Plan(Keys(trees, floor).best(budget, worth, least), floor, exact=False)
