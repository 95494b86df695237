"""Give one file of a `dedupe` the columns and codes that pairings call for."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from linkdb.engines import Engine
from linkdb.engines.templates import name as quoted
from linkdb.errors import InputError
from linkdb.model.pairings import Pairing
from linkdb.model.spec import FieldSpec, Spec
from linkdb.stages.prepare.fields import source_sql
from linkdb.stages.prepare.typed import typed_column
from linkdb.stages.read import InputTable, describe

MIN_LISTED = 0.2
"""A file that has fewer of its values among a column's codes is not the one that those were meant for."""


@dataclass(frozen=True)
class File:
    source: str
    table: InputTable
    aside: tuple[str, ...] = ()
    """The columns that are kept only for the user to look at, since they are compared in another form."""

    def has(self, columns: Sequence[str]) -> bool:
        return all(map(self.table.column, columns))

    def converted(
        self, engine: Engine, side: str, pairings: Sequence[Pairing], spec: Spec, keeps: bool = False
    ) -> Self:
        """With a column for each pairing that reads it, as that side.

        A column that a field takes as it is gets the field's name, and any other that it uses up is set aside. If it
        `keeps` them, only those whose names the fields need are.
        """
        table = dataclasses.replace(self.table, side=side)
        pairings = [pairing for pairing in pairings if any(map(table.column, getattr(pairing, side)))]
        if not pairings:
            return self
        own = {name: quoted(name) for name in table.types}
        if lacking := [name for pairing in pairings for name in getattr(pairing, side) if not table.column(name)]:
            table = _with_columns(engine, table, own | dict.fromkeys(lacking, "cast(null as varchar)"))

        fields = {each.field: _field_sql(engine, table, each.field, spec.with_spelling(each.spec)) for each in pairings}
        displaced = {table.column(name) for name in fields}
        used = set() if keeps else {table.column(name) for each in pairings for name in _used_up(each, side)}
        renamed = {name for name in used | displaced if name and quoted(name) in fields.values()}
        aside = {name: f"{name} in {self.source}" for name in own if name in (used | displaced) - renamed}
        columns = {aside.get(name, name): sql for name, sql in own.items() if name not in renamed} | fields
        table = dataclasses.replace(_with_columns(engine, table, columns), side="left")
        return dataclasses.replace(self, table=table, aside=(*self.aside, *aside.values()))


def _used_up(pairing: Pairing, side: str) -> Sequence[str]:
    """A date beside its year says more than the field does, and so does the date of an age."""
    columns: Sequence[str] = getattr(pairing, side)
    if pairing.form == "date_part" and getattr(pairing.spec, side) != columns[0]:
        return ()
    return columns[:1] if pairing.form == "age" else columns


def _field_sql(engine: Engine, table: InputTable, name: str, field_spec: FieldSpec) -> str:
    (sql,) = source_sql(engine, [table], name, field_spec).values()
    if not field_spec.codes(table.side):
        return sql
    if not (column := table.column(getattr(field_spec, table.side) or name)):
        raise InputError(f"field {name}: in `dedupe`, codes need a column and not SQL. Make it a column instead.")
    translated, _ = typed_column(engine, table, column, field_spec)
    listed, filled = engine.rows("stages/prepare/listed", rows=table.table, listed=translated, value=sql)[0]
    if listed < MIN_LISTED * filled:
        raise InputError(
            f"{table.label}: most values of {column} are not among the codes that the model or spec has for it. Give"
            " the files in the same order as before, or fit a new model."
        )
    return translated


def _with_columns(engine: Engine, table: InputTable, columns: Mapping[str, str]) -> InputTable:
    rows = engine.table("stages/cluster/harmonised", rows=table.table, columns=columns)
    return describe(engine, table.side, table.label, rows, table.sha256)
