"""Choose the fields of two input tables, and encode their records."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.levels import likeness
from linkdb.model.model import Field, Model
from linkdb.model.spec import FieldSpec, Ids, Spec, Spelling
from linkdb.stages.prepare.fields import Coded, commonest, encode, source_sql
from linkdb.stages.prepare.flags import flagged, is_flag
from linkdb.stages.prepare.ids import find_id
from linkdb.stages.prepare.pairing import pair_columns
from linkdb.stages.prepare.parts import find_parts, without_parts
from linkdb.stages.prepare.tables import PreparedTables, coded_records, id_table
from linkdb.stages.read import InputTable
lazy from linkdb.stages.prepare.expressions import blocks_sql


def encode_records(
    engine: Engine,
    left: InputTable,
    other: InputTable | None,
    spec: Spec,
    model: Model | None,
    placeholders: Mapping[str, tuple[str, ...]],
    with_id: bool = False,
    without: Collection[str] = (),
) -> PreparedTables:
    """Each field's `placeholders` count as missing. If `with_id`, the id column is a field too.

    The fields `without` are left out. With no `other` table, the caller must make the right records from the left.
    """
    right, tables = other or dataclasses.replace(left, side="right"), (left, other) if other else (left,)
    listed = _fields_of(model, spec) if model else spec
    ids = Ids(*engine.each(lambda pair: _id(engine, *pair, listed), [(left, right), (right, left)]))
    wanted, unpaired = pair_columns(left, right, Ids() if with_id else ids, listed)
    wanted = {name: asked for name, asked in wanted.items() if name not in without}
    coded, unused = _encode_all(engine, tables, wanted, spec, model, placeholders)
    if not coded:
        reasons = "; ".join(f"{name} is {unused[name]}" for name in wanted)
        raise InputError(f"{left.label} and {right.label} share no usable field: {reasons}. Add a field that varies.")

    fields = tuple(each.field for each in coded)
    blocks, own_levels, block_columns = _conditions(engine, left, right, spec, model.fields if model else fields)
    codes = {each.codes: each.encoding for each in coded}
    records = engine.each(lambda table: coded_records(engine, table, codes, block_columns[table.side]), tables)
    worded = [i for i, each in enumerate(coded) if _has_text(each)]
    vocabularies = engine.each(lambda i: engine.table("stages/prepare/vocabulary", codes=coded[i].codes), worded)
    return PreparedTables(
        left=left,
        right=right,
        ids=ids,
        fields=fields,
        profiles=tuple(each.profile for each in coded),
        encodings=tuple(each.encoding for each in coded),
        left_out=unpaired | unused,
        blocks=blocks,
        own_levels=own_levels,
        block_columns=block_columns,
        left_records=records[0],
        right_records=records[-1],
        left_ids=id_table(engine, "left", left.table, str(ids.left)),
        right_ids=id_table(engine, "right", right.table, str(ids.right)),
        vocabularies=dict(zip(worded, vocabularies, strict=True)),
        counted=records[-1],
    )


def _encode_all(
    engine: Engine,
    tables: Sequence[InputTable],
    wanted: Mapping[str, FieldSpec],
    spec: Spec,
    model: Model | None,
    placeholders: Mapping[str, tuple[str, ...]],
) -> tuple[list[Coded], dict[str, str]]:
    """The fields that can tell records apart, and why the others cannot."""
    wanted = {name: spec.spelled(asked) for name, asked in wanted.items()}
    given = {name: source_sql(engine, tables, name, asked) for name, asked in wanted.items()}
    parts, spent = ({f.name: f.without for f in model.fields}, set()) if model else find_parts(engine, given)
    names = [name for name in wanted if name not in spent]

    def code(name: str, asked: FieldSpec) -> Coded:
        sql = without_parts(given, name, parts.get(name, ()))
        dummies = tuple(value for value in placeholders.get(name, ()) if not asked.keeps(value))
        emptied = replace(asked, missing=(*asked.missing, *dummies))
        if asked.flag:
            sql, emptied = flagged(sql), replace(emptied, kind="category")
        coded = encode(engine, name, emptied, sql, labelled=(model or spec).method == "blake")
        if is_flag(engine, coded, asked, sql):
            return code(name, replace(asked, flag=True))
        field = replace(coded.field, spelling=Spelling(**asked.said), placeholders=dummies)
        common = () if model else commonest(engine, coded.codes, field.kind)
        return coded._replace(field=field, profile=dataclasses.replace(coded.profile, commonest=common))

    coded = engine.each(lambda name: code(name, wanted[name]), names)
    useless = {f.name: p.useless for f, p, *_ in coded if p.useless and not model and not (f.fixed_m and f.fixed_u)}
    without = {name: tuple(part for part in parts.get(name, ()) if part not in useless) for name in names}
    useful = [
        each._replace(field=replace(each.field, without=without[each.field.name]))
        for each in coded
        if each.field.name not in useless
    ]
    return useful, {name: f"built from {' and '.join(parts[name])}" for name in spent} | useless


def _has_text(coded: Coded) -> bool:
    return coded.profile.form == "text" and (coded.field.kind != "category" or bool(coded.field.alike))


def _fields_of(model: Model, spec: Spec) -> Spec:
    """A spec that lists the model's fields. The user's spec may say where these tables keep them."""
    fields = {}
    for field in model.fields:
        if spec.fields and field.name not in spec.fields:
            raise InputError(f"The model compares {field.name}, which is not a listed field. List it, or list none.")
        asked = spec.fields.get(field.name, FieldSpec())
        said = field.spelling.said | spec.said | asked.said
        fields[field.name] = FieldSpec(
            asked.left or field.left,
            asked.right or field.right,
            field.kind,
            levels=field.alike,
            flag=field.flag,
            **said,
        )
    return Spec(id=spec.id, fields=fields)


def _id(engine: Engine, table: InputTable, other: InputTable, spec: Spec) -> str:
    columns = (table.column(getattr(field, table.side) or name) for name, field in spec.fields.items())
    return find_id(engine, table, other, getattr(spec.ids, table.side), set(filter(None, columns)))


def _conditions(
    engine: Engine, left: InputTable, right: InputTable, spec: Spec, fields: Sequence[Field]
) -> tuple[tuple[str | None, ...], dict[str, str], dict[str, list[str]]]:
    """Each pass's block, the SQL for each of the user's own levels, and the columns that they read on each side."""
    passes = {f"pass {n}": each.block for n, each in enumerate(spec.passes, 1)}
    likes = ((f"field {f.name}, level {n}", likeness(text)) for f in fields for n, text in enumerate(f.alike, 1))
    own = {where: str(like.argument) for where, like in likes if like.test == "sql"}
    if not passes and not own:
        return (None,), {}, {"left": [], "right": []}
    sources = {field.name: FieldSpec(field.left, field.right, **field.spelling.said) for field in fields}
    checked, columns = blocks_sql(engine, left, right, replace(spec, fields=sources), passes | own)
    return (
        checked[: len(passes)] or (None,),
        dict(zip(own.values(), map(str, checked[len(passes) :]), strict=True)),
        columns,
    )
