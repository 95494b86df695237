"""The links that come before any pass: those that a reviewer decided, then those that the rules find."""

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.model import Model
from linkdb.stages.prepare import PreparedTables, Join
from linkdb.stages.score.weights import scoring
from linkdb.stages.search import pair_budget
from linkdb.model.spec import Value


class RuleCount(Value, frozen=True):
    rule: str
    links: int


def settle(engine: Engine, data: PreparedTables, model: Model, rules: tuple[Join, ...]) -> tuple[int, tuple[RuleCount, ...]]:
    """Start `decided` and `considered` with these links. Returns how many the decisions made, and each rule."""
    total = by_decision = engine.table("stages/resolve/ruled_matches", "settled")
    counts = []
    for rank, rule in enumerate(rules, 1):
        values = {"rule": rule, "exclusive": model.relation == "one-to-one"}
        if (pairs := engine.rows("stages/resolve/rule_pairs", **values)[0][0]) > pair_budget(data, model).most:
            raise InputError(
                f"rule {rank}: {pairs:,.0f} pairs agree on its columns, far too many to tell people apart."
                " Add a column to its `agree`."
            )
        total, before = engine.table("stages/resolve/settled", rank=rank, **values), total
        counts.append(RuleCount(rule.text, total - before))
    engine.table("stages/resolve/sure", "decided", pairs="settled", **scoring(model, data))
    engine.table("stages/resolve/sure_pairs", "considered")
    engine.drop("settled", "left_keys", "right_keys")
    return by_decision, tuple(counts)
