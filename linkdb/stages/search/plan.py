"""What to join: every region that can hold a pair if the budget allows, or else the keys that find most matches."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkdb.model.model import Model
from linkdb.stages.search.keys import Keys
from linkdb.stages.search.tree import Node, Rows, Trees

# What a match is worth, in pairs weighed. Where the search cannot be exact, these trade missed matches against time.
MATCH_WORTH = 200_000
FIT_WORTH, FIT_GAIN = 30_000, 0.002
"""A fit needs shares and not the last match. So it pays less, and each of its keys must add this share of them."""
DUPLICATE_WORTH, SMALL_TABLE_WORTH = 5_000, 500_000_000
"""A record has several chances to meet its cluster, so a pair of duplicates is worth less. But any table may spend
this many pairs in all, which take seconds."""
WORTH_DECAY, LEAST_WORTH = 0.7, 500
"""In a large cluster other pairs make up for a lost one. The worth about halves with each further duplicate."""
LEAST_JOINS = 10
"""However few the records, finding all their matches is worth this many joins."""
LARGE_LOSS, FLOOR_STEPS = 0.05, (0.2, 0.5, 0.8, 0.95)
"""If the keys lose this share of the matches, higher floors are tried, which give up these parts of that loss."""

# These trade speed, and change an answer only where they decide whether a search is exact.
LEAST_SPLITS, MOST_SPLITS = 30, 200
"""Planning takes time too. A tree gets a split for each join that the budget could pay for, within these limits."""
SMALL_SPACE = 200_000
"""So few pairs that even a fit searches them exactly."""


class Budget(NamedTuple):
    most: float
    """The pairs that a search may make."""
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
    if sum(leaf.pairs for leaf in leaves) > allowed:
        return _inexact_plan(trees, floor, budget.most, above_floor=trees.recall(root.draws))
    reached = [leaf for leaf in leaves if len(leaf.rows)]
    return Plan(reached, floor, exact=True, unplanned=tuple(leaf for leaf in leaves if not len(leaf.rows)))


def _inexact_plan(trees: Trees, floor: int, budget: float, above_floor: float) -> Plan:
    """The best keys at this floor, or at a higher one. That leaves out the records whose common values cost most."""
    model, matches = trees.space.model, trees.matches
    worth = _match_worth(model, trees.eligible_records)
    plans = [best_within(trees, floor, budget, worth)]
    lost = above_floor - trees.recall(plans[0].draws)
    if lost > LARGE_LOSS and not model.relation.is_dedupe:
        given_up = np.clip(1 - above_floor + lost * np.array(FLOOR_STEPS), 0, 1)
        floors = np.quantile(matches.weights, given_up, weights=matches.shares, method="inverted_cdf")
        plans += [best_within(trees, int(higher), budget, worth) for higher in sorted(set(floors)) if higher > floor]
    return max(plans, key=lambda plan: trees.recall(plan.draws))


def _match_worth(model: Model, records: float) -> float:
    if not model.relation.is_dedupe:
        return MATCH_WORTH
    worth = min(max(DUPLICATE_WORTH, SMALL_TABLE_WORTH / records), MATCH_WORTH)
    return max(worth * math.exp(-WORTH_DECAY * max(model.match_rate - 1, 0)), LEAST_WORTH)


def _cheapest(trees: Trees, node: Node) -> list[Node]:
    """The leaves, after undoing the splits that did not pay."""
    below = [leaf for child in node.children for leaf in _cheapest(trees, child)]
    return below if below and sum(map(trees.cost, below)) < trees.cost(node) else [node]


def best_within(trees: Trees, floor: int, budget: float, pairs_each: float, least: float = 0) -> Plan:
    """The keys that find most matches within the budget, if a match is worth `pairs_each` pairs."""
    worth = max(pairs_each * trees.eligible_records, LEAST_JOINS * trees.overhead)
    return Plan(Keys(trees, floor).best(budget, worth, least), floor, exact=False)
