"""The search: plan the joins from the weights, and run them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np

from linkdb.engines import Engine
from linkdb.model.model import AGREE, Model
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.matches import Matches, imagine, typical_records, weight_columns
from linkdb.stages.score.probabilities import prior_bits
from linkdb.stages.score.sample import value_hash
from linkdb.stages.score.weights import BIT, comparison_cost, scoring
from linkdb.stages.search.plan import Budget, Plan, best_within, covering_plan
from linkdb.stages.search.regions import Region, Sample, Space
from linkdb.stages.search.tree import Trees
from linkdb.model.spec import Spec

DEPTH = 10 * BIT
"""A candidate this far under a record's best one is a thousandth as likely."""
DOUBT_COST = 300
"""The pairs that a record is spared once it has a strong candidate."""
NEGLIGIBLE_ODDS = 0.01
LEAST_COMPARISONS, RECORD_COMPARISONS = 400_000_000, 1_200
LEAST_TEXT_PAIRS = 1_000_000
OVERRUN, LEAST_OVERRUN, CROWD = 2, 1_000_000, 100
SAMPLE_PER_OCTAVE = 32


@dataclass(frozen=True)
class Found:
    pairs: int
    floor: int
    exact: bool
    """False if keys were dropped, or the floor raised, to keep within the budget."""
    unseen: Matches
    """The imagined matches that the search would have missed."""
    keys: tuple[Region, ...] | None = None
    """Those of a search that was not exact."""

    def would_miss(self, matches: Matches) -> Matches:
        """Those of some other imagined matches that this search would have missed."""
        if self.keys is None:
            return matches.under(self.floor)
        held = np.zeros(len(matches.shares), bool)
        for key in self.keys:
            joined = [i for i, slot in enumerate(key) if slot.joined]
            levels = matches.levels[:, joined]
            held |= ((levels >= AGREE) & (levels <= [key[i].worst for i in joined])).all(axis=1)
        return matches.without(held & (matches.weights >= self.floor))


def negligible_weight(prior: float) -> int:
    """The weight, to a whole bit, under which a pair's odds do not matter."""
    return round(math.log2(NEGLIGIBLE_ODDS) - prior) * BIT


def pair_budget(data: PreparedTables, model: Model, max_pairs: int | None = None) -> Budget:
    """Where text is compared, a pair is dear, and the last pairs of an exact search hold next to no matches."""
    if max_pairs:
        return Budget(max_pairs, max_pairs)
    most = max(LEAST_COMPARISONS, RECORD_COMPARISONS * (data.left.rows + data.right.rows)) // comparison_cost(model)
    dearness = 1 + (comparison_cost(model) - len(model.fields)) ** 2 / 4
    return Budget(most, min(max(LEAST_TEXT_PAIRS, most / dearness), most))


@dataclass
class Search:
    """Makes the table `pairs`, from the pairs of `left` and `right` in `block` that weigh `floor` or more."""

    engine: Engine
    data: PreparedTables
    model: Model
    matches: Matches
    floor: int
    budget: Budget
    left: str = "left_weights"
    right: str = "right_records"
    block: str | None = None
    ruled: bool = False
    """Whether to leave out the pairs in `rulings`."""
    gaps: Sequence[int] | None = None
    """For a fit: the pairs keep their levels, and their gaps in these fields."""
    even: int | None = None
    """Look-alikes are kept too, although under the floor, if their fields alone weigh this much."""

    @classmethod
    def usual(
        cls, engine: Engine, data: PreparedTables, model: Model, spec: Spec, floor: int | None = None, **where: Any
    ) -> Self:
        """By default, down to the weight at which a pair's odds are negligible. `where` sets the other fields."""
        matches = imagine(model, data, typical_records(engine, data, spec.seed), spec.seed)
        if floor is None:
            floor = negligible_weight(prior_bits(model, data.left.rows, data.right.rows))
        return cls(engine, data, model, matches, floor, pair_budget(data, model, spec.max_pairs), **where)

    def __post_init__(self) -> None:
        self.space = Space(self.model, self.data)

    def everything(self) -> Found:
        return self._cover(self._start(), depth=None)

    def near_best(self) -> Found:
        """Those within DEPTH of their left record's best. Only the records still in doubt then need the weak keys."""
        if not self.budget.exact:  # every record joins on each key of a rough search, so scouting would spare none
            return self._cover(self._start(), DEPTH)
        # The slow likenesses are those that cannot be joined on, so the weak keys grow steeply with a pair's cost.
        self.scout(DOUBT_COST * (comparison_cost(self.model) / len(self.model.fields)) ** 3)
        self.engine.table("stages/search/best")
        return self._cover(self.engine.table("stages/search/doubters", "seekers", depth=DEPTH), DEPTH)

    def scout(self, worth: float) -> None:
        """Only what the strong keys find, at up to `worth` pairs for a match."""
        self._clear()
        if self._start():
            self._run(lambda trees, budget: best_within(trees, self.floor, budget.most / 2, worth))

    def _cover(self, waiting: int, depth: int | None) -> Found:
        self._clear()
        plans = []
        while waiting:
            plans.append(self._run(lambda trees, budget: covering_plan(trees, self.floor, budget)))
            waiting = len(plans[-1].unplanned) and self.engine.table("stages/search/waiting", "seekers")
        pairs = self.engine.table("stages/search/pairs", depth=depth)
        self.engine.drop("seekers", "reach", "best")
        cut = next((plan for plan in plans if not plan.exact), None)
        if plans and plans[0] is cut:  # later plans are for a few stray records
            return Found(pairs, cut.floor, False, self._unseen(cut), tuple(key.region for key in cut.keys))
        return Found(pairs, self.floor, cut is None, self.matches.under(self.floor))

    def _unseen(self, plan: Plan) -> Matches:
        """The imagined matches that no key holds, and the share of the others that every such key crowds out."""
        if plan.crowd is None or not plan.keys:
            return self.matches.without(plan.draws)
        keys = [[i for i, slot in enumerate(key.region) if slot.joined] for key in plan.keys]
        records, *fates = self.engine.arrays("stages/search/crowding", keys=keys, crowd=plan.crowd, right=self.right).values()
        draws = np.arange(len(self.matches.shares))
        held = np.column_stack([np.isin(draws, key.draws) for key in plan.keys])
        # A record that is crowded under one key tends to be under the next, so the keys' shares cannot be multiplied.
        possible, joining = np.zeros(len(draws)), np.zeros(len(draws))
        for count, fate in zip(records, np.column_stack(fates), strict=True):
            has_values = ~held[:, np.isnan(fate)].any(axis=1)
            possible += count * has_values
            joining += count * (has_values & held[:, fate == 0].any(axis=1))
        lost = 1 - joining / np.maximum(possible, 1)
        return replace(self.matches, shares=self.matches.shares * lost).without(lost == 0)

    def _clear(self) -> None:
        self.engine.table("stages/search/no_pairs", "pairs", fields=len(self.model.fields), gaps=self.gaps)

    def _start(self) -> int:
        return self.engine.table(
            "stages/search/seekers", left=self.left, bounds=self.space.bounds(self.space.whole), floor=self.floor
        )

    def _trees(self) -> Trees:
        values = {"columns": weight_columns(self.engine), "hash": value_hash(self.data.by_values, 0)}
        records = self.engine.arrays("stages/search/seeker_sample", per_octave=SAMPLE_PER_OCTAVE, **values)
        return Trees(Sample(self.space, records), self.matches, self.data.right.rows)

    def _run(self, planner: Callable[[Trees, Budget], Plan]) -> Plan:
        """A plan's pairs are only estimated. If the joins make far more, give up exactness and the commonest values."""
        plan = planner(trees := self._trees(), self.budget)
        if self._join(plan):
            return plan
        plan = planner(trees, self.budget._replace(exact=min(self.budget.exact, 1)))
        crowd = CROWD
        while not self._join(plan := Plan(plan.keys, plan.floor, exact=False, crowd=crowd)):
            crowd //= 4
        return plan

    def _join(self, plan: Plan) -> bool:
        """Add the plan's pairs to `pairs`, unless they overrun. Narrow joins are faster, so the weights come after."""
        space, keys = self.space, [key.region for key in plan.keys]
        if plan.exact:
            self._reach(plan)
        if not keys:
            return True
        for i in {i for key in keys for i in space.typos(key)}:
            self.engine.once("stages/search/typos", f"typos_{i}", i=i)
        most = int(max(OVERRUN * self.budget.most, LEAST_OVERRUN))
        limit = most if self.engine is self.engine.local else None  # Spark would gather them all in one task
        both = {"right": self.right, "floor": plan.floor, "exact": plan.exact, **scoring(self.model, self.data)}
        joins = {"keys": keys, "whole": space.whole, "block": self.block, "crowd": plan.crowd, "limit": limit}
        made = self.engine.table("stages/search/joined", **joins, **both)
        if made < most:
            # The few keys that are spent on duplicates hold too few hopeless pairs to be worth sifting.
            sifts = plan.exact or self.model.relation != "duplicates"
            hopes = space.hopes() if sifts and any(field.alike for field in self.model.fields) else None
            self.engine.insert(
                "stages/search/weighed", "pairs", hopes=hopes, gaps=self.gaps, ruled=self.ruled, even=self.even, **both
            )
        self.engine.drop("joined")
        return made < most

    def _reach(self, plan: Plan) -> None:
        regions = [self.space.bounds(leaf.region) for leaf in (*plan.keys, *plan.unplanned)]
        numbers = {bound: number for number, bound in enumerate(dict.fromkeys(chain(*regions)))}
        sums, keys = [[numbers[bound] for bound in region] for region in regions], len(plan.keys)
        columns = [column for column in self.engine.columns("seekers") if column.startswith("l")]
        self.engine.table(
            "stages/search/reach", columns=columns, floor=plan.floor, bounds=numbers, keys=sums[:keys], unplanned=sums[keys:]
        )
