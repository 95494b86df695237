"""Which records of one table are one person's."""

import dataclasses
from collections.abc import Collection

from msgspec.structs import replace

from linkdb.engines import Builder, Engine, Table
from linkdb.errors import InputError
from linkdb.model.model import Model
from linkdb.model.relation import REPEATING
from linkdb.model.spec import FieldSpec, Spec
from linkdb.stages.cluster import find_clusters, prepare_duplicates
from linkdb.stages.fit import Start, fit, rough_fit
from linkdb.stages.fit.repeats import repeating_sides
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.prepare.encoding import Encoding
from linkdb.stages.prepare.fields import Coded, encode, source_sql
from linkdb.stages.prepare.pairing import MAX_FIELDS
from linkdb.stages.prepare.tables import coded_records
from linkdb.stages.read import InputTable


def repeating(engine: Engine, start: Start, spec: Spec, saved: Model | None, seem_single: bool) -> list[str]:
    """The sides to cluster: by the spec, or else by the saved model, or else by what the tables show.

    They `seem_single` if the pairing of their columns has already looked, and found no repeats.
    """
    named = [side for side in start.data.sides if _entity(start.data, side, spec)]
    if spec.entity and not named:
        raise start.data.left.no_column(str(spec.entities.left or spec.entities.right), "Correct `entity` in the spec.")
    if spec.relation:
        sides: Collection[str] = REPEATING[spec.relation]
    elif saved:
        sides = saved.repeats
    elif seem_single or spec.method not in (None, "auto"):
        sides = ()
    else:
        sides = repeating_sides(engine, start)
    return [side for side in start.data.sides if side in (*sides, *named)]


def find_people(engine: Engine, data: PreparedTables, side: str, spec: Spec) -> Table:
    """Each record's person, who is known by the record with the first id, and its chance of belonging there."""
    table = data.left if side == "left" else data.right
    if column := _entity(data, side, spec):
        coded = _coded_entity(engine, table, column, spec)
        return by_entity(engine, data, side, coded_records(engine, table, {coded.codes: coded.encoding}, []))
    members = _by_clustering(engine, data, table, spec)
    return engine.table("stages/people/people", side=side, members=members, ids=data.ids_of(side))


def by_entity(engine: Builder, data: PreparedTables, side: str, records: Table) -> Table:
    """The `records` have the entity as their one field."""
    members = engine.table("stages/people/by_entity", side=side, records=records)
    return engine.table("stages/people/people", side=side, members=members, ids=data.ids_of(side))


def entity_encodings(engine: Engine, data: PreparedTables, spec: Spec) -> dict[str, Encoding]:
    """For each side that has one."""
    columns = {table: _entity(data, table.side, spec) for table in (data.left, data.right)}
    return {table.side: _coded_entity(engine, table, name, spec).encoding for table, name in columns.items() if name}


def stored_people(engine: Engine, data: PreparedTables, sides: Collection[str]) -> PreparedTables:
    """With the people of a finished run, from its table `clusters`."""
    return data.with_people(
        engine, {side: engine.table("stages/people/stored", side=side, ids=data.ids_of(side)) for side in sides}
    )


def _entity(data: PreparedTables, side: str, spec: Spec) -> str | None:
    """One name is for whichever tables have it."""
    table, name = data.left if side == "left" else data.right, getattr(spec.entities, side)
    if name and not table.column(name) and not isinstance(spec.entity, str):
        raise table.no_column(name, "Correct `entity` in the spec.")
    return table.column(name) if name else None


def _coded_entity(engine: Engine, table: InputTable, column: str, spec: Spec) -> Coded:
    field_spec = spec.with_spelling(FieldSpec(column, column, kind="category"))
    return encode(engine, column, field_spec, source_sql(engine, [table], column, field_spec))


def _by_clustering(engine: Engine, data: PreparedTables, table: InputTable, spec: Spec) -> Table:
    """As `dedupe` would. The table's other columns count too, since one may be its own number for a patient."""
    side, id = table.side, getattr(data.ids, table.side)
    fields: dict[str, tuple[str, FieldSpec]] = {}
    for field in data.fields:
        spelling = field.spelling.spelling_options
        spelling.update(left_codes=field.spelling.codes(side), right_codes={})
        if isinstance(field.spelling.dates, tuple):
            spelling["dates"] = field.spelling.dates[side == "right"]
        role, exclusive = None if field.role == "none" else field.role, spec.field(field.name).exclusive
        fields.setdefault(
            getattr(field, side),
            (field.name, FieldSpec(getattr(field, side), role=role, exclusive=exclusive, **spelling)),
        )
    read = {column for encoding in data.encodings for column in encoding.source.sql[side].columns}
    others = [name for name in table.types if name != id and name not in read and name not in spec.drop]
    own = Spec(id=id, fields=dict(fields.values()), seed=spec.seed, missing=spec.missing)
    wider = replace(own, fields={name: FieldSpec() for name in others[: MAX_FIELDS // 4]} | own.fields)

    def start(asked: Spec, without: Collection[str] = ()) -> Start:
        return prepare_duplicates(engine, dataclasses.replace(table, side="left"), asked, None, without)

    try:
        asked, first = wider, start(wider)
    except InputError:  # a column that nobody asked for must not stop the run
        asked, first = own, start(own)
    fitted = fit(engine, rough_fit(engine, first, asked), asked, lambda without: start(asked, without))
    return find_clusters(engine, fitted.scorer, asked, engine.table("stages/resolve/no_decisions")).members
