"""Run a plan's joins, and weigh their pairs. Nothing here looks at a result, so a script can do the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from linkdb.engines import Builder, Table
from linkdb.engines.templates import Sql
from linkdb.model.model import BIT
from linkdb.model.plans import JoinPlan
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.search.conditions import KeyJoin, key_join
from linkdb.stages.search.regions import Space

DEPTH = 10 * BIT
"""A candidate this far under a record's best one is a thousandth as likely."""


@dataclass(frozen=True, eq=False)
class Joins:
    """Among the pairs of `left` and `right` that lie in `block`."""

    engine: Builder
    scorer: Scorer
    left: Table
    right: Table
    block: str | None = None
    decisions: Table | None = None
    """Pairs to leave out, as a reviewer has decided them."""
    gaps: Sequence[int] | None = None
    """For a fit: the pairs keep their levels, and their gaps in these fields."""
    even_odds: int | Sql | None = None
    """Look-alikes are kept too, although under the floor, if their fields alone weigh this much."""

    @cached_property
    def space(self) -> Space:
        return Space(self.scorer)

    def eligible(self, floor: int | Sql) -> Table:
        """The left records that could reach the floor."""
        bounds = self.space.bounds(self.space.whole)
        return self.engine.table("stages/search/eligible_left", left=self.left, bounds=bounds, floor=floor)

    def raised_floors(self, eligible: Table, pairs: Table) -> Table:
        """The same records, each of which now needs only the pairs within DEPTH of its best in `pairs`."""
        return self.engine.table("stages/search/raised_floors", eligible=eligible, pairs=pairs, depth=DEPTH)

    def reach(self, eligible: Table, plan: JoinPlan) -> Table:
        """For an exact plan: the regions in which each record can reach its floor."""
        regions = [self.space.bounds(region) for region in (*plan.keys, *plan.unplanned)]
        # Regions share most of their fields' bounds, so each bound is computed once, and known by its number.
        numbers = {bound: number for number, bound in enumerate(dict.fromkeys(chain(*regions)))}
        sums = [[numbers[bound] for bound in region] for region in regions]
        return self.engine.table(
            "stages/search/reach",
            eligible=eligible,
            columns=self.scorer.join_columns,
            bounds=numbers,
            keys=sums[: len(plan.keys)],
            unplanned=sums[len(plan.keys) :],
        )

    def joined(self, records: Table, plan: JoinPlan, limit: int | None = None) -> Table:
        """The record numbers of the plan's pairs. `records` are its `reach` if it is exact, and else the eligible."""
        return self.engine.table(
            "stages/search/joined",
            records=records,
            right=self.right,
            joins=[self._key_join(plan, number) for number in range(len(plan.keys))],
            block=self.block or "true",
            plan=plan,
            limit=limit,
        )

    def weighed(self, eligible: Table, joined: Table, plan: JoinPlan) -> Table:
        """The joined pairs that reach their floor. Narrow joins are faster, so the weights come only now."""
        model = self.scorer.model
        # The few keys that are spent on duplicates hold too few hopeless pairs to be worth filtering.
        filters_first = any(field.alike for field in model.fields) and (plan.exact or not model.relation.is_dedupe)
        return self.engine.table(
            "stages/search/weighed",
            scorer=self.scorer,
            eligible=eligible,
            right=self.right,
            joined=joined,
            plan=plan,
            upper_bounds=self.space.upper_bounds() if filters_first else None,
            gaps=self.gaps,
            decisions=self.decisions,
            even_odds=self.even_odds,
        )

    def gathered(self, parts: Sequence[Table], near_best: bool = False) -> Table:
        """The pairs of several plans as one table."""
        if not parts:
            return self.engine.table("stages/search/no_pairs", scorer=self.scorer, gaps=self.gaps)
        if len(parts) == 1 and not near_best:
            return parts[0]
        return self.engine.table("stages/search/pairs", parts=parts, depth=DEPTH if near_best else None)

    def _key_join(self, plan: JoinPlan, number: int) -> KeyJoin:
        region, known = plan.keys[number], self.scorer.typos
        for i in self.space.typos(region):
            if i not in known:
                known[i] = self.engine.table("stages/search/typos", scorer=self.scorer, i=i)
        return key_join(self.space, region, known)
