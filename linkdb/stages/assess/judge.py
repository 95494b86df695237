"""Links that rules or Blake's weights made are judged by the default model's probabilities over all pairs."""

from dataclasses import dataclass

from msgspec.structs import replace

from linkdb.stages.assess.unnoticed import unnoticed_matches
from linkdb.engines import Engine
from linkdb.stages.fit import Check, Fitted, fit_link
from linkdb.stages.prepare import PreparedTables, prepare
from linkdb.stages.score.probabilities import add_probabilities, expected_matches, most_matches, prior_bits
from linkdb.stages.search import Search
from linkdb.model.spec import FieldSpec, Spec


@dataclass(frozen=True)
class Judge:
    """The matches that the judging model expects beyond the pairs of the table `judged`."""

    outside: float
    """All those outside its search."""
    over_budget: float
    """Those among them that an exact search would have found."""
    unnoticed: float
    """Those that it could not rule out, were it to find none."""
    check: Check


def fit_judge(engine: Engine, data: PreparedTables, spec: Spec) -> tuple[PreparedTables, Judge | None]:
    """Fit the default model and make `judged`, unless the linking model will be that model. Also returns the records.

    The judge's fields overwrite the prepared records, so this comes before the linking model's fit.
    """
    fields = spec.fields or {field.name: FieldSpec(field.left, field.right) for field in data.fields}
    added = _rule_columns(data, spec, fields)
    if spec.method == "blake":
        # A field that does not vary can be compared only by its fixed m and u.
        varied = {field.name for field, profile in zip(data.fields, data.profiles, strict=True) if not profile.useless}
        fields = {name: replace(field, m=None, u=None) if name in varied else field for name, field in fields.items()}
    elif not added:
        return data, None
    default = replace(spec, id=data.ids, fields=fields | added, method=None, passes=())
    judge = judge_pairs(engine, fit_link(engine, prepare(engine, data.left, data.right, default), default), spec)
    return prepare(engine, data.left, data.right, spec), judge


def judge_pairs(engine: Engine, fitted: Fitted, spec: Spec) -> Judge:
    """Make `judged`: the model's probabilities with no rule, block or threshold, given a reviewer's decisions."""
    data, model, check = fitted
    left, right, sizes = "left_undecided", "right_records", (data.left.rows, data.right.rows)
    engine.view("stages/assess/undecided", left, side="left", records="left_weights")
    if model.relation == "one-to-one":
        engine.view("stages/assess/undecided", right := "right_undecided", side="right", records="right_records")
    search = Search.usual(engine, data, model, spec, left=left, right=right, ruled=True)
    unseen = search.near_best().unseen
    add_probabilities(engine, "pairs", model, prior_bits(model, *sizes))
    engine.table("stages/assess/judged")
    engine.drop("pairs", "probabilities")

    matches, room = expected_matches(model, *sizes), most_matches(model, *sizes) - engine.rows("stages/assess/matches")[0][0]
    outside = min(matches * unseen.shares.sum(), max(room, 0))
    over_budget = min(matches * unseen.shares[unseen.weights >= search.floor].sum(), outside)
    return Judge(float(outside), float(over_budget), unnoticed_matches(data, model, search.matches), check)


def judged_errors(engine: Engine, judge: Judge) -> tuple[int, float, float, float]:
    """The links, the expected false and missed links, and the false links expected of the rules."""
    links, false, missed, by_rules, unreached, unreached_by_rules = engine.rows("stages/assess/judged_errors")[0]
    # A link that the judge's search did not reach is false, unless it is one of the matches that the budget cost.
    found = min(unreached, judge.over_budget)
    found_by_rules = found * unreached_by_rules / max(unreached, 1)
    return links, false - found, missed + judge.outside - found, by_rules - found_by_rules


def _rule_columns(data: PreparedTables, spec: Spec, fields: dict[str, FieldSpec]) -> dict[str, FieldSpec]:
    """The columns that the rules agree on, and that no field compares."""
    compared = {data.left.column(field.left or name) for name, field in fields.items()}
    named = {data.left.column(name): name for rule in spec.rules for name in rule.agree if name not in fields}
    return {name: FieldSpec() for column, name in named.items() if column not in compared}
