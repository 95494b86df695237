"""Each pass searches, scores and links the records that are still unlinked."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from linkdb.engines import Engine
from linkdb.model.model import Model
from linkdb.stages.prepare import PreparedTables, Join
from linkdb.stages.resolve.settled import RuleCount, settle
from linkdb.stages.score.probabilities import add_probabilities, expected_matches, most_matches, prior_bits
from linkdb.stages.score.weights import BIT
from linkdb.stages.search import Found, Search
from linkdb.model.spec import Spec, Value


class PassCount(Value, frozen=True):
    block: str | None
    candidates: int
    links: int


@dataclass(frozen=True)
class Outcome:
    decided: int
    rules: tuple[RuleCount, ...]
    passes: tuple[PassCount, ...]
    floor: float
    exact: bool
    outside: float
    """The matches that the model puts outside the search."""


def resolve(
    engine: Engine,
    data: PreparedTables,
    model: Model,
    spec: Spec,
    rules: tuple[Join, ...],
    rulings: int,
    report: Callable[[str], None],
    searcher: Callable[[Search], Search] = lambda search: search,
) -> Outcome:
    """Make `decided`, the links, and `considered`, every pair that was scored."""
    prior = prior_bits(model, data.left.rows, data.right.rows)
    floor = None if spec.threshold is None else round(spec.threshold * BIT)
    usual = Search.usual(engine, data, model, spec, floor, ruled=bool(rulings))
    exclusive, by_weight = model.relation == "one-to-one", spec.threshold is not None

    decided, by_rule = settle(engine, data, model, rules) if rules or rulings else (0, ())
    links = decided + sum(rule.links for rule in by_rule)
    first = 0 if rules or rulings else 1

    def consider(number: int | None, block: str | None) -> Found:
        left, right = "left_weights", "right_records"
        if number != first:
            engine.table("stages/resolve/pool", left := "left_pool", side="left", records="left_weights")
            if exclusive:
                engine.view("stages/resolve/pool", right := "right_pool", side="right", records="right_records")
        search = searcher(replace(usual, left=left, right=right, block=block))
        found = search.everything() if by_weight else search.near_best()
        add_probabilities(engine, "pairs", model, prior)
        engine.table("stages/resolve/considered", number=number, first=first)
        return found

    searches, counts, blocks = [], [], () if spec.method == "deterministic" else data.blocks
    for number, block in enumerate(blocks, 1):
        report(f"Searching and scoring, pass {number}" if spec.passes else "Searching and scoring")
        searches.append(consider(number, block))
        engine.table("stages/resolve/ranked", by_weight=by_weight, likely=spec.max_fdr is None or number < len(blocks))
        engine.table("stages/resolve/greedy", exclusive=exclusive)
        if spec.max_fdr is not None:
            engine.table("stages/resolve/affordable", "greedy", rate=spec.max_fdr, number=number, first=first)
        links, before = engine.table("stages/resolve/decided", number=number, first=first), links
        counts.append(PassCount(block and spec.passes[number - 1].block, searches[-1].pairs, links - before))
    if not blocks or blocks[-1]:
        report("Counting the matches that were left")
        rest = consider(None, None)
        searches = searches or [rest]
    engine.drop("pairs", "probabilities", "ranked", "greedy", "left_pool")

    worst, sizes = max(searches, key=lambda found: found.unseen.shares.sum()), (data.left.rows, data.right.rows)
    outside = min(expected_matches(model, *sizes) * worst.unseen.shares.sum(), most_matches(model, *sizes) - links)
    return Outcome(
        decided, by_rule, tuple(counts), worst.floor / BIT, all(found.exact for found in searches), float(outside)
    )
