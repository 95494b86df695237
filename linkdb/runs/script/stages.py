"""The stages of `link --model`, written down for any two tables like the run's."""

import dataclasses
from typing import Any

from linkdb.engines import Builder, Table
from linkdb.engines.script import Script
from linkdb.engines.templates import Sql, render
from linkdb.errors import InputError
from linkdb.model.model import BIT, LEAST_MATCHES
from linkdb.model.pairings import with_pairings
from linkdb.model.plans import JoinPlan, Region, SearchPlan
from linkdb.model.relation import Relation
from linkdb.runs.expecting import with_vitals
from linkdb.runs.results import Results, of_records
from linkdb.runs.script.plain import check_plain
from linkdb.runs.script.reading import Reader
from linkdb.stages.assess.vitals import Limits
from linkdb.stages.prepare import PreparedTables, Rules, prepare_rules
from linkdb.stages.resolve import resolve, take_decisions
from linkdb.stages.resolve.linker import Linker, greedy
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.search import NEGLIGIBLE_ODDS, Joins
from linkdb.stages.write import link_table

ROUNDS = 5
"""Of greedy linking on Spark. Each leaves a small share of the pairs, unless many records are all alike."""
SELDOM = 1e-9


def write_stages(run: Results, plain: bool, has_decisions: bool, checks: bool) -> tuple[Script, bool]:
    """From the tables `left_input` and `right_input` to `links`, and whether its searches are exact.

    A `plain` script does without DuckDB's own functions.
    """
    _refuse(run, has_decisions)
    model, spec, found = run.model, with_pairings(run.spec, run.model.pairings), run.scorer().data
    with run.engine.working():
        found_rules = prepare_rules(run.engine, found.left, found.right, spec)
        plans = _plans(run, found_rules)
    script = Script()
    reader = Reader(script, run.engine, found, found_rules, plain)
    if plain:
        check_plain(found, model, spec, reader.date_columns)

    script.heading = "Take the records"
    reader.take_records()
    sizes = script.table(
        "runs/script/sizes", inputs=reader.rows, model=model, least=LEAST_MATCHES, negligible=NEGLIGIBLE_ODDS
    )
    prior = Sql(f"(select prior from {sizes})")
    floor = Sql(f"(select floor from {sizes})") if spec.threshold is None else round(spec.threshold * BIT)

    script.heading = "Read each field, as integers that both tables share"
    rules = reader.rules(spec)
    data, labels = reader.fields(model)

    script.heading = "Count the values: agreeing on a rare one weighs more"
    scorer = count_values(script, _in_general(data, run, labels), model)

    script.heading = "Link by the decisions and the rules"
    linker = Linker(script, scorer, spec, _greedy_in_rounds if plain else greedy)
    decisions = _decisions(script, data, model.relation) if has_decisions else None
    links = candidates = None
    if rules or decisions:
        links = _certain_links(linker, rules, decisions or script.table("stages/resolve/no_decisions"))
        candidates = script.table("stages/resolve/certain_candidates", links=links)

    for number, (block, plan) in enumerate(zip(linker.blocks, plans, strict=True), 1):
        script.heading = ("Search and score" + f", pass {number}" * bool(spec.passes)) + _caveat(plan.main)
        joins = Joins(script, scorer, *linker.free_records(links), block, decisions)
        pairs = _search(joins, plan, floor, found, near_best=spec.threshold is None)
        scored = probabilities(script, pairs, model, prior)
        candidates, links = linker.candidates(scored, number, candidates, links), linker.by_pass(links, scored, number)
    assert links and candidates

    if checks:
        script.heading = "Check that these tables, and their links, are like the run's"
        seen = script.table("stages/assess/vitals", data=data, links=links)
        script.table("runs/script/change_check", seen=seen, vitals=with_vitals(run).vitals, limits=Limits())

    script.heading = "The results"
    script.results = {
        "linkdb_summary": script.table("runs/script/summary", inputs=reader.rows, links=links, candidates=candidates),
        "unlinked": linker.unlinked(links, candidates),
        "links": link_table(script, data, links, spec),
    }
    return script, all(not plan.main or plan.main.exact for plan in plans)


def _refuse(run: Results, has_decisions: bool) -> None:
    if run.summary.command != "link":
        raise InputError("This run is from `dedupe`, which has no script. Give a run from `link`.")
    of_records(run, "A script")
    if run.engine.public("decisions").size and not has_decisions:
        raise InputError("This run has a reviewer's decisions, and a script holds no ids. Give --decisions TABLE.")


def _plans(run: Results, rules: Rules | None) -> tuple[SearchPlan, ...]:
    """A run of format 1 has none, so it is linked again to find them."""
    if run.plans is not None:
        return run.plans
    decisions = take_decisions(run.engine, run.scorer().data, None, run.model.relation)
    return resolve(run.engine, run.scorer(), run.spec, rules, decisions, report=lambda _: None).plans


def _in_general(data: PreparedTables, run: Results, labels: dict[int, Table]) -> PreparedTables:
    """In other tables any field may be missing, and categories have other codes."""
    profiles = []
    for i, (field, profile) in enumerate(zip(run.model.fields, data.profiles, strict=True)):
        codes: Any = {Sql(render("runs/script/code", labels=labels[i], label=name)): name for name in field.category_m}
        missing: Any = {side: getattr(profile, side) or SELDOM for side in ("left_missing", "right_missing")}
        profiles.append(dataclasses.replace(profile, labels=codes, no_code=2**63 - 1, **missing))
    return dataclasses.replace(data, profiles=tuple(profiles))


def _decisions(script: Script, data: PreparedTables, relation: Relation) -> Table:
    given: dict[str, Any] = {"file": "decisions_input", "data": data, "dispute": None}
    decisions = script.table("stages/resolve/decided_pairs", **given)
    script.table("runs/script/decision_check", decisions=decisions, records=relation.limited_records, **given)
    return decisions


def _certain_links(linker: Linker, rules: Rules | None, decisions: Table) -> Table:
    settled = linker.by_decisions(decisions)
    if rules:
        for rank in range(1, len(rules.ranked) + 1):
            settled = linker.by_rule(settled, rules, rank, decisions)
    return linker.as_links(settled)


def _search(joins: Joins, plan: SearchPlan, floor: int | Sql, found: PreparedTables, near_best: bool) -> Table:
    def pairs(eligible: Table, own: JoinPlan | None) -> list[Table]:
        own = _opened(own, found) if own else JoinPlan((joins.space.whole,), exact=True)
        if not own.keys:
            return []
        joined = joins.joined(joins.reach(eligible, own) if own.exact else eligible, own)
        return [joins.weighed(eligible, joined, own)]

    eligible = joins.eligible(floor)
    if plan.strong_keys and plan.strong_keys.keys:
        eligible = joins.raised_floors(eligible, joins.gathered(pairs(eligible, plan.strong_keys)))
    return joins.gathered(pairs(eligible, plan.main), near_best)


def _opened(plan: JoinPlan, found: PreparedTables) -> JoinPlan:
    """Other records may reach the regions that the run's did not, and lack values that the run's all had."""

    def opened(region: Region) -> Region:
        return tuple(
            slot if slot.joined or profile.right_missing else slot._replace(right_missing="maybe")
            for slot, profile in zip(region, found.profiles, strict=True)
        )

    keys = tuple(map(opened, (*plan.keys, *plan.unplanned)))
    return JoinPlan(keys, plan.exact, floor=plan.floor, max_block_size=plan.max_block_size)


def _caveat(plan: JoinPlan | None) -> str:
    if not plan or plan.exact:
        return ""
    raised = "" if plan.floor is None else f", down to {plan.floor / BIT:g} bits"
    return f". Not exact: only the run's {len(plan.keys)} keys are joined{raised}"


def _greedy_in_rounds(script: Builder, ranked: Table, relation: Relation) -> Table:
    """Spark's SQL allows no window function in a recursive query."""
    records = relation.limited_records
    rounds = script.table("runs/script/round", pairs=ranked, records=records, is_first=True)
    for _ in range(ROUNDS - 1 if relation.is_exclusive else 0):
        rounds = script.table("runs/script/round", pairs=rounds, records=records, is_first=False)
    return script.table("runs/script/last_round", dialect="spark", rounds=rounds, records=records)
