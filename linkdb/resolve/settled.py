"""The links that come before any pass: those that a reviewer decided, then those that the rules find."""

from linkdb.engine import Engine
from linkdb.errors import InputError
from linkdb.model import Model, ModelRelation
from linkdb.prepare import Data, Join
from linkdb.read import Table
from linkdb.score.weights import scoring
from linkdb.search import pair_budget
from linkdb.spec import Value

COLUMNS = ("left_id", "right_id", "decision")


class RuleCount(Value, frozen=True):
    rule: str
    links: int


def take_decisions(engine: Engine, table: Table | None, relation: ModelRelation) -> int:
    """Make `rulings`, the pairs that were decided either way, and return how many there are."""
    if not table:
        return engine.table("resolve/no_rulings", "rulings")
    check_decisions(engine, table, relation)
    return engine.table("resolve/rulings")


def check_decisions(engine: Engine, table: Table, relation: ModelRelation) -> None:
    remedy = "Save the file from `linkdb review`, or give it the columns left_id, right_id and decision."
    if lacking := [name for name in COLUMNS if not table.column(name)]:
        raise table.no_column(lacking[0], remedy)
    for fault, example in engine.rows("resolve/ruling_faults", relation=relation):
        raise InputError(f"{table.label}: {fault.format(example)}. Mend or remove that decision.")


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
