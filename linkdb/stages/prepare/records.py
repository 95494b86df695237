"""Choose the fields of two input tables, and encode their records."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from linkdb.engines import Engine, Table
from linkdb.errors import InputError
from linkdb.model.model import Field, Model
from linkdb.model.spec import FieldSpec, Ids, Spec, Spelling
from linkdb.stages.prepare.encoding import ValueSql
from linkdb.stages.prepare.fields import Coded, commonest, encode, source_sql
from linkdb.stages.prepare.flags import flagged, is_flag
from linkdb.stages.prepare.ids import find_ids
from linkdb.stages.prepare.pairing import columns_left_out, fields_to_compare, is_dropped
from linkdb.stages.prepare.parts import find_parts, without_parts
from linkdb.stages.prepare.tables import PreparedTables, coded_records, id_table
from linkdb.stages.read import InputTable
lazy from linkdb.stages.prepare.expressions import blocks_sql

BUILT_FROM = "built from "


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
    right = other or dataclasses.replace(left, side="right")
    tables = (left, other) if other else (left,)
    listed = _fields_of(model, spec) if model else spec
    ids = find_ids(engine, left, right, listed)
    labels = Ids() if with_id else ids
    paired = fields_to_compare(left, right, labels, listed)
    field_specs = {name: spec.with_spelling(field_spec) for name, field_spec in paired.items() if name not in without}
    coded, unused = _encode_all(engine, tables, field_specs, spec, model, placeholders)
    if not coded:
        reasons = "; ".join(f"{name} is {unused[name]}" for name in field_specs)
        raise InputError(f"{left.label} and {right.label} share no usable field: {reasons}. Add a field that varies.")

    fields = tuple(each.field for each in coded)
    blocks, own_levels, block_columns = _conditions(engine, left, right, spec, model.fields if model else fields)
    codes = {each.codes: each.encoding for each in coded}
    records = engine.each(lambda table: coded_records(engine, table, codes, block_columns[table.side]), tables)
    sources = [each.encoding.source.sql for each in coded]
    read = {
        side: {name for sql in sources for name in sql.get(side, sql["left"]).columns} for side in ("left", "right")
    }
    # A category's text is read only by a person index, so it is not stored.
    with_text = [i for i, each in enumerate(coded) if _has_text(each) or (not other and each.profile.form == "text")]

    def vocabulary(i: int) -> Table:
        make = engine.table if _has_text(coded[i]) else engine.view
        return make("stages/prepare/vocabulary", codes=coded[i].codes)

    vocabularies = engine.each(vocabulary, with_text)
    return PreparedTables(
        left=left,
        right=right,
        ids=ids,
        fields=fields,
        profiles=tuple(each.profile for each in coded),
        encodings=tuple(each.encoding for each in coded),
        left_out=columns_left_out(left, right, labels, listed, read) | unused,
        blocks=blocks,
        own_levels=own_levels,
        block_columns=block_columns,
        left_records=records[0],
        right_records=records[-1],
        left_ids=id_table(engine, "left", left.table, str(ids.left)),
        right_ids=id_table(engine, "right", right.table, str(ids.right)),
        vocabularies=dict(zip(with_text, vocabularies, strict=True)),
        counted=records[-1],
    )


def _encode_all(
    engine: Engine,
    tables: Sequence[InputTable],
    field_specs: Mapping[str, FieldSpec],
    spec: Spec,
    model: Model | None,
    placeholders: Mapping[str, tuple[str, ...]],
) -> tuple[list[Coded], dict[str, str]]:
    """The fields that can tell records apart, and why the others cannot."""
    sources = {name: source_sql(engine, tables, name, field_spec) for name, field_spec in field_specs.items()}
    if model:
        parts, redundant = {field.name: field.without for field in model.fields}, set[str]()
    else:
        parts, redundant = find_parts(engine, sources)
    is_blake = (model or spec).method == "blake"

    def encode_one(name: str) -> Coded:
        sql = without_parts(sources, name, parts.get(name, ()))
        coded = _encode_field(engine, name, field_specs[name], sql, placeholders.get(name, ()), labelled=is_blake)
        if model:  # only the search for roles and placeholders needs the commonest values
            return coded
        common = commonest(engine, coded.codes, coded.field.kind)
        return coded._replace(profile=dataclasses.replace(coded.profile, commonest=common))

    coded = engine.each(encode_one, [name for name in field_specs if name not in redundant])
    useless = {} if model else _useless(coded)
    useful = []
    for each in coded:
        if each.field.name not in useless:
            without = tuple(part for part in parts.get(each.field.name, ()) if part not in useless)
            useful.append(each._replace(field=replace(each.field, without=without)))
    return useful, {name: BUILT_FROM + " and ".join(parts[name]) for name in redundant} | useless


def _encode_field(
    engine: Engine,
    name: str,
    field_spec: FieldSpec,
    sql: Mapping[InputTable, ValueSql],
    placeholders: Sequence[str],
    labelled: bool,
) -> Coded:
    """With its placeholders as missing values and, if it is a flag, its blanks as a value."""
    placeholders = tuple(value for value in placeholders if not field_spec.keeps(value))
    as_read = replace(field_spec, missing=(*field_spec.missing, *placeholders))
    if field_spec.flag:
        sql, as_read = flagged(sql), replace(as_read, kind="category")
    coded = encode(engine, name, as_read, sql, labelled)
    if is_flag(engine, coded, field_spec, sql):
        return _encode_field(engine, name, replace(field_spec, flag=True), sql, placeholders, labelled)
    return coded._replace(
        field=replace(coded.field, spelling=Spelling(**field_spec.spelling_options), placeholders=placeholders)
    )


def _useless(coded: Sequence[Coded]) -> dict[str, str]:
    """The fields that cannot tell records apart, and why. One whose m and u are fixed is compared all the same."""
    return {
        each.field.name: each.profile.useless
        for each in coded
        if each.profile.useless and not (each.field.fixed_m and each.field.fixed_u)
    }


def _has_text(coded: Coded) -> bool:
    return coded.profile.form == "text" and (coded.field.kind != "category" or bool(coded.field.alike))


def _fields_of(model: Model, spec: Spec) -> Spec:
    """A spec that lists the model's fields. The user's spec may say where these tables keep them."""
    fields = {}
    for field in model.fields:
        if spec.fields and field.name not in spec.named_fields:
            raise InputError(f"The model compares {field.name}, which is not a listed field. List it, or list none.")
        if is_dropped(field.name, spec):
            raise InputError(f"The model compares {field.name}, so the spec cannot drop it. Fit a new model.")
        field_spec = spec.field(field.name)
        learned = field.spelling.spelling_options
        for side in ("left", "right"):  # codes belong to the column that they were learned on
            if getattr(field_spec, side) not in (None, getattr(field, side)):
                learned.pop(f"{side}_codes", None)
        spelling = learned | spec.spelling_options | field_spec.spelling_options
        fields[field.name] = FieldSpec(
            field_spec.left or field.left,
            field_spec.right or field.right,
            field.kind,
            levels=field.alike,
            flag=field.flag,
            latin=field.latin,
            **spelling,
        )
    return Spec(id=spec.id, fields=fields)


def _conditions(
    engine: Engine, left: InputTable, right: InputTable, spec: Spec, fields: Sequence[Field]
) -> tuple[tuple[str | None, ...], dict[str, str], dict[str, list[ValueSql]]]:
    """Each pass's block, the SQL for each of the user's own levels, and the columns that they read on each side."""
    passes = {f"pass {n}": each.block for n, each in enumerate(spec.passes, 1)}
    own_levels = {
        f"field {field.name}, level {n}": level.condition
        for field in fields
        for n, level in enumerate(field.similarities, 1)
        if level.condition
    }
    if not passes and not own_levels:
        return (None,), {}, {"left": [], "right": []}
    sources = {field.name: FieldSpec(field.left, field.right, **field.spelling.spelling_options) for field in fields}
    checked, columns = blocks_sql(engine, left, right, replace(spec, fields=sources), passes | own_levels)
    blocks, levels = checked[: len(passes)], checked[len(passes) :]
    return blocks or (None,), dict(zip(own_levels.values(), map(str, levels), strict=True)), columns
