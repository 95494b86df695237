"""The columns that a pair's weight reads: how common each record's values are, and their text."""

import dataclasses
import math
from collections.abc import Mapping

from linkdb.engines import Builder, Table
from linkdb.model.model import Field, Model
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.scorer import NearCounts, Scorer
from linkdb.stages.score.weights import BIT, ancestors, bands_in_codes, counted_levels, resolved

PROBES = {"slots": 1_024, "steps": (1, 3, 9, 27, 81), "common": 256}
"""For stages/score/in_likenesses.sql. A value is common if one right record in so many holds it."""


@dataclasses.dataclass(frozen=True)
class Chance:
    """Where the template `left_weights` finds a field's chance of agreeing."""

    parents: list[int]
    shares: Table
    """Each value's share among the right records that have the same parents."""
    plain_shares: Table | None
    """Its share among them all, for a field that has parents."""
    first_parent_bits: str | None
    """The column that says how rare its first parent is, if it may inherit from a later one."""
    agree_by_code: dict[int, int]
    differ_by_code: dict[int, int]
    """What each category's own m adds to the two weights."""


def count_values(engine: Builder, data: PreparedTables, model: Model) -> Scorer:
    """Give each left record the chance that a right record agrees with it, on each field and at each level."""
    counted = [i for i, field in enumerate(model.fields) if not field.fixed_u]
    chances = dict(zip(counted, engine.each(lambda i: _chance(engine, data, model, i), counted), strict=True))
    left = engine.table("stages/score/left_weights", data=data, chances=chances)
    columns = ["any_one"]
    for i, chance in chances.items():
        columns += [f"agree_bits{i}", f"differ_bits{i}"]
        columns += [f"alone{i}"] if chance.plain_shares else []
        columns += [f"beside{i}"] if chance.first_parent_bits else []
    del chances  # they are as large as the records, and the next steps copy those
    return with_levels(engine, Scorer(data, model, left, data.right_records, tuple(columns)), model)


def with_levels(engine: Builder, scorer: Scorer, model: Model) -> Scorer:
    """The same records under a model that has the same parents, with whatever its new levels read."""
    return _with_near_counts(engine, _with_texts(engine, scorer.under(model)))


def text_fields(model: Model, data: PreparedTables) -> set[int]:
    """The fields whose text a likeness reads."""
    likes = (like for field in model.fields for like in resolved(model, data, field.alike))
    swapped = {int(like.argument or 0) for like in likes if like.test == "swapped"}
    return swapped | {i for i, field in enumerate(model.fields) if field.alike}


def _chance(engine: Builder, data: PreparedTables, model: Model, i: int) -> Chance:
    field, profile = model.fields[i], data.profiles[i]
    parents = [model.index(name) for name in field.parents]
    is_sparse = profile.right_distinct > data.left.rows  # then most shares would never be looked up

    def shares(given: list[int]) -> Table:
        return engine.table("stages/score/shares", data=data, i=i, parents=given, is_sparse=is_sparse)

    first_parent = [each.alone for each in ancestors(model, i) if each.field == parents[0] and len(parents) > 1]
    plain_shares = shares([]) if parents else None
    agree, differ = _category_bits(field, profile.labels)
    return Chance(parents, shares(parents), plain_shares, next(iter(first_parent), None), agree, differ)


def _with_texts(engine: Builder, scorer: Scorer) -> Scorer:
    """Text is slow to copy, so the records get it only once a level compares it."""
    data, new = scorer.data, sorted(text_fields(scorer.model, scorer.data) - scorer.texts)
    if not new:
        return scorer
    records = {"left": scorer.left, "right": scorer.right}

    def add(side: str) -> Table:
        return engine.table("stages/score/with_texts", data=data, side=side, records=records[side], fields=new)

    left, right = engine.each(add, records)
    return dataclasses.replace(scorer, left=left, right=right, texts=scorer.texts.union(new))


def _with_near_counts(engine: Builder, scorer: Scorer) -> Scorer:
    """Give each left record the share of right records at each near level, where those are not yet counted."""
    data, model = scorer.data, scorer.model
    wanted = {
        i: NearCounts(field.bands, field.alike, tuple(f"near{i}_{level}" for level in levels))
        for i, field in enumerate(model.fields)
        if (levels := counted_levels(field))
    }
    new = {i: near for i, near in wanted.items() if near != scorer.near.get(i)}
    if not new:
        return scorer

    def count(i: int) -> Table:
        field, levels = model.fields[i], counted_levels(model.fields[i])
        if field.bands:
            bands = bands_in_codes(field.bands, data.profiles[i].scale)
            return engine.table("stages/score/in_bands", data=data, i=i, levels=levels, bands=bands)
        likes = resolved(model, data, field.alike)
        return engine.table("stages/score/in_likenesses", data=data, i=i, levels=levels, likes=likes, **PROBES)

    counts = dict(zip(new, engine.each(count, new), strict=True))
    outdated = [column for i in new if i in scorer.near for column in scorer.near[i].columns]
    left = engine.table("stages/score/with_near", records=scorer.left, outdated=outdated, counts=counts, near=new)
    return dataclasses.replace(scorer, left=left, near={**scorer.near, **new})


def _category_bits(field: Field, labels: Mapping[int, str]) -> tuple[dict[int, int], dict[int, int]]:
    own = {code: field.category_m[label] for code, label in labels.items() if label in field.category_m}
    agree = {code: round(BIT * math.log2(m / field.contexts[0].m[0])) for code, m in own.items()}
    differ = {code: round(BIT * math.log2((1 - m) / field.contexts[0].m[1])) for code, m in own.items()}
    return agree, differ
