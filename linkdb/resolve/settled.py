"""The links that come before any pass: those that a reviewer decided, then those that the rules find."""

from linkdb.engine import Engine
from linkdb.errors import InputError
from linkdb.model import Model
from linkdb.prepare import Data, Join
from linkdb.score.weights import scoring
from linkdb.search import pair_budget
from linkdb.spec import Value


class RuleCount(Value, frozen=True):
    rule: str
    links: int


def settle(engine: Engine, data: Data, model: Model, rules: tuple[Join, ...]) -> tuple[int, tuple[RuleCount, ...]]:
    """Start `decided` and `considered` with these links. Returns how many the decisions made, and each rule."""
    total = by_decision = engine.table("resolve/ruled_matches", "settled")
    counts = []
    for rank, rule in enumerate(rules, 1):
        values = {"rule": rule, "exclusive": model.relation == "one-to-one"}
        if (pairs := engine.rows("resolve/rule_pairs", **values)[0][0]) > pair_budget(data, model).most:
            raise InputError(
                f"rule {rank}: {pairs:,.0f} pairs agree on its columns, far too many to tell people apart."
                " Add a column to its `agree`."
            )
        total, before = engine.table("resolve/settled", rank=rank, **values), total
        counts.append(RuleCount(rule.text, total - before))
    engine.table("resolve/sure", "decided", pairs="settled", **scoring(model, data))
    engine.table("resolve/sure_pairs", "considered")
    engine.drop("settled", "left_keys", "right_keys")
    return by_decision, tuple(counts)
