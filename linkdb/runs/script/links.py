"""The stages of `link --model`, written down for any two tables like the run's."""

from typing import Any

from linkdb.engines import Builder, Table
from linkdb.engines.script import Script
from linkdb.engines.templates import Sql
from linkdb.errors import InputError
from linkdb.model.model import BIT, LEAST_MATCHES
from linkdb.model.pairings import with_pairings
from linkdb.model.plans import SearchPlan
from linkdb.model.relation import Relation
from linkdb.runs.results import Results
from linkdb.runs.script.plain import check_plain
from linkdb.runs.script.reading import Reader
from linkdb.runs.script.searching import caveat, in_general, searched
from linkdb.stages.people.finding import entity_encodings
from linkdb.stages.people.records import between_records
from linkdb.stages.prepare import PreparedTables, Rules, prepare_rules
from linkdb.stages.resolve import resolve, take_decisions
from linkdb.stages.resolve.linker import Linker, greedy
from linkdb.stages.resolve.passes import between_people, on_people
from linkdb.stages.score.counts import count_values
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.search import NEGLIGIBLE_ODDS, Joins
from linkdb.stages.write import link_table

ROUNDS = 5
"""Of greedy linking on Spark. Each leaves a small share of the pairs, unless many records are all alike."""


def write_links(script: Script, run: Results, plain: bool, has_decisions: bool) -> tuple[PreparedTables, Table, bool]:
    """From `left_input` and `right_input` to `links`. Returns the records, the links, and whether the search is exact.

    A `plain` script does without DuckDB's own functions.
    """
    model, spec, found = run.model, with_pairings(run.spec, run.model.pairings), run.scorer().data
    with run.engine.working():
        entities = entity_encodings(run.engine, found, spec)
        _refuse(run, has_decisions, clustered=[side for side in model.repeats if side not in entities])
        found_rules = prepare_rules(run.engine, found.left, found.right, spec)
        plans = _plans(run, found_rules)
    reader = Reader(script, run.engine, found, found_rules, plain, entities)
    if plain:
        check_plain(found, model, spec, reader.date_columns)

    script.heading = "Take the records"
    reader.take_records()

    script.heading = "Read each field, as integers that both tables share"
    rules = reader.rules(spec)
    data, labels = reader.fields(model)
    data = in_general(data, model, labels).with_people(script, reader.people(data))

    script.heading = "Count the values: agreeing on a rare one weighs more"
    limits: dict[str, Any] = {"least": LEAST_MATCHES, "negligible": NEGLIGIBLE_ODDS}
    sizes = script.table(
        "runs/script/sizes", inputs={side: data.one_each(side) for side in data.sides}, model=model, **limits
    )
    prior = Sql(f"(select prior from {sizes})")
    floor = Sql(f"(select floor from {sizes})") if spec.threshold is None else round(spec.threshold * BIT)
    scorer = count_values(script, data, model)

    script.heading = "Link by the decisions and the rules"
    linker = Linker(script, scorer, spec, _greedy_in_rounds if plain else greedy)
    decisions = (
        _decisions(script, data, model.relation) if has_decisions else script.table("stages/resolve/no_decisions")
    )
    links = candidates = None
    if rules or has_decisions:
        links = _certain_links(linker, on_people(script, data, rules) if rules else None, decisions)
        candidates = script.table("stages/resolve/certain_candidates", links=links)

    for number, (block, plan) in enumerate(zip(linker.blocks, plans, strict=True), 1):
        script.heading = ("Search and score" + f", pass {number}" * bool(spec.passes)) + caveat(plan.main)
        joins = Joins(script, scorer, *linker.free_records(links), block, decisions if has_decisions else None)
        pairs = searched(joins, plan, floor, found, near_best=spec.threshold is None)
        scored = probabilities(script, between_people(script, data, pairs, decisions), model, prior)
        candidates, links = linker.candidates(scored, number, candidates, links), linker.by_pass(links, scored, number)
    assert links and candidates

    script.heading = "The results"
    unlinked = linker.unlinked(links, candidates)
    if data.people:
        _, _, links, candidates, unlinked = between_records(script, scorer, links, candidates, unlinked)
    script.results = {
        "linkdb_summary": script.table("runs/script/summary", inputs=reader.rows, links=links, candidates=candidates),
        "unlinked": unlinked,
        "links": link_table(script, data, links, spec),
    }
    return data, links, all(not plan.main or plan.main.exact for plan in plans)


def _refuse(run: Results, has_decisions: bool, clustered: list[str]) -> None:
    if clustered:
        raise InputError(
            f"This run found the people who repeat in its {clustered[0]} table, which a script cannot. Name their"
            " column as `entity` in a spec, or link one record for each person with --relation one-to-one."
        )
    if run.engine.public("decisions").size and not has_decisions:
        raise InputError("This run has a reviewer's decisions, and a script holds no ids. Give --decisions TABLE.")


def _plans(run: Results, rules: Rules | None) -> tuple[SearchPlan, ...]:
    """A run of format 1 has none, so it is linked again to find them."""
    if run.plans is not None:
        return run.plans
    decisions = take_decisions(run.engine, run.scorer().data, None, run.model.relation)
    return resolve(run.engine, run.scorer(), run.spec, rules, decisions, report=lambda _: None).plans


def _decisions(script: Script, data: PreparedTables, relation: Relation) -> Table:
    given: dict[str, Any] = {"file": "decisions_input", "data": data, "dispute": None}
    decisions = script.table("stages/resolve/decided_pairs", **given)
    if data.people:
        decisions = script.table("stages/resolve/decided_people", decisions=decisions, people=data.people)
    script.table("runs/script/decision_check", decisions=decisions, records=relation.limited_records, **given)
    return decisions


def _certain_links(linker: Linker, rules: Rules | None, decisions: Table) -> Table:
    settled = linker.by_decisions(decisions)
    if rules:
        for rank in range(1, len(rules.ranked) + 1):
            settled = linker.by_rule(settled, rules, rank, decisions)
    return linker.as_links(settled)


def _greedy_in_rounds(script: Builder, ranked: Table, relation: Relation) -> Table:
    """Spark's SQL allows no window function in a recursive query."""
    records = relation.limited_records
    rounds = script.table("runs/script/round", pairs=ranked, records=records, is_first=True)
    for _ in range(ROUNDS - 1 if relation.is_exclusive else 0):
        rounds = script.table("runs/script/round", pairs=rounds, records=records, is_first=False)
    return script.table("runs/script/last_round", dialect="spark", rounds=rounds, records=records)
