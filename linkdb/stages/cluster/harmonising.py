"""The files of a `dedupe`, with the same columns and codes. Each is paired with those before it, as `link` would."""

import dataclasses
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.engines.templates import name as quoted
from linkdb.model.model import Model
from linkdb.model.pairings import Pairing
from linkdb.model.spec import KEY, FieldSpec, Ids, Spec
from linkdb.stages.cluster.counting import prepare_duplicates
from linkdb.stages.cluster.stacking import stack
from linkdb.stages.fit import Start
from linkdb.stages.pair import Paired, pair_tables
from linkdb.stages.prepare.fields import source_sql
from linkdb.stages.prepare.ids import find_id
from linkdb.stages.prepare.typed import typed_column
from linkdb.stages.read import InputTable, describe

SET_ASIDE = "compared in another form"
FAR_BELOW_CHANCE = 3
"""In standard deviations."""

Tables = dict[str, InputTable]
"""By source."""


def pair_files(engine: Engine, tables: Tables, spec: Spec, saved: Model | None) -> tuple[InputTable, Paired]:
    """The files as one table. A saved model's pairings apply to the files in their order."""
    if saved:
        for file in range(1, len(tables)):
            tables = _harmonised(engine, tables, file, [each for each in saved.pairings if each.file == file], spec)
    if saved or len(tables) == 1 or not spec.pairs_columns:
        return stack(engine, tables, spec), Paired(spec)
    if _share_their_headers(engine, tables, spec):
        stacked = stack(engine, tables, spec)
        start = prepare_duplicates(engine, stacked, spec, None)
        if not _differ_in_codes(engine, start):
            return stacked, Paired(spec, start=start)

    pairings: list[Pairing] = []
    originals, suggestions = tables, []
    for file in range(1, len(tables)):
        paired = _pair_with_earlier(
            engine, tables, file, replace(spec, drop=(*spec.drop, *_set_aside(tables, originals)))
        )
        found = [replace(each, file=file) for each in paired.pairings if each.form != "previous"]
        tables = _harmonised(engine, tables, file, found, spec)
        pairings += found
        suggestions += paired.suggestions
    aside = _set_aside(tables, originals)
    roles = {each.field: FieldSpec(role=each.spec.role) for each in pairings if each.spec.role}
    roles = {name: own for name, own in roles.items() if any(name in table.types for table in tables.values())}
    resolved = replace(spec, add=roles | spec.add, drop=(*spec.drop, *aside))
    return stack(engine, tables, spec), Paired(
        resolved, tuple(pairings), tuple(suggestions), dict.fromkeys(aside, SET_ASIDE)
    )


def _share_their_headers(engine: Engine, tables: Tables, spec: Spec) -> bool:
    """Each may have its own name for its id."""
    columns = {name for table in tables.values() for name in table.types}
    unshared = {name for name in columns if not all(table.column(name) for table in tables.values())}
    return not unshared or unshared <= {find_id(engine, table, table, spec.ids.left, ()) for table in tables.values()}


def _differ_in_codes(engine: Engine, start: Start) -> bool:
    """Whether two files' values of a field hardly overlap, or agree less among likely duplicates than by chance."""
    data = start.data
    if any(profile.caution == "little_overlap" for profile in data.profiles):
        return True
    counts = engine.arrays("stages/cluster/across_files", data=data, witnesses=start.witnesses.pairs)
    for i, profile in enumerate(data.profiles):
        expected = counts[f"compared{i}"] * profile.u
        if (counts[f"agreeing{i}"] < expected - FAR_BELOW_CHANCE * (expected * (1 - profile.u)) ** 0.5).any():
            return True
    return False


def _pair_with_earlier(engine: Engine, tables: Tables, file: int, spec: Spec) -> Paired:
    *earlier, (_, table) = list(tables.items())[: file + 1]
    left = stack(engine, dict(earlier), spec)
    left_id = KEY if file > 1 else find_id(engine, left, left, spec.ids.left, ())
    ids = Ids(left_id, find_id(engine, table, table, spec.ids.left, ()))
    dropped = (*spec.drop, *spec.add, *(name for name in (ids.left, ids.right) if name))
    asked = Spec(id=ids, drop=dropped, relation="many-to-one", seed=spec.seed, **spec.spelling_options)
    return pair_tables(engine, left, dataclasses.replace(table, side="right"), asked)


def _harmonised(engine: Engine, tables: Tables, file: int, pairings: Sequence[Pairing], spec: Spec) -> Tables:
    sides = ["left"] * file + ["right"]
    changed = {
        source: _with_fields(engine, dataclasses.replace(table, side=side), source, pairings, spec)
        for (source, table), side in zip(tables.items(), sides, strict=False)
    }
    return tables | changed


def _with_fields(engine: Engine, table: InputTable, source: str, pairings: Sequence[Pairing], spec: Spec) -> InputTable:
    """A column that a field takes as it is gets the field's name. Any other that it uses or displaces is set aside."""
    pairings = [pairing for pairing in pairings if any(map(table.column, getattr(pairing, table.side)))]
    if not pairings:
        return dataclasses.replace(table, side="left")
    own = {name: quoted(name) for name in table.types}
    if lacking := [name for pairing in pairings for name in getattr(pairing, table.side) if not table.column(name)]:
        table = _with_columns(engine, table, own | dict.fromkeys(lacking, "cast(null as varchar)"))
    fields: dict[str, str] = {}
    renamed, used = set(), set()
    for pairing in pairings:
        columns = [str(table.column(name)) for name in getattr(pairing, table.side)]
        field_spec = spec.with_spelling(pairing.spec)
        (sql,) = source_sql(engine, [table], pairing.field, field_spec).values()
        if field_spec.codes(table.side):
            sql, _ = typed_column(engine, table, columns[0], field_spec)
        fields[pairing.field] = sql
        renamed |= {column for column in columns if sql == quoted(column)}
        # The date of an age, or a date beside its year, says more than the field does.
        used |= {*columns[: {"age": 1, "date_part": 0}.get(pairing.form)], table.column(pairing.field)}
    kept = {_aside(name, source) if name in used else name: sql for name, sql in own.items() if name not in renamed}
    return dataclasses.replace(_with_columns(engine, table, kept | fields), side="left")


def _with_columns(engine: Engine, table: InputTable, columns: Mapping[str, str]) -> InputTable:
    rows = engine.table("stages/cluster/harmonised", rows=table.table, columns=columns)
    return describe(engine, table.side, table.label, rows, table.sha256)


def _aside(column: str, source: str) -> str:
    return f"{column} in {source}"


def _set_aside(tables: Tables, originals: Mapping[str, InputTable]) -> list[str]:
    return [
        name
        for source, table in tables.items()
        for name in table.types
        if name.endswith(_aside("", source)) and name not in originals[source].types
    ]
