"""Links that rules or Blake's weights made are judged by the default model's probabilities over all pairs."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.model.spec import FieldSpec, Spec
from linkdb.stages.assess.unnoticed import unnoticed_matches
from linkdb.stages.fit import Check, Fitted, fit_link
from linkdb.stages.prepare import PreparedTables, prepare
from linkdb.stages.resolve.passes import between_people
from linkdb.stages.score.probabilities import probabilities
from linkdb.stages.search import Search


class Errors(NamedTuple):
    """The links, and the errors that are expected of them."""

    links: int
    false: float
    missed: float
    false_by_rules: float = 0.0


@dataclass(frozen=True)
class Judge:
    pairs: Table
    """The judging model's candidates, with their probabilities."""
    outside: float
    """The matches that it expects outside its search."""
    over_budget: float
    """Those among them that an exact search would have found."""
    unnoticed: float
    """Those that it could not rule out, were it to find none."""
    check: Check


def judging_model(engine: Engine, data: PreparedTables, spec: Spec) -> Fitted | None:
    """The default model, on the fields and the rules' columns. None if the linking model is that model."""
    fields = {
        field.name: spec.named_fields.get(field.name, FieldSpec(field.left, field.right)) for field in data.fields
    }
    added = _rule_columns(data, spec, fields)
    if spec.method == "blake":
        # A field that does not vary can be compared only by its fixed m and u.
        varied = {field.name for field, profile in zip(data.fields, data.profiles, strict=True) if not profile.useless}
        fields = {name: replace(field, m=None, u=None) if name in varied else field for name, field in fields.items()}
    elif not added:
        return None
    default = replace(spec, id=data.ids, fields=fields | added, add={}, drop=(), method=None, passes=())
    return fit_link(engine, prepare(engine, data.left, data.right, default), default)


def judge_pairs(engine: Engine, fitted: Fitted, spec: Spec, decisions: Table) -> Judge:
    """The model's probabilities with no rule, block or threshold, given a reviewer's decisions."""
    scorer, model = fitted.scorer, fitted.scorer.model
    free = {"left": scorer.left, "right": scorer.right}
    for side in model.relation.limited_sides:
        free[side] = engine.view("stages/assess/undecided", side=side, records=free[side], decisions=decisions)
    search = Search.of_all_pairs(engine, scorer, spec).among(**free, decisions=decisions)
    found = search.near_best()
    scored = probabilities(engine, between_people(engine, scorer.data, found.pairs, decisions), model, scorer.prior)
    pairs = engine.table("stages/assess/judged", scored=scored, decisions=decisions)

    sizes = scorer.data.sizes
    unseen = found.unseen
    matches = model.expected_matches(*sizes)
    room = model.relation.most_matches(*sizes) - engine.rows("stages/assess/matches", judged=pairs)[0][0]
    outside = min(matches * unseen.shares.sum(), max(room, 0))
    over_budget = min(matches * unseen.shares[unseen.weights >= search.floor].sum(), outside)
    return Judge(pairs, float(outside), float(over_budget), unnoticed_matches(scorer, search.matches), fitted.check)


def judged_errors(engine: Engine, judge: Judge, links: Table) -> Errors:
    row = engine.rows("stages/assess/judged_errors", links=links, judged=judge.pairs)[0]
    count, false, missed, by_rules, unreached, unreached_by_rules = row
    # A link that the judge's search did not reach is false, unless it is one of the matches that the budget cost.
    found = min(unreached, judge.over_budget)
    found_by_rules = found * unreached_by_rules / max(unreached, 1)
    return Errors(count, false - found, missed + judge.outside - found, by_rules - found_by_rules)


def _rule_columns(data: PreparedTables, spec: Spec, fields: dict[str, FieldSpec]) -> dict[str, FieldSpec]:
    """The columns that the rules agree on, and that no field compares."""
    compared = {data.left.column(field.left or name) for name, field in fields.items()}
    named = {data.left.column(name): name for rule in spec.rules for name in rule.agree if name not in fields}
    return {name: FieldSpec() for column, name in named.items() if column not in compared}
