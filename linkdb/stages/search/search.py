"""The search: plan the joins from the weights, run them, and plan again if they go wrong."""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from linkdb.engines import Engine, Table
from linkdb.model.model import AGREE, BIT, Model
from linkdb.model.plans import JoinPlan, Region, SearchPlan
from linkdb.model.spec import Spec
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.matches import Matches, simulate_matches, typical_records
from linkdb.stages.score.sample import value_hash
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.score.weights import comparison_cost
from linkdb.stages.search.joins import Joins
from linkdb.stages.search.plan import Budget, Plan, best_within, covering_plan
from linkdb.stages.search.regions import Sample
from linkdb.stages.search.tree import Trees

NEGLIGIBLE_ODDS = 0.01
"""A pair with lower odds could hardly be linked, or move a rival's probability."""
LEAST_COMPARISONS, RECORD_COMPARISONS = 400_000_000, 1_200
"""The default budget, in comparisons of two integers: some seconds' work, or this many for each record."""
LEAST_EXACT_PAIRS = 1_000_000
"""Exactness is worth this many pairs, however slow they are to compare."""
OVERRUN, LEAST_OVERRUN = 2, 1_000_000
"""The joins are stopped at so many times the budget, which allows for a poor estimate, but not under so many pairs."""
MAX_BLOCK_SIZE, BLOCK_SHRINKAGE = 100, 4
"""Keys then leave out the values that more right records share, and so many times fewer after each further overrun."""

# These only trade speed, as long as the search stays exact.
STRONG_CANDIDATE_WORTH = 300
"""The pairs that a record is spared once it has a strong candidate, where no text is compared."""
SAMPLE_PER_OCTAVE = 32
"""The planner takes about this many records from each doubling of their rank."""

Planner = Callable[[Trees, Budget], Plan]


@dataclass(frozen=True)
class Found:
    pairs: Table
    plan: SearchPlan
    floor: int
    exact: bool
    """False if keys were dropped, or the floor raised, to keep within the budget."""
    unseen: Matches
    """The simulated matches that the search would have missed."""
    keys: tuple[Region, ...] | None = None
    """Those of a search that was not exact."""

    def would_miss(self, matches: Matches) -> Matches:
        """Those of some other simulated matches that this search would have missed."""
        if self.keys is None:
            return matches.under(self.floor)
        held = np.zeros(len(matches.shares), bool)
        for key in self.keys:
            joined = [i for i, slot in enumerate(key) if slot.joined]
            levels = matches.levels[:, joined]
            held |= ((levels >= AGREE) & (levels <= [key[i].worst for i in joined])).all(axis=1)
        return matches.without(held & (matches.weights >= self.floor))


class _Round(NamedTuple):
    """One plan, run."""

    plan: Plan
    pairs: list[Table]
    """One table, or none if the plan has no keys."""
    waiting: Table | None
    """The records that the plan did not provide for."""


def negligible_weight(prior: float) -> int:
    """The weight, to a whole bit, under which a pair's odds do not matter."""
    return round(math.log2(NEGLIGIBLE_ODDS) - prior) * BIT


def pair_budget(data: PreparedTables, model: Model, max_pairs: int | None = None) -> Budget:
    """The pairs that a search may make, and those of them that it may spend on being exact."""
    if max_pairs:
        return Budget(max_pairs, max_pairs)
    cost = comparison_cost(model)
    most = max(LEAST_COMPARISONS, RECORD_COMPARISONS * (data.left.rows + data.right.rows)) // cost
    exact = max(LEAST_EXACT_PAIRS, most / _exactness_divisor(cost - len(model.fields)))
    return Budget(most, min(exact, most))


def _exactness_divisor(similarity_cost: int) -> float:
    """The last pairs of an exact search hold next to no matches. Slow levels make them both more, as they cannot be
    joined on, and costlier. So the budget for exactness falls with the square of that cost, and has halved at 2."""
    return 1 + (similarity_cost / 2) ** 2


def _strong_candidate_worth(model: Model) -> float:
    """The pairs of the weak keys grow steeply with the cost of a field, as the slow levels cannot be joined on."""
    cost_of_a_field = comparison_cost(model) / len(model.fields)
    return STRONG_CANDIDATE_WORTH * cost_of_a_field**3


@dataclass(frozen=True, eq=False)
class Search:
    """Finds those of the pairs of `joins` that weigh `floor` or more."""

    engine: Engine
    joins: Joins
    matches: Matches
    floor: int
    budget: Budget

    @classmethod
    def of_all_pairs(cls, engine: Engine, scorer: Scorer, spec: Spec, floor: int | None = None) -> Search:
        """Of all pairs and, by default, down to the weight at which a pair's odds are negligible."""
        matches = simulate_matches(scorer, typical_records(engine, scorer, spec.seed), spec.seed)
        floor = negligible_weight(scorer.prior) if floor is None else floor
        budget = pair_budget(scorer.data, scorer.model, spec.max_pairs)
        return cls(engine, Joins(engine, scorer, scorer.left, scorer.right), matches, floor, budget)

    def among(self, **changes: Any) -> Search:
        """The same search with other fields of `Joins`, such as `left` or `block`."""
        return dataclasses.replace(self, joins=dataclasses.replace(self.joins, **changes))

    def everything(self) -> Found:
        return self._cover(self.joins.eligible(self.floor), near_best=False)

    def near_best(self) -> Found:
        """Those near their left record's best. Only the records that are still in doubt then need the weak keys."""
        eligible, model = self.joins.eligible(self.floor), self.joins.scorer.model
        if not self.budget.exact or not eligible.size:  # in a rough search, every record joins on each key anyway
            return self._cover(eligible, near_best=True)
        first = self._strong_keys(eligible, _strong_candidate_worth(model))
        if first.pairs:
            eligible = self.joins.raised_floors(eligible, self.joins.gathered(first.pairs))
        strong_keys = self._joins_of(first.plan)
        del first  # its pairs are found again, and need not be held meanwhile
        return self._cover(eligible, near_best=True, strong_keys=strong_keys)

    def by_strong_keys(self, worth: float) -> Table:
        """Only what the strong keys find, at up to `worth` pairs for a match."""
        eligible = self.joins.eligible(self.floor)
        return self.joins.gathered(self._strong_keys(eligible, worth).pairs if eligible.size else [])

    def strong_plan(self, worth: float) -> JoinPlan | None:
        """The joins that `by_strong_keys` makes."""
        eligible = self.joins.eligible(self.floor)
        return self._joins_of(self._strong_keys(eligible, worth).plan) if eligible.size else None

    def _strong_keys(self, eligible: Table, worth: float) -> _Round:
        return self._round(eligible, lambda trees, budget: best_within(trees, self.floor, budget.most / 2, worth))

    def _cover(self, eligible: Table | None, near_best: bool, strong_keys: JoinPlan | None = None) -> Found:
        """Plan for the eligible records, and again for any that a plan has left waiting."""

        def planner(trees: Trees, budget: Budget) -> Plan:
            return covering_plan(trees, self.floor, budget)

        plans, parts = [], []
        while eligible and eligible.size:
            plan, pairs, eligible = self._round(eligible, planner)
            plans.append(plan)
            parts += pairs
        found = self.joins.gathered(parts, near_best)
        # The first plan is the one that counts. Any later ones are for a few stray records.
        main = plans[0] if plans else None
        kept = SearchPlan(strong_keys, self._joins_of(main) if main else None)
        if main and not main.exact:
            keys = tuple(key.region for key in main.keys)
            return Found(found, kept, main.floor, exact=False, unseen=self._unseen(main), keys=keys)
        return Found(found, kept, self.floor, all(plan.exact for plan in plans), self.matches.under(self.floor))

    def _round(self, eligible: Table, planner: Planner) -> _Round:
        """A plan's pairs are only estimated. If the joins make far more, give up exactness and the commonest values."""
        trees = self._trees(eligible)
        done = self._attempt(eligible, planner(trees, self.budget))
        if done:
            return done
        # With one pair to spend on exactness the planner gives keys. With none it would plan as for a fit.
        plan = planner(trees, self.budget._replace(exact=min(self.budget.exact, 1)))
        block_size = MAX_BLOCK_SIZE
        while not done:
            done = self._attempt(eligible, Plan(plan.keys, plan.floor, exact=False, max_block_size=block_size))
            block_size //= BLOCK_SHRINKAGE
        return done

    def _attempt(self, eligible: Table, plan: Plan) -> _Round | None:
        """None if the joins overrun."""
        joins = self._joins_of(plan)
        most = int(max(OVERRUN * self.budget.most, LEAST_OVERRUN))
        records = self.joins.reach(eligible, joins) if plan.exact else eligible
        pairs = []
        if plan.keys:
            # To obey a limit, a cluster would gather all the pairs in one task.
            joined = self.joins.joined(records, joins, limit=None if self.engine.is_distributed else most)
            if joined.size >= most:
                return None
            pairs.append(self.joins.weighed(eligible, joined, joins))
        if not plan.unplanned:
            return _Round(plan, pairs, None)
        return _Round(plan, pairs, self.engine.table("stages/search/waiting", eligible=eligible, reach=records))

    def _joins_of(self, plan: Plan) -> JoinPlan:
        keys, unplanned = (tuple(node.region for node in nodes) for nodes in (plan.keys, plan.unplanned))
        raised_floor = plan.floor if plan.floor > self.floor else None
        return JoinPlan(keys, plan.exact, unplanned, raised_floor, plan.max_block_size)

    def _trees(self, eligible: Table) -> Trees:
        scorer = self.joins.scorer
        records = self.engine.arrays(
            "stages/search/eligible_sample",
            eligible=eligible,
            columns=scorer.weight_columns,
            hash=value_hash(scorer.data.by_values, 0),
            per_octave=SAMPLE_PER_OCTAVE,
        )
        return Trees(Sample(self.joins.space, records), self.matches, scorer.data.right.rows)

    def _unseen(self, plan: Plan) -> Matches:
        """The simulated matches that no key holds, and the share of the others whose blocks are all too large."""
        if plan.max_block_size is None or not plan.keys:
            return self.matches.without(plan.draws)
        keys = [[i for i, slot in enumerate(key.region) if slot.joined] for key in plan.keys]
        records, *is_too_large = self.engine.arrays(
            "stages/search/large_blocks", keys=keys, max_block_size=plan.max_block_size, right=self.joins.right
        ).values()
        draws = np.arange(len(self.matches.shares))
        held = np.column_stack([np.isin(draws, key.draws) for key in plan.keys])
        # A record whose block is too large under one key tends to be so under the next, so shares cannot be multiplied.
        possible, joining = np.zeros(len(draws)), np.zeros(len(draws))
        for count, by_key in zip(records, np.column_stack(is_too_large), strict=True):
            has_values = ~held[:, np.isnan(by_key)].any(axis=1)
            possible += count * has_values
            joining += count * (has_values & held[:, by_key == 0].any(axis=1))
        lost = 1 - joining / np.maximum(possible, 1)
        return dataclasses.replace(self.matches, shares=self.matches.shares * lost).without(lost == 0)
