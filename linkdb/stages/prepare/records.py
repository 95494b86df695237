"""From two input tables to `left_records` and `right_records`."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.levels import likeness
from linkdb.model.model import Field, Model
from linkdb.stages.prepare.fields import Profile, commonest, encode, source_sql
from linkdb.stages.prepare.flags import flagged, is_flag
from linkdb.stages.prepare.ids import find_id
from linkdb.stages.prepare.pairing import pair_columns
from linkdb.stages.prepare.parts import find_parts, without_parts
from linkdb.stages.read import Table
from linkdb.model.spec import FieldSpec, Ids, Spec, Spelling
lazy from linkdb.stages.prepare.expressions import blocks_sql


@dataclass(frozen=True)
class PreparedTables:
    """The prepared records. Field i is the column `l{i}` of `left_records`, and `r{i}` of `right_records`."""

    left: Table
    right: Table
    ids: Ids
    fields: tuple[Field, ...]
    profiles: tuple[Profile, ...]
    sources: dict[str, tuple[str, ...]]
    """For each side, the SQL that gives each field's value."""
    left_out: dict[str, str]
    blocks: tuple[str | None, ...]
    """Each pass's block, as SQL on the records' columns."""
    own_levels: dict[str, str]
    """The same for each level that the user wrote in SQL."""
    counted: tuple[str, int]
    """The table of right records that values are counted on, and its size."""
    surplus: int = 0
    """The records in the table `surplus`, which a fit passes over."""

    @property
    def by_values(self) -> list[int]:
        """The fields' positions, from the fewest values up: an order that does not depend on that of the columns."""
        return sorted(
            range(len(self.fields)), key=lambda i: (self.profiles[i].right_distinct, -self.profiles[i].chance)
        )

    @property
    def sides(self) -> list[str]:
        """Those that have records of their own."""
        return ["left"] if self.left.types is self.right.types else ["left", "right"]

    @property
    def cautions(self) -> list[str]:
        return [f"{f.name}: {p.caution}" for f, p in zip(self.fields, self.profiles, strict=True) if p.caution]


class _Coded(NamedTuple):
    """A field whose values are in the table `codes_{number}`."""

    number: int
    field: Field
    profile: Profile
    sources: list[str]
    """Its SQL in each table."""


def encode_records(
    engine: Engine,
    left: Table,
    other: Table | None,
    spec: Spec,
    model: Model | None,
    placeholders: Mapping[str, tuple[str, ...]],
    with_id: bool = False,
    without: Collection[str] = (),
) -> PreparedTables:
    """Each field's `placeholders` count as missing. If `with_id`, the id column is a field too.

    The fields `without` are left out.
    """
    right, tables = other or dataclasses.replace(left, side="right"), (left, other) if other else (left,)
    listed = _fields_of(model, spec) if model else spec
    ids = Ids(*engine.each(lambda pair: _id(engine, *pair, listed), [(left, right), (right, left)]))
    wanted, unpaired = pair_columns(left, right, Ids() if with_id else ids, listed)
    wanted = {name: wish for name, wish in wanted.items() if name not in without}
    coded, unused = _encode_all(engine, tables, wanted, spec, model, placeholders)
    if not coded:
        reasons = "; ".join(f"{name} is {unused[name]}" for name in wanted)
        raise InputError(f"{left.label} and {right.label} share no usable field: {reasons}. Add a field that varies.")

    fields, profiles = tuple(each.field for each in coded), tuple(each.profile for each in coded)
    sources = {side: tuple(each.sources[end] for each in coded) for side, end in (("left", 0), ("right", -1))}
    blocks, own_levels, block_columns = _conditions(engine, left, right, spec, model.fields if model else fields)
    _store(engine, tables, coded, block_columns)
    for side in sources:
        engine.view("stages/prepare/ids", f"{side}_ids", side=side, column=getattr(ids, side))
    engine.drop(*(f"codes_{k}" for k in range(len(wanted))))
    engine.drop(*(f"typos_{i}" for i in range(len(coded))))  # those of any fields that were prepared before
    counted = "right_records", right.rows
    return PreparedTables(left, right, ids, fields, profiles, sources, unpaired | unused, blocks, own_levels, counted)


def _encode_all(
    engine: Engine,
    tables: Sequence[Table],
    wanted: Mapping[str, FieldSpec],
    spec: Spec,
    model: Model | None,
    placeholders: Mapping[str, tuple[str, ...]],
) -> tuple[list[_Coded], dict[str, str]]:
    """The fields that can tell records apart, and why the others cannot."""
    wanted = {name: spec.spelled(wish) for name, wish in wanted.items()}
    given = {name: source_sql(engine, tables, name, wish) for name, wish in wanted.items()}
    parts, spent = ({f.name: f.without for f in model.fields}, set()) if model else find_parts(engine, given)
    names = [name for name in wanted if name not in spent]

    def code(k: int, wish: FieldSpec) -> _Coded:
        sql = without_parts(given, name := names[k], parts.get(name, ()))
        dummies = tuple(value for value in placeholders.get(name, ()) if not wish.keeps(value))
        emptied = replace(wish, missing=(*wish.missing, *dummies))
        if wish.flag:
            sql, emptied = flagged(sql), replace(emptied, kind="category")
        field, profile = encode(engine, k, name, emptied, sql, (model or spec).method == "blake")
        if is_flag(engine, k, wish, sql, profile):
            return code(k, replace(wish, flag=True))
        field = replace(field, spelling=Spelling(**wish.said), placeholders=dummies)
        if not model:
            profile = dataclasses.replace(profile, commonest=commonest(engine, k, field.kind))
        return _Coded(k, field, profile, [*sql.values()])

    coded = engine.each(lambda k: code(k, wanted[names[k]]), range(len(names)))
    useless = {f.name: p.useless for _, f, p, _ in coded if p.useless and not model and not (f.fixed_m and f.fixed_u)}
    without = {name: tuple(part for part in parts.get(name, ()) if part not in useless) for name in names}
    useful = [
        each._replace(field=replace(each.field, without=without[each.field.name]))
        for each in coded
        if each.field.name not in useless
    ]
    return useful, {name: f"built from {' and '.join(parts[name])}" for name in spent} | useless


def _store(engine: Engine, tables: Sequence[Table], coded: Sequence[_Coded], block_columns: list[list[str]]) -> None:
    """Make each table's records and, for each field whose text may be compared, `vocabulary_{i}`."""

    def records(n: int) -> None:
        side, expressions, codes = tables[n].side, [each.sources[n] for each in coded], [each.number for each in coded]
        values = {"expressions": expressions, "codes": codes, "block_columns": block_columns[n]}
        engine.table("stages/prepare/records", f"{side}_records", side=side, **values)

    engine.each(records, range(len(tables)))
    worded = [i for i, (_, f, p, _) in enumerate(coded) if p.form == "text" and (f.kind != "category" or f.alike)]
    engine.each(lambda i: engine.table("stages/prepare/vocabulary", f"vocabulary_{i}", k=coded[i].number), worded)


def _fields_of(model: Model, spec: Spec) -> Spec:
    """A spec that lists the model's fields. The user's spec may say where these tables keep them."""
    fields = {}
    for field in model.fields:
        if spec.fields and field.name not in spec.fields:
            raise InputError(f"The model compares {field.name}, which is not a listed field. List it, or list none.")
        wish = spec.fields.get(field.name, FieldSpec())
        said = field.spelling.said | spec.said | wish.said
        fields[field.name] = FieldSpec(
            wish.left or field.left, wish.right or field.right, field.kind, levels=field.alike, flag=field.flag, **said
        )
    return Spec(id=spec.id, fields=fields)


def _id(engine: Engine, table: Table, other: Table, spec: Spec) -> str:
    columns = (table.column(getattr(field, table.side) or name) for name, field in spec.fields.items())
    return find_id(engine, table, other, getattr(spec.ids, table.side), set(filter(None, columns)))


def _conditions(
    engine: Engine, left: Table, right: Table, spec: Spec, fields: Sequence[Field]
) -> tuple[tuple[str | None, ...], dict[str, str], list[list[str]]]:
    """Each pass's block, the SQL for each of the user's own levels, and the columns that they read on each side."""
    passes = {f"pass {n}": each.block for n, each in enumerate(spec.passes, 1)}
    likes = ((f"field {f.name}, level {n}", likeness(text)) for f in fields for n, text in enumerate(f.alike, 1))
    own = {where: str(like.argument) for where, like in likes if like.test == "sql"}
    if not passes and not own:
        return (None,), {}, [[], []]
    sources = {field.name: FieldSpec(field.left, field.right, **field.spelling.said) for field in fields}
    checked, columns = blocks_sql(engine, left, right, replace(spec, fields=sources), passes | own)
    return (
        checked[: len(passes)] or (None,),
        dict(zip(own.values(), map(str, checked[len(passes) :]), strict=True)),
        columns,
    )
