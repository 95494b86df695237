"""Links come from a reviewer's decisions, then from the rules, then from each pass over the records that are left."""

import dataclasses
from collections.abc import Callable

from linkdb.engines import Builder, Engine, Table
from linkdb.errors import InputError
from linkdb.model.model import BIT
from linkdb.model.spec import Spec
from linkdb.model.summary import PassCount, RuleCount
from linkdb.stages.prepare import PreparedTables, Rules
from linkdb.stages.resolve.linker import Linker
from linkdb.stages.resolve.outcome import Outcome
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.score.scorer import Scorer
from linkdb.stages.search import Found, Search, pair_budget


def resolve(
    engine: Engine, scorer: Scorer, spec: Spec, rules: Rules | None, decisions: Table, report: Callable[[str], None]
) -> Outcome:
    model = scorer.model
    linker = Linker(engine, scorer, spec)
    floor = None if spec.threshold is None else round(spec.threshold * BIT)
    search = Search.of_all_pairs(engine, scorer, spec, floor).among(decisions=decisions if decisions.size else None)

    links: Table | None = None
    candidates: Table | None = None
    by_rule: tuple[RuleCount, ...] = ()
    decided = 0
    if rules:
        rules = on_people(engine, scorer.data, rules)
    if rules or decisions.size:
        links, decided, by_rule = _certain_links(engine, linker, rules, decisions)
        candidates = engine.table("stages/resolve/certain_candidates", links=links)

    def score(number: int | None, block: str | None) -> tuple[Found, Table, Table]:
        """A search of the free records, its pairs' probabilities, and all the candidates so far."""
        left, right = linker.free_records(links)
        narrowed = search.among(left=left, right=right, block=block)
        found = narrowed.near_best() if spec.threshold is None else narrowed.everything()
        scored = probabilities(engine, between_people(engine, scorer.data, found.pairs, decisions), model, scorer.prior)
        return found, scored, linker.candidates(scored, number, candidates, links)

    searches, counts = [], []
    for number, block in enumerate(linker.blocks, 1):
        report(f"Searching and scoring, pass {number}" if spec.passes else "Searching and scoring")
        found, scored, candidates = score(number, block)
        before = links.size if links else 0
        links = linker.by_pass(links, scored, number)
        searches.append(found)
        as_written = spec.passes[number - 1].block if block else None
        counts.append(PassCount(as_written, found.pairs.size, links.size - before))
    plans = tuple(found.plan for found in searches)
    if not linker.blocks or linker.blocks[-1]:  # no pass has seen all the pairs of the free records
        report("Counting the matches that were left")
        found, _, candidates = score(None, None)
        searches = searches or [found]
    assert links and candidates  # the deterministic method has rules, and any other has a pass

    worst = max(searches, key=lambda found: found.unseen.shares.sum())
    sizes = scorer.data.sizes
    unseen_matches = model.expected_matches(*sizes) * worst.unseen.shares.sum()
    room_for_matches = model.relation.most_matches(*sizes) - links.size
    return Outcome(
        links=links,
        candidates=candidates,
        unlinked=linker.unlinked(links, candidates),
        decisions=decisions,
        decided=decided,
        rules=by_rule,
        passes=tuple(counts),
        plans=plans,
        floor=worst.floor / BIT,
        exact=all(found.exact for found in searches),
        outside=float(min(unseen_matches, room_for_matches)),
    )


def between_people(engine: Builder, data: PreparedTables, pairs: Table, decisions: Table) -> Table:
    """Two people weigh as their best pair of records, so an old address or an alias still links."""
    if not data.people:
        return pairs
    return engine.table("stages/resolve/between_people", people=data.people, pairs=pairs, decisions=decisions)


def on_people(engine: Builder, data: PreparedTables, rules: Rules) -> Rules:
    def records(side: str, own: Table) -> Table:
        if side not in data.people:
            return own
        return engine.table("stages/resolve/rule_people", side=side, records=own, people=data.people[side])

    return dataclasses.replace(rules, left=records("left", rules.left), right=records("right", rules.right))


def _certain_links(
    engine: Engine, linker: Linker, rules: Rules | None, decisions: Table
) -> tuple[Table, int, tuple[RuleCount, ...]]:
    """The links that come before any pass, how many of them the decisions made, and how many each rule."""
    settled = linker.by_decisions(decisions)
    decided = settled.size
    counts = []
    if rules:
        for rank, rule in enumerate(rules.ranked, 1):
            _check_rule(engine, linker.scorer, settled, rules, rank)
            before = settled.size
            settled = linker.by_rule(settled, rules, rank, decisions)
            counts.append(RuleCount(rule.text, settled.size - before))
    return linker.as_links(settled), decided, tuple(counts)


def _check_rule(engine: Engine, scorer: Scorer, settled: Table, rules: Rules, rank: int) -> None:
    """Refuse a join that would be over the search's budget, before it runs."""
    rule, exclusive = rules.ranked[rank - 1], scorer.model.relation.is_exclusive
    rows = engine.rows("stages/resolve/rule_pairs", settled=settled, rules=rules, rule=rule, exclusive=exclusive)
    if (pairs := rows[0][0]) > pair_budget(scorer.data, scorer.model).most:
        raise InputError(
            f"rule {rank}: {pairs:,.0f} pairs agree on its columns, far too many to tell people apart."
            " Add a column to its `agree`."
        )
