"""The columns that a pair's weight reads: how common each record's values are, and their text."""

import math
from collections.abc import Mapping

from linkdb.engines import Engine
from linkdb.model.model import Field, Model
from linkdb.stages.prepare import PreparedTables
from linkdb.stages.score.weights import BIT, ancestors, bands_in_codes, counted_levels, resolved

PROBES = {"slots": 1_024, "steps": (1, 3, 9, 27, 81), "common": 256}
"""For stages/score/in_likenesses.sql. A value is common if one right record in so many holds it."""


def count_values(engine: Engine, data: PreparedTables, model: Model) -> None:
    """Make `left_weights`: the left records, each with the chance that a right record agrees with it."""
    counted = {i: [model.index(p) for p in field.parents] for i, field in enumerate(model.fields) if not field.fixed_u}
    heirs = [i for i, parents in counted.items() if parents]
    tables = {f"shares_{i}": (i, parents) for i, parents in counted.items()}
    tables.update({f"alone_{i}": (i, []) for i in heirs})

    def count(table: str) -> None:
        i, parents = tables[table]
        sparse = data.profiles[i].right_distinct > data.left.rows  # then most shares would never be looked up
        engine.table("stages/score/shares", table, i=i, parents=parents, records=data.counted[0], sparse=sparse)

    engine.each(count, tables)
    categories = {i: _category_bits(model.fields[i], data.profiles[i].labels) for i in counted}
    firsts = {i: a.alone for i in heirs for a in ancestors(model, i) if a.field == counted[i][0] and counted[i][1:]}
    sizes = {"counted_rows": data.counted[1], "right_rows": data.right.rows}
    engine.table("stages/score/left_weights", counted=counted, heirs=heirs, firsts=firsts, categories=categories, **sizes)
    engine.drop(*tables)
    add_texts(engine, data, model)
    add_near_counts(engine, data, model)


def add_near_counts(engine: Engine, data: PreparedTables, model: Model, known: Model | None = None) -> None:
    """Give each left record the share of right records at each near level, unless it has the levels of `known`."""
    had = {(f.name, f.bands, f.alike) for f in known.fields if f.own_u} if known else set()
    new = (i for i, field in enumerate(model.fields) if (field.name, field.bands, field.alike) not in had)
    if not (levels := {i: counted for i in new if (counted := counted_levels(model.fields[i]))}):
        return

    def count(i: int) -> None:
        field, profile = model.fields[i], data.profiles[i]
        both = {"i": i, "levels": levels[i], "records": data.counted[0]}
        if field.bands:
            engine.table("stages/score/in_bands", f"near_{i}", bands=bands_in_codes(field.bands, profile.scale), **both)
        else:
            likes = resolved(model, data, field.alike)
            engine.table("stages/score/in_likenesses", f"near_{i}", likes=likes, form=profile.form, **PROBES, **both)

    engine.each(count, levels)
    outdated = tuple(f"near{i}_" for i in levels)
    kept = [column for column in engine.columns("left_weights") if not column.startswith(outdated)]
    engine.table("stages/score/with_near", "left_weights", kept=kept, fields=levels)
    engine.drop(*(f"near_{i}" for i in levels))


def add_texts(engine: Engine, data: PreparedTables, model: Model) -> None:
    """Give both sides the text of each field that a likeness reads. Text is slow to copy, so it comes only now."""
    swapped = (like.argument for f in model.fields for like in resolved(model, data, f.alike) if like.test == "swapped")
    read = {*swapped, *(i for i, field in enumerate(model.fields) if field.alike)}

    def add(side: str, records: str) -> None:
        has = engine.columns(records)
        if forms := {i: p.form for i, p in enumerate(data.profiles) if i in read and f"{side}_text{i}" not in has}:
            engine.table("stages/score/with_texts", records, side=side, records=records, forms=forms, counted=data.counted[0])

    engine.each(lambda each: add(*each), [("left", "left_weights"), ("right", "right_records")])


def _category_bits(field: Field, labels: Mapping[int, str]) -> dict[str, dict[int, int]]:
    """What each category's own m adds to the weights of agreeing and of differing, by code."""
    own = {code: field.category_m[label] for code, label in labels.items() if label in field.category_m}
    return {
        "same": {code: round(BIT * math.log2(m / field.contexts[0].m[0])) for code, m in own.items()},
        "other": {code: round(BIT * math.log2((1 - m) / field.contexts[0].m[1])) for code, m in own.items()},
    }
