"""The files of a `dedupe` as one table. Each is paired with those before it, as `link` would pair two."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from linkdb.engines import Engine
from linkdb.errors import InputError
from linkdb.model.model import Model
from linkdb.model.pairings import Pairing, Suggestion, with_options
from linkdb.model.spec import KEY, FieldSpec, Ids, Spec
from linkdb.stages.cluster.counting import prepare_duplicates
from linkdb.stages.cluster.harmonising import File
from linkdb.stages.cluster.stacking import stack
from linkdb.stages.fit import Start
from linkdb.stages.pair import Paired, pair_tables
from linkdb.stages.prepare.ids import find_id
from linkdb.stages.prepare.pairing import NothingToCompare
from linkdb.stages.read import InputTable
lazy from linkdb.stages.prepare.expressions import columns_in

SET_ASIDE = "compared in another form"
FAR_BELOW_CHANCE = 3
"""In standard deviations."""


class Stacked(NamedTuple):
    table: InputTable
    spec: Spec
    """The user's, as it reads that table."""
    paired: Paired
    layouts: tuple[tuple[str, ...], ...] = ()
    """Each file's columns, if they were paired."""


def pair_files(engine: Engine, tables: Mapping[str, InputTable], spec: Spec, saved: Model | None) -> Stacked:
    files, spec = _as_the_spec_pairs(engine, [File(*each) for each in tables.items()], spec)
    if saved and saved.layouts:
        files = [as_learned(engine, file, place, saved, spec) for place, file in enumerate(files)]
    if saved or len(files) == 1 or not spec.pairs_columns:
        _check_each_has_a_field(files, spec)
        return Stacked(_stack(engine, files, spec), spec, _setting_aside(files, Paired(spec)))
    if _share_their_headers(engine, files, spec):
        stacked, paired = _stack(engine, files, spec), _setting_aside(files, Paired(spec))
        start = prepare_duplicates(engine, stacked, paired.spec, None)
        if not _differ_in_codes(engine, start):
            return Stacked(stacked, spec, dataclasses.replace(paired, start=start))

    layouts = tuple(tuple(file.table.types) for file in files)
    pairings: list[Pairing] = []
    suggestions: list[Suggestion] = []
    for place in range(1, len(files)):
        paired = _pair_with_earlier(engine, files[:place], files[place], spec)
        found = [replace(each, file=place) for each in _for_stacking(paired, place)]
        files[:place] = [file.converted(engine, "left", found, spec) for file in files[:place]]
        files[place] = files[place].converted(engine, "right", found, spec)
        pairings += found
        suggestions += paired.suggestions
    paired = Paired(with_roles(spec, files, pairings), tuple(pairings), tuple(dict.fromkeys(suggestions)))
    return Stacked(_stack(engine, files, spec), spec, _setting_aside(files, paired), layouts)


def as_learned(engine: Engine, file: File, place: int, saved: Model, spec: Spec) -> File:
    """Converted as the file that the model knew with the most similar columns was. Of equals, the one in its place."""

    def likeness(known: int) -> tuple[float, bool]:
        shared = sum(file.has([name]) for name in saved.layouts[known])
        return shared / (len(saved.layouts[known]) + len(file.table.types) - shared), known == place

    known = max(range(len(saved.layouts)), key=likeness)
    for step in range(max(known, 1), len(saved.layouts)):
        side, pairings = "right" if step == known else "left", [each for each in saved.pairings if each.file == step]
        needed = [name for each in pairings for name in getattr(each, side) if name in saved.layouts[known]]
        if step == max(known, 1) and not file.has(needed):
            lacking = next(name for name in needed if not file.has([name]))
            raise file.table.no_column(lacking, "Give it the columns of a file that the model was fitted on.")
        file = file.converted(engine, side, pairings, spec)
    return file


def _as_the_spec_pairs(engine: Engine, files: list[File], spec: Spec) -> tuple[list[File], Spec]:
    """A field's `left` reads the first file, and its `right` each later one that has those columns."""
    two_sided = {name: own for name, own in spec.named_fields.items() if own.has_two_sides}
    if len(files) == 1 or not two_sided:
        return files, spec

    def columns(source: str) -> tuple[str, ...]:
        return (source,) if any(file.has([source]) for file in files) else columns_in(source)

    pairings = [
        Pairing(name, columns(own.left or name), columns(own.right or name), "same", name, own)
        for name, own in two_sided.items()
    ]
    for name in (name for each in pairings for name in (*each.left, *each.right)):
        if not any(file.has([name]) for file in files):
            raise InputError(f"No file has the column {name}. Correct the spec.")
    converted = []
    for place, file in enumerate(files):
        as_right = [each for each in pairings if place and file.has(each.right)]
        as_left = [each for each in pairings if each not in as_right]
        file = file.converted(engine, "right", as_right, spec, keeps=True)
        converted.append(file.converted(engine, "left", as_left, spec, keeps=True))

    def plain(fields: Mapping[str, FieldSpec]) -> dict[str, FieldSpec]:
        one_sided: dict[str, object] = {"left": None, "right": None, "left_codes": {}, "right_codes": {}}
        return {name: replace(own, **one_sided) if name in two_sided else own for name, own in fields.items()}

    used = (name for each in pairings for name in (*each.left, *each.right) if name not in spec.named_fields)
    return converted, replace(spec, fields=plain(spec.fields), add=plain(spec.add), drop=(*spec.drop, *used))


def _stack(engine: Engine, files: Sequence[File], spec: Spec) -> InputTable:
    return stack(engine, {file.source: file.table for file in files}, spec)


def _setting_aside(files: Sequence[File], paired: Paired) -> Paired:
    aside = [name for file in files for name in file.aside]
    spec = replace(paired.spec, drop=(*paired.spec.drop, *aside))
    return dataclasses.replace(paired, spec=spec, left_out=dict.fromkeys(aside, SET_ASIDE))


def _check_each_has_a_field(files: Sequence[File], spec: Spec) -> None:
    if len(files) > 1 and spec.fields and not any(own.left for own in spec.named_fields.values()):
        for file in files:
            if not any(file.has([name]) for name in spec.named_fields):
                remedy = "Give each field its `right` column in a spec, or list no fields."
                raise file.table.no_column(next(iter(spec.fields)), remedy)


def _share_their_headers(engine: Engine, files: Sequence[File], spec: Spec) -> bool:
    """Each may have its own name for its id."""
    columns = {name for file in files for name in file.table.types if name not in (*file.aside, *spec.drop)}
    unshared = {name for name in columns if not all(file.has([name]) for file in files)}
    return not unshared or unshared <= {_id(engine, file, spec) for file in files}


def _id(engine: Engine, file: File, spec: Spec) -> str:
    return find_id(engine, file.table, file.table, spec.ids.left, ())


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


def _pair_with_earlier(engine: Engine, earlier: Sequence[File], file: File, spec: Spec) -> Paired:
    left, right = _stack(engine, earlier, spec), dataclasses.replace(file.table, side="right")
    ids = Ids(KEY if len(earlier) > 1 else _id(engine, earlier[0], spec), _id(engine, file, spec))
    dropped = (*spec.drop, *(name for each in (*earlier, file) for name in each.aside), str(ids.left), str(ids.right))
    asked = Spec(id=ids, drop=dropped, seed=spec.seed, **spec.spelling_options)
    try:
        return pair_tables(engine, left, right, asked)
    except NothingToCompare as error:
        raise InputError(
            f"{file.table.label} ({', '.join(file.table.types)}) has no column that pairs with one of the files before"
            f" it.{error.guessed} Leave it out, or pair its columns in a spec with `left` and `right`."
        ) from None


def _for_stacking(paired: Paired, place: int) -> Iterator[Pairing]:
    """A column whose name means something else in the files before becomes a field of its own."""
    pairings = [pairing for pairing in paired.pairings if pairing.form != "previous"]
    yield from pairings
    for _, column in paired.idle:
        if not any(column in pairing.right or column == pairing.field for pairing in pairings):
            wording = f"{column} is not the same thing as in the files before"
            yield Pairing(f"{column} of file {place + 1}", (), (column,), "apart", wording, FieldSpec(right=column))


def with_roles(spec: Spec, files: Sequence[File], pairings: Sequence[Pairing]) -> Spec:
    """With what the pairings say of their fields, beyond how to convert each file."""
    added = dict(spec.add)
    for pairing in pairings:
        options = FieldSpec(role=pairing.spec.role, recode=pairing.spec.recode)
        if options != FieldSpec() and any(file.has([pairing.field]) for file in files):
            added[pairing.field] = with_options(options, added.get(pairing.field, FieldSpec()))
    return replace(spec, add=added)
