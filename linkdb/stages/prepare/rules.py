"""Deterministic rules, as the tables `left_keys` and `right_keys` and SQL on their columns."""

from dataclasses import dataclass

from linkdb.engines import Engine
from linkdb.stages.prepare.fields import encode, source_sql
from linkdb.stages.read import Table
from linkdb.model.spec import FieldSpec, Spec
lazy from linkdb.stages.prepare.expressions import blocks_sql


@dataclass(frozen=True)
class Join:
    """A rule's pairs agree on the columns `l{k}` and `r{k}` for each k of `keys`, and meet its `condition`."""

    text: str
    keys: tuple[int, ...]
    condition: str | None


def prepare_rules(engine: Engine, left: Table, right: Table, spec: Spec) -> tuple[Join, ...]:
    """What a rule names is read as a field is, whether or not it is one."""
    if not spec.rules:
        return ()
    names, sources = list(dict.fromkeys(name for rule in spec.rules for name in rule.agree)), []
    for k, name in enumerate(names):
        wish = spec.spelled(spec.fields.get(name, FieldSpec()))
        encode(engine, k, name, wish, sql := source_sql(engine, (left, right), name, wish))
        sources.append(sql.values())
    conditions = {f"rule {rank}": rule.where for rank, rule in enumerate(spec.rules, 1)}
    checked, columns = blocks_sql(engine, left, right, spec, conditions)
    for side, expressions, extra in zip(("left", "right"), zip(*sources, strict=True), columns, strict=True):
        values = {"expressions": expressions, "block_columns": extra, "codes": range(len(names))}
        engine.table("stages/prepare/records", f"{side}_keys", side=side, **values)
    engine.drop(*(f"codes_{k}" for k in range(len(names))))
    return tuple(
        Join(", ".join(rule.agree) + (", and a condition" if sql else ""), tuple(map(names.index, rule.agree)), sql)
        for rule, sql in zip(spec.rules, checked, strict=True)
    )
