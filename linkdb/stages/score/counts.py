"""The columns that a pair's weight reads: how common each record's values are, and their text."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from linkdb.engines import Builder, Table
from linkdb.model.model import Field, Model
from linkdb.stages.prepare import PreparedTables, Profile
from linkdb.stages.score.levels import measured_levels, other_field_of
from linkdb.stages.score.scorer import NearCounts, Scorer
from linkdb.stages.score.weights import bands_in_codes, counted_levels, in_bits, inherited_from, near_column
from linkdb.stages.score.words import with_words


class GoodTuring(NamedTuple):
    """A value that few records hold is rarer than their share suggests, so small counts are smoothed."""

    under: int = 8
    """Larger counts are reliable as they are."""
    least_cells: int = 50
    """The estimate for a count is too noisy unless this many cells have that count."""


class Probes(NamedTuple):
    """How a value's similar values are sought, among the right records in order, without comparing all pairs."""

    slots: int = 1_024
    """The records are cut into this many. That sets the least share that can be seen."""
    steps: tuple[int, ...] = (1, 3, 9, 27, 81)
    """A value is compared with the slots this far to either side, each of which stands for that many."""
    common_one_in: int = 256
    common_records: int = 3
    """A value is common if it has that share of the records, and this many. All common values are compared."""


@dataclasses.dataclass(frozen=True)
class Frequencies:
    """Where the template `left_weights` finds a field's chance of agreeing."""

    parents: list[int]
    shares: Table
    """Each value's share among the right records that have the same parents."""
    marginal_shares: Table | None
    """Its share among them all, for a field that has parents."""
    first_parent_bits: str | None
    """The column that says how rare its first parent is, if it may inherit from a later one."""
    agree_by_code: dict[int, int]
    differ_by_code: dict[int, int]
    """What each category's own m adds to the two weights."""


def count_values(engine: Builder, data: PreparedTables, model: Model) -> Scorer:
    """Give each left record the chance that a right record agrees with it, on each field and at each level."""
    return with_levels(engine, _with_frequencies(engine, data, model), model)


def with_levels(engine: Builder, scorer: Scorer, model: Model) -> Scorer:
    """The same records under a model that has the same parents, with whatever its new levels read."""
    scorer = with_words(engine, _with_texts(engine, scorer.under(model)))
    return _with_near_counts(engine, scorer)


def text_fields(model: Model, profiles: Sequence[Profile]) -> set[int]:
    """The fields whose text a similarity level reads."""
    levels = [level for field in model.fields for level in field.similarities]
    others = {other_field_of(model, profiles, level) for level in levels if level.other_field}
    return others | {i for i, field in enumerate(model.fields) if field.alike}


def _with_frequencies(engine: Builder, data: PreparedTables, model: Model) -> Scorer:
    counted = [i for i, field in enumerate(model.fields) if not field.fixed_u]
    tables = engine.each(lambda i: _frequencies(engine, data, model, i), counted)
    frequencies = dict(zip(counted, tables, strict=True))
    left = engine.table("stages/score/left_weights", data=data, frequencies=frequencies)
    columns = ["one_record_bits"]
    for i, each in frequencies.items():
        columns += [f"agree_bits{i}", f"differ_bits{i}"]
        if each.marginal_shares:
            columns.append(f"marginal_bits{i}")
        if each.first_parent_bits:
            columns.append(f"beyond_parent_bits{i}")
    return Scorer(data, model, left, data.right_records, tuple(columns))


def _frequencies(engine: Builder, data: PreparedTables, model: Model, i: int) -> Frequencies:
    field, profile = model.fields[i], data.profiles[i]
    parents = [model.index(name) for name in field.parents]
    is_sparse = profile.right_distinct > data.left.rows  # then most shares would never be looked up

    def shares(given: list[int]) -> Table:
        return engine.table(
            "stages/score/shares", data=data, i=i, parents=given, is_sparse=is_sparse, smoothing=GoodTuring()
        )

    ancestor_bits = {ancestor.field: ancestor.marginal_bits for ancestor in inherited_from(model, i)}
    first_parent_bits = ancestor_bits.get(parents[0]) if len(parents) > 1 else None
    marginal_shares = shares([]) if parents else None
    agree, differ = _category_bits(field, profile.labels)
    return Frequencies(parents, shares(parents), marginal_shares, first_parent_bits, agree, differ)


def _with_texts(engine: Builder, scorer: Scorer) -> Scorer:
    """Text is slow to copy, so the records get it only once a level compares it."""
    new = sorted(text_fields(scorer.model, scorer.data.profiles) - scorer.texts)
    if not new:
        return scorer
    records = {"left": scorer.left, "right": scorer.right}

    def add(side: str) -> Table:
        return engine.table("stages/score/with_texts", data=scorer.data, side=side, records=records[side], fields=new)

    left, right = engine.each(add, records)
    return dataclasses.replace(scorer, left=left, right=right, texts=scorer.texts.union(new))


def _with_near_counts(engine: Builder, scorer: Scorer) -> Scorer:
    """Give each left record the share of right records at each near level, where those are not yet counted."""
    new = {}
    for i, field in enumerate(scorer.model.fields):
        columns = tuple(near_column(i, level) for level in counted_levels(field))
        wanted = NearCounts(field.bands, field.alike, columns)
        if columns and wanted != scorer.near.get(i):
            new[i] = wanted
    if not new:
        return scorer
    counts = dict(zip(new, engine.each(lambda i: _near_counts(engine, scorer, i), new), strict=True))
    outdated = [column for i in new if i in scorer.near for column in scorer.near[i].columns]
    left = engine.table("stages/score/with_near", records=scorer.left, outdated=outdated, counts=counts, near=new)
    return dataclasses.replace(scorer, left=left, near={**scorer.near, **new})


def _near_counts(engine: Builder, scorer: Scorer, i: int) -> Table:
    data, field = scorer.data, scorer.model.fields[i]
    columns = {level: near_column(i, level) for level in counted_levels(field)}
    if field.bands:
        bands = bands_in_codes(field.bands, data.profiles[i].scale)
        return engine.table("stages/score/near_in_bands", data=data, i=i, columns=columns, bands=bands)
    levels = scorer.binder.bind(field.similarities, i, stacked=True)
    return engine.table(
        "stages/score/near_in_similarities",
        data=data,
        i=i,
        columns=columns,
        levels={number: levels[number - 1] for number in columns},
        measured=measured_levels(levels),
        probes=Probes(),
    )


def _category_bits(field: Field, labels: Mapping[int, str]) -> tuple[dict[int, int], dict[int, int]]:
    own = {code: field.category_m[label] for code, label in labels.items() if label in field.category_m}
    agree = {code: in_bits(m / field.contexts[0].m[0]) for code, m in own.items()}
    differ = {code: in_bits((1 - m) / field.contexts[0].m[1]) for code, m in own.items()}
    return agree, differ
