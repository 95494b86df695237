"""A run's joins, opened up so that they hold for other tables."""

import dataclasses
from typing import Any

from linkdb.engines import Table
from linkdb.engines.templates import Sql, render
from linkdb.model.model import BIT, Model
from linkdb.model.plans import JoinPlan, Region, SearchPlan
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.search import Joins

SELDOM = 1e-9


def in_general(data: PreparedTables, model: Model, labels: dict[int, Table]) -> PreparedTables:
    """In other tables any field may be missing, and categories have other codes."""
    profiles = []
    for i, (field, profile) in enumerate(zip(model.fields, data.profiles, strict=True)):
        codes: Any = {Sql(render("runs/script/code", labels=labels[i], label=name)): name for name in field.category_m}
        missing: Any = {side: getattr(profile, side) or SELDOM for side in ("left_missing", "right_missing")}
        profiles.append(dataclasses.replace(profile, labels=codes, no_code=2**63 - 1, **missing))
    return dataclasses.replace(data, profiles=tuple(profiles))


def searched(joins: Joins, plan: SearchPlan, floor: int | Sql, found: PreparedTables, near_best: bool) -> Table:
    """`found` are the run's own tables."""
    eligible = joins.eligible(floor)
    if plan.strong_keys and plan.strong_keys.keys:
        eligible = joins.raised_floors(eligible, joins.gathered(pairs_of(joins, eligible, plan.strong_keys, found)))
    return joins.gathered(pairs_of(joins, eligible, plan.main, found), near_best)


def pairs_of(joins: Joins, eligible: Table, plan: JoinPlan | None, found: PreparedTables) -> list[Table]:
    plan = _opened(plan, found) if plan else JoinPlan((joins.space.whole,), exact=True)
    if not plan.keys:
        return []
    joined = joins.joined(joins.reach(eligible, plan) if plan.exact else eligible, plan)
    return [joins.weighed(eligible, joined, plan)]


def _opened(plan: JoinPlan, found: PreparedTables) -> JoinPlan:
    """Other records may reach the regions that the run's did not, and lack values that the run's all had."""

    def opened(region: Region) -> Region:
        return tuple(
            slot if slot.joined or profile.right_missing else slot._replace(right_missing="maybe")
            for slot, profile in zip(region, found.profiles, strict=True)
        )

    keys = tuple(map(opened, (*plan.keys, *plan.unplanned)))
    return JoinPlan(keys, plan.exact, floor=plan.floor, max_block_size=plan.max_block_size)


def caveat(plan: JoinPlan | None) -> str:
    if not plan or plan.exact:
        return ""
    raised = "" if plan.floor is None else f", down to {plan.floor / BIT:g} bits"
    return f". Not exact: only the run's {len(plan.keys)} keys are joined{raised}"
