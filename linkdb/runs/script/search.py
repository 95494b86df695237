"""A search that is planned once, on the run's records, and is as exact on any others."""

import math
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np

from linkdb.engines.templates import Sql
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.weights import BIT
from linkdb.runs.script.recorder import FLOOR, Recorder
from linkdb.stages.search import Budget, Found, Search
from linkdb.stages.search.pairs import DEPTH
from linkdb.stages.search.plan import Plan, covering_plan
from linkdb.stages.search.regions import Sample
from linkdb.stages.search.tree import Node, Trees

OWN_FLOOR: Any = Sql("floor")


class Rehearsal(Search):
    """The run's own search, which keeps its plans and the records that each was for."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.scouting: Plan | None = None
        self.plans: list[tuple[Plan, Trees]] = []

    def scout(self, worth: float) -> None:
        super().scout(worth)
        self.scouting = self.plans.pop()[0] if self.plans else None

    def _trees(self) -> Trees:
        self.trees = super()._trees()
        return self.trees

    def _run(self, planner: Callable[[Trees, Budget], Plan]) -> Plan:
        self.plans.append((super()._run(planner), self.trees))
        return self.plans[-1][0]


class WrittenSearch(Search):
    """`data` assumes nothing about missing values, and `found` is what the run's records were really like."""

    engine: Recorder

    def __init__(self, found: PreparedTables, search: Search) -> None:
        values = {field.name: getattr(search, field.name) for field in fields(search)}
        super().__init__(**values)
        values["data"] = found
        self.rehearsal = Rehearsal(**values)

    def everything(self) -> Found:
        with self.engine.only(runs=True):
            found = self.rehearsal.everything()
        self._write(self.floor, depth=None)
        return found

    def near_best(self) -> Found:
        with self.engine.only(runs=True):
            found = self.rehearsal.near_best()
        self._write(FLOOR, DEPTH)
        return found

    def _write(self, floor: int | Sql, depth: int | None) -> None:
        plan, scouting = self._plan(), self.rehearsal.scouting
        self.engine.stage += "" if plan.exact else self._caveat(plan)
        with self.engine.only(writes=True):
            self._clear()
            self.engine.table("stages/search/seekers", left=self.left, bounds=self.space.bounds(self.space.whole), floor=floor)
            if depth and scouting and scouting.keys:
                self._join(self._opened(scouting))
                self.engine.table("stages/search/best")
                self.engine.table("stages/search/doubters", "seekers", depth=depth)
                self._clear()
            self._join(plan)
            self.engine.table("stages/search/pairs", depth=depth)

    def _plan(self) -> Plan:
        """Every leaf is joined, since other records may reach those that the run's did not."""
        if not self.rehearsal.plans:
            none = np.zeros(0, np.intp)
            return Plan([Node(self.space.whole, none, np.zeros(0), np.zeros(0), 0, none)], OWN_FLOOR, exact=True)
        plan, trees = self.rehearsal.plans[0]
        if not plan.exact:
            return self._opened(plan)
        trees = Trees(Sample(self.space, trees.sample.records), self.matches, trees.right_rows)
        plan = covering_plan(trees, self.floor, Budget(math.inf, math.inf))
        return Plan([*plan.keys, *plan.unplanned], OWN_FLOOR, exact=True)

    def _opened(self, plan: Plan) -> Plan:
        """The same keys, with any value missing where they do not join."""
        regions = (zip(key.region, self.space.whole, strict=True) for key in plan.keys)
        opened = (tuple(own if own.joined else whole for own, whole in region) for region in regions)
        keys = [replace(key, region=region) for key, region in zip(plan.keys, opened, strict=True)]
        return Plan(keys, plan.floor if plan.floor > self.floor else OWN_FLOOR, exact=False, crowd=plan.crowd)

    def _caveat(self, plan: Plan) -> str:
        raised = "" if plan.floor is OWN_FLOOR else f", down to {plan.floor / BIT:g} bits"
        return f". Not exact: only the run's {len(plan.keys)} keys are joined{raised}"
