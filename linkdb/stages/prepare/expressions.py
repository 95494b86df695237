"""The user's own SQL: one scalar expression over a table's columns, or over both tables' in a block."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import duckdb
import sqlglot
from msgspec.structs import replace
from sqlglot import exp

from linkdb.engines import Engine
from linkdb.engines.templates import name
from linkdb.errors import InputError, cause
from linkdb.model.spec import FieldSpec, Spec
from linkdb.stages.prepare.encoding import ValueSql
from linkdb.stages.prepare.scalar import parse_scalar
from linkdb.stages.prepare.typed import typed_column
from linkdb.stages.read import InputTable

Typed = Literal["dates", "numbers", None, "numbers among strays"]
"""What text columns may be taken as, at most."""
ATTEMPTS: tuple[Typed, ...] = ("dates", "numbers", None)
FIELD_ATTEMPTS: tuple[Typed, ...] = (*ATTEMPTS, "numbers among strays")
"""In a field a stray costs one value. In a block it would rule a record out."""


@dataclass
class BlockColumns:
    """What blocks read from one side. Entry k becomes that side's record column `{side}_block{k}`."""

    table: InputTable
    spec: Spec
    expressions: list[ValueSql]


def field_sql(engine: Engine, table: InputTable, text: str, where: str, field_spec: FieldSpec) -> ValueSql:
    """SQL for a field's value on one side. Its codes are those of that value, and not of the columns."""
    field_spec = replace(field_spec, left_codes={}, right_codes={})

    def build(typed: Typed) -> ValueSql:
        tree = parse_scalar(text, where)
        names = dict.fromkeys(column.name for column in tree.find_all(exp.Column))
        columns = {written: _column_sql(engine, table, written, where, typed, field_spec) for written in names}
        sql = ValueSql.built_on(columns.values(), _replace_columns(tree, lambda column: columns[column.name]))
        sql = _for_engine(engine, table, sql)
        engine.rows("stages/prepare/expression_check", expression=sql, rows=table.table)
        return sql

    return _typed_or_text(build, text, where, FIELD_ATTEMPTS)


def columns_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column.name for column in parse_scalar(text, "the spec").find_all(exp.Column)))


def blocks_sql(
    engine: Engine, left: InputTable, right: InputTable, spec: Spec, blocks: Mapping[str, str | None]
) -> tuple[tuple[str | None, ...], dict[str, list[ValueSql]]]:
    """SQL for each block, by where the spec has it, and the record columns that they read on each side."""
    sides = {table.side[0]: BlockColumns(table, spec, []) for table in (left, right)}
    checked = tuple(_block_sql(engine, sides, text, where) if text else None for where, text in blocks.items())
    return checked, {side.table.side: side.expressions for side in sides.values()}


def _block_sql(engine: Engine, sides: Mapping[str, BlockColumns], text: str, where: str) -> str:
    """SQL for a block, over the record columns that this adds to `sides`. A name is a field, or else a column."""

    def build(typed: Typed) -> str:
        added: dict[str, list[ValueSql]] = {alias: [] for alias in sides}

        def record_column(column: exp.Column) -> str:
            if (alias := column.table.lower()) not in sides:
                raise InputError(f"{where}: write l.{column.name} or r.{column.name}, to say which table is meant.")
            side = sides[alias]
            field_spec = side.spec.with_spelling(side.spec.field(column.name))
            source = getattr(field_spec, side.table.side) or column.name
            if source == column.name or side.table.column(source):
                value = _column_sql(engine, side.table, source, where, typed, field_spec)
                added[alias].append(_for_engine(engine, side.table, value))
            else:
                added[alias].append(field_sql(engine, side.table, source, where, field_spec))
            return f"{side.table.side}_block{len(side.expressions) + len(added[alias]) - 1}"

        sql = _replace_columns(parse_scalar(text, where), record_column)
        columns = {side.table.side: side.expressions + added[alias] for alias, side in sides.items()}
        named = {f"{side}_block{k}": value for side, values in columns.items() for k, value in enumerate(values)}
        sql = engine.condition(sql, named)
        inputs = {side.table.side: side.table.table for side in sides.values()}
        engine.rows("stages/prepare/block_check", block=sql, columns=columns, inputs=inputs)
        for alias, side in sides.items():
            side.expressions += added[alias]
        return sql

    return _typed_or_text(build, text, where, ATTEMPTS)


def _for_engine(engine: Engine, table: InputTable, sql: ValueSql) -> ValueSql:
    return ValueSql.built_on([sql], engine.expression(sql, table.table, table.types))


def _typed_or_text[Sql](build: Callable[[Typed], Sql], text: str, where: str, attempts: Sequence[Typed]) -> Sql:
    """CSV columns are text. `age + 1` means them as numbers and dates, and `substring(code, 1, 2)` as they are."""
    errors: list[Exception] = []
    for typed in attempts:
        try:
            return build(typed)
        except (InputError, duckdb.BinderException, duckdb.ConversionException) as error:
            errors.append(error)
        except duckdb.Error as error:  # no other reading of the columns can mend it
            errors = [error]
            break
    if isinstance(errors[0], InputError):
        raise errors[0]
    raise InputError(f"{where}: cannot compute `{text}`. {cause(errors[0])}.")


def _replace_columns(tree: exp.Expr, sql_for: Callable[[exp.Column], str]) -> str:
    def replaced(node: exp.Expr) -> exp.Expr:
        return sqlglot.parse_one(f"({sql_for(node)})", dialect="duckdb") if isinstance(node, exp.Column) else node

    return f"({tree.transform(replaced).sql('duckdb', comments=False)})"


def _column_sql(
    engine: Engine, table: InputTable, written: str, where: str, typed: Typed, field_spec: FieldSpec
) -> ValueSql:
    if not (column := table.column(written)):
        raise table.no_column(written, f"Correct {where}.")
    if table.types[column] != "VARCHAR" and not field_spec.codes(table.side):
        return ValueSql.of_column(column)
    if typed == "numbers among strays":
        return typed_column(engine, table, column, field_spec, caseless=True, strays=True)[0]
    if typed:
        return typed_column(engine, table, column, field_spec, dates=typed == "dates", caseless=True)[0]
    return ValueSql(f"nullif(trim({name(column)}), '')", [column], {})
