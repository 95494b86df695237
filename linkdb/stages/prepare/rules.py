"""Deterministic rules, as tables of coded columns and SQL on those."""

from dataclasses import dataclass

from linkdb.engines import Engine, Table
from linkdb.model.spec import Spec
from linkdb.stages.prepare.encoding import Encoding, ValueSql
from linkdb.stages.prepare.fields import encode, source_sql
from linkdb.stages.prepare.tables import coded_records
from linkdb.stages.read import InputTable
lazy from linkdb.stages.prepare.expressions import blocks_sql


@dataclass(frozen=True)
class RuleJoin:
    """A rule's pairs agree on the columns `l{k}` and `r{k}` for each k of `keys`, and meet its `condition`."""

    text: str
    keys: tuple[int, ...]
    condition: str | None


@dataclass(frozen=True)
class Rules:
    ranked: tuple[RuleJoin, ...]
    left: Table
    right: Table
    """The records, with the columns that the rules name."""
    encodings: tuple[Encoding, ...]
    block_columns: dict[str, list[ValueSql]]


def prepare_rules(engine: Engine, left: InputTable, right: InputTable, spec: Spec) -> Rules | None:
    """What a rule names is read as a field is, whether or not it is one."""
    if not spec.rules:
        return None
    names = list(dict.fromkeys(name for rule in spec.rules for name in rule.agree))
    codes = {}
    for name in names:
        field_spec = spec.with_spelling(spec.field(name))
        coded = encode(engine, name, field_spec, source_sql(engine, (left, right), name, field_spec))
        codes[coded.codes] = coded.encoding
    conditions = {f"rule {rank}": rule.where for rank, rule in enumerate(spec.rules, 1)}
    checked, columns = blocks_sql(engine, left, right, spec, conditions)
    ranked = tuple(
        RuleJoin(", ".join(rule.agree) + (", and a condition" if sql else ""), tuple(map(names.index, rule.agree)), sql)
        for rule, sql in zip(spec.rules, checked, strict=True)
    )
    left_keys, right_keys = (coded_records(engine, table, codes, columns[table.side]) for table in (left, right))
    return Rules(ranked, left_keys, right_keys, tuple(codes.values()), columns)
