"""The columns that a pair's weight reads: how common each record's values are, and their text."""

import math
from collections.abc import Mapping

from linkdb.engine import Engine
from linkdb.model import Field, Model
from linkdb.prepare import Data
from linkdb.score.weights import BIT, lineage, resolved


def count_values(engine: Engine, data: Data, model: Model) -> None:
    """Make `left_weights`: the left records, each with the chance that a right record agrees with it."""
    counted = {i: [model.index(p) for p in field.parents] for i, field in enumerate(model.fields) if not field.fixed_u}
    heirs = [i for i in counted if lineage(model, data, i)]
    tables = {f"shares_{i}": (i, parents) for i, parents in counted.items()}
    tables.update({f"alone_{i}": (i, []) for i in heirs})

    def count(table: str) -> None:
        i, parents = tables[table]
        sparse = data.profiles[i].right_distinct > data.left.rows  # then most shares would never be looked up
        engine.table("score/shares", table, i=i, parents=parents, records=data.counted[0], sparse=sparse)

    engine.each(count, tables)
    categories = {i: _category_bits(model.fields[i], data.profiles[i].labels) for i in counted}
    engine.table("score/left_weights", counted=counted, heirs=heirs, categories=categories, right_rows=data.counted[1])
    engine.drop(*tables)
    add_texts(engine, data, model)


def add_texts(engine: Engine, data: Data, model: Model) -> None:
    """Give both sides the text of each field that a likeness reads. Text is slow to copy, so it comes only now."""
    swapped = (like.argument for f in model.fields for like in resolved(model, data, f.alike) if like.test == "swapped")
    read = {*swapped, *(i for i, field in enumerate(model.fields) if field.alike)}

    def add(side: str, records: str) -> None:
        has = engine.columns(records)
        if forms := {i: p.form for i, p in enumerate(data.profiles) if i in read and f"{side}_text{i}" not in has}:
            engine.table("score/with_texts", records, side=side, records=records, forms=forms, counted=data.counted[0])

    engine.each(lambda each: add(*each), [("left", "left_weights"), ("right", "right_records")])


def _category_bits(field: Field, labels: Mapping[int, str]) -> dict[str, dict[int, int]]:
    """What each category's own m adds to the weights of agreeing and of differing, by code."""
    own = {code: field.category_m[label] for code, label in labels.items() if label in field.category_m}
    return {
        "same": {code: round(BIT * math.log2(m / field.contexts[0].m[0])) for code, m in own.items()},
        "other": {code: round(BIT * math.log2((1 - m) / field.contexts[0].m[1])) for code, m in own.items()},
    }
